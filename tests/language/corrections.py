"""A short way to say what a correction was understood as."""

from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import Typed
from domain.core.model.refusals import Refusal
from tests.language.group import group, shown, told


def understood(read, text, language="en", **changes):
    """Its candidates, with `?` before those that are asked about. Empty for mere talk."""
    try:
        found = read(Typed(text), group(language=language, **changes))
    except (Refusal, Ambiguous) as stop:
        return type(stop).__name__
    candidates = " / ".join(map(_told, found.corrections))
    return candidates if found.is_sure or not candidates else f"? {candidates}"


def _told(correction):
    parts = (
        correction.verb,
        *(f"from {person.name}" for person in correction.repaid_by),
        correction.repaid_to and f"to {correction.repaid_to.name}",
        told(correction.stated),
        *(f"+{person.name}" for person in correction.added),
        *(f"-{person.name}" for person in correction.removed),
        correction.swapped and " not ".join(person.name for person in correction.swapped),
        *(f"{person.name}={shown(part)}" for person, part in correction.parts),
        correction.more and f"more {shown(correction.more)}",
        correction.more_percent and f"more {correction.more_percent}%",
        correction.currency and f"in {correction.currency.code}",
        correction.stated.per_head and f"{shown(correction.stated.per_head)} each",
        correction.equally and "equally",
        correction.reversed and "reversed",
    )
    return " | ".join(filter(None, parts)).replace("Dev Patel", "Dev")
