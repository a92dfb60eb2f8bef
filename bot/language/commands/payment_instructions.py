"""Words after /paid and its relatives that say something else than "record this payment"."""

from enum import StrEnum

from bot.language.commands.instructions import Verb, scan_any
from bot.language.text.line import Line
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.directory import Directory
from domain.core.model import limits


class Instruction(StrEnum):
    TAKE_BACK = "payment.take_back"
    NOT_MADE = "payment.not_made"
    LATER = "payment.later"
    SHOW = "payment.show"
    EXCEPT = "payment.except"
    EACH = "payment.each"
    MORE = "payment.more"
    # The way that the money went.
    TO_ME = "payment.to_me"
    FROM_ME = "payment.from_me"
    # The text ends in a question mark.
    QUESTION = "payment.question"


# Such as `no rush`, which would otherwise be read as a no.
HARMLESS = "payment.harmless"
_BEFORE_A_PERSON = {"payment.from": Instruction.TO_ME, "payment.to": Instruction.FROM_ME}
_SHARED_TERMS: dict[str, Instruction] = {
    Verb.UNDO: Instruction.TAKE_BACK,
    Term.EXCEPT: Instruction.EXCEPT,
    Term.EACH: Instruction.EACH,
    Term.I_PAID: Instruction.FROM_ME,
}


def instructions_in(typed: Typed, context: ParseContext) -> set[Instruction]:
    """A member's name gives none, and neither does a note, as in `for the cancelled flight`."""
    line = Line(typed, context)
    directory = Directory(line)
    found = {Instruction.QUESTION} if typed.text.rstrip().endswith("?") else set()
    at, in_note = 0, False
    while at < min(len(line), limits.NOTE_CHARACTERS):
        term, end = scan_any(line, at, HARMLESS, *Instruction, *_SHARED_TERMS)
        named = directory.scan(at)
        if named and end <= named.end:
            at = named.end
            continue
        if line[at].key in (",", ";", "."):
            in_note = False
        elif term is None and line.after(Term.FOR, at):
            in_note = not directory.scan(at + 1)
        elif term and term != HARMLESS and not (in_note or line.continues(at)):
            found.add(_SHARED_TERMS.get(term) or Instruction(term))
        for preposition, direction in _BEFORE_A_PERSON.items():
            if (start := line.after(preposition, at)) and directory.scan(start):
                is_me = line.after(Term.ME, start)
                found.update({*_BEFORE_A_PERSON.values()} - {direction} if is_me else [direction])
        at = max(end, at + 1)
    return found
