"""Writing several waiting messages as one. Each becomes a part: its brief form, or its text."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from bot.delivery.client import Json
from bot.delivery.outbound.messages import OutboxMessage, split_html
from bot.delivery.outbound.screen import in_rows, plain, utf16_units
from bot.language.catalogs import Words, without_foreign_commands

# Telegram takes 4,096 units, 100 entities and 100 buttons. A part may grow when it is redrawn.
MOST_UNITS = 3000
MOST_REDRAWN_UNITS = 3900
PREVIEW_UNITS = 300
MOST_ENTITIES = 80
MOST_BUTTONS = 40
BUTTONS_PER_ROW = 5
# Only a message's first five mentions notify.
MOST_NOTIFIED = 5

_CALL = "☝️ "
_GAP = "\n\n"
# A username in code, as in an example, is no mention.
_MENTION = re.compile(
    r'<a href="tg://user\?id=(?P<id>\d+)">(?P<name>.*?)</a>|(?<![\w/])@\w{4,}(?![^<]*</code>)'
)
_ENTITY = re.compile(r"<\w|(?<![\w<])[/@]\w")


def part_of(message: OutboxMessage) -> OutboxMessage | None:
    """None if it has buttons and no brief form, since they would be taken for another part's."""
    if message.brief:
        return OutboxMessage.from_json(message.brief)
    return None if message.markup else OutboxMessage(message.text, asker=message.asker)


def part_if_joinable(message: OutboxMessage) -> OutboxMessage | None:
    """For a message that is yet to be sent."""
    return part_of(message) if message.joins else None


def preview_of(message: OutboxMessage) -> OutboxMessage:
    """The start of a message that follows by itself. It has no buttons and notifies nobody."""
    text = _MENTION.sub(_unlinked, message.text)
    return OutboxMessage(_cut(text, PREVIEW_UNITS), asker=message.asker)


def previews_heading(_: Words) -> OutboxMessage:
    return OutboxMessage(str(_("🕓 <i>It’s busy here. These will follow in full:</i>")))


def size_of(part: OutboxMessage) -> float:
    """The share of one message that it takes."""
    [text] = _texts_of([part])
    return max(
        _units(text + _GAP) / MOST_UNITS,
        len(_ENTITY.findall(_MENTION.sub("", text))) / MOST_ENTITIES,
        sum(map(len, keyboard_of(part))) / MOST_BUTTONS,
    )


def join(parts: Sequence[OutboxMessage]) -> tuple[OutboxMessage, list[OutboxMessage]]:
    """The joined message, and messages that call whoever it mentions but cannot notify."""
    # Calls go first, so that they notify this time.
    texts = sorted(fitted(_texts_of(parts)), key=lambda text: not _is_call(text))
    mentioned: dict[str, str] = {}

    def linked_once(mention: re.Match[str]) -> str:
        who = mention["id"] or mention[0].lower()
        notifies = who not in mentioned and len(mentioned) < MOST_NOTIFIED
        mentioned.setdefault(who, mention[0])
        return mention[0] if notifies else _unlinked(mention)

    text = _MENTION.sub(linked_once, _GAP.join(texts))
    keys = {str(key): key for part in parts for row in keyboard_of(part) for key in row}
    markup = {"inline_keyboard": in_rows(keys.values(), BUTTONS_PER_ROW)} if keys else None
    missed = in_rows([*mentioned.values()][MOST_NOTIFIED:], MOST_NOTIFIED)
    calls = [OutboxMessage(_CALL + ", ".join(some), joins=True) for some in missed]
    return OutboxMessage(text, markup), calls


def notified_by(message: OutboxMessage) -> list[str]:
    mentioned = (each["id"] or each[0].lower() for each in _MENTION.finditer(message.text))
    return [*dict.fromkeys(mentioned)][:MOST_NOTIFIED]


def _texts_of(parts: Sequence[OutboxMessage]) -> list[str]:
    """Those who got the same answer share it."""
    askers: dict[str, list[str | None]] = {}
    for part in parts:
        askers.setdefault(part.text, []).append(part.asker)
    return [_addressed(names) + text for text, names in askers.items()]


def _addressed(askers: Sequence[str | None]) -> str:
    names = ", ".join(dict.fromkeys(filter(None, askers)))
    return names and without_foreign_commands(Markup("<b>{}</b> ↩ ").format(names))


def fitted(texts: Sequence[str]) -> list[str]:
    """Parts that have outgrown their message are cut, the longest first. Their cards are whole."""
    room = MOST_REDRAWN_UNITS - len(_GAP) * len(texts)
    for place, units in enumerate(sorted(map(_units, texts))):
        if units > (share := room // (len(texts) - place)):
            return [_cut(text, share) for text in texts]
        room -= units
    return [*texts]


def _cut(text: str, most_units: int) -> str:
    """Between words, since the start of an amount would read as another amount."""
    if _units(text) <= most_units:
        return text
    start = plain(Markup(text))[:most_units]
    ends = (utf16_units(start[: space.start()]) for space in re.finditer("[ \n]", start))
    end = max((each for each in ends if each < most_units), default=0)
    return split_html(text, end)[0] + "…"


def _units(text: str) -> int:
    return utf16_units(plain(Markup(text)))


def _unlinked(mention: re.Match[str]) -> str:
    return mention["name"] or f"<code>{mention[0]}</code>"


def _is_call(text: str) -> bool:
    return text.startswith(_CALL)


def keyboard_of(part: OutboxMessage) -> list[list[Json]]:
    return part.markup["inline_keyboard"] if part.markup else []
