"""Writing several waiting messages as one. Each becomes a part: its brief form, or its text."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.screen import in_rows, plain, utf16_units

# Telegram takes 4,096 units, 100 entities and 100 buttons. A part may grow when it is redrawn.
MOST_UNITS = 3000
MOST_ENTITIES = 80
MOST_BUTTONS = 40
BUTTONS_PER_ROW = 5
# Only a message's first five mentions notify.
MOST_NOTIFIED = 5

_CALL = "☝️ "
# A username in code, as in an example, is no mention.
_MENTION = re.compile(
    r'<a href="tg://user\?id=(?P<id>\d+)">(?P<name>.*?)</a>|(?<![\w/])@\w{4,}(?![^<]*</code>)'
)
_ENTITY = re.compile(r"<\w|(?<![\w<])[/@]\w")


def part_of(message: OutboxMessage) -> OutboxMessage | None:
    """None if it has buttons and no brief form, since they would be taken for another part's."""
    if message.brief:
        return OutboxMessage.from_json(message.brief)
    return None if message.markup else OutboxMessage(message.text)


def size_of(part: OutboxMessage) -> float:
    """The share of one message that it takes."""
    return max(
        (utf16_units(plain(Markup(part.text))) + 2) / MOST_UNITS,
        len(_ENTITY.findall(_MENTION.sub("", part.text))) / MOST_ENTITIES,
        sum(map(len, _keyboard(part))) / MOST_BUTTONS,
    )


def join(parts: Sequence[OutboxMessage]) -> tuple[OutboxMessage, list[OutboxMessage]]:
    """The joined message, and messages that call whoever it mentions but cannot notify."""
    # Calls go first, so that they notify this time.
    texts = sorted(dict.fromkeys(part.text for part in parts), key=lambda text: not _is_call(text))
    mentioned: dict[str, str] = {}

    def linked_once(mention: re.Match[str]) -> str:
        who = mention["id"] or mention[0].lower()
        notifies = who not in mentioned and len(mentioned) < MOST_NOTIFIED
        mentioned.setdefault(who, mention[0])
        return mention[0] if notifies else mention["name"] or f"<code>{mention[0]}</code>"

    text = _MENTION.sub(linked_once, "\n\n".join(texts))
    keys = {str(key): key for part in parts for row in _keyboard(part) for key in row}
    markup = {"inline_keyboard": in_rows(keys.values(), BUTTONS_PER_ROW)} if keys else None
    missed = in_rows([*mentioned.values()][MOST_NOTIFIED:], MOST_NOTIFIED)
    calls = [OutboxMessage(_CALL + ", ".join(some), joins=True) for some in missed]
    return OutboxMessage(text, markup), calls


def _is_call(text: str) -> bool:
    return text.startswith(_CALL)


def _keyboard(part: OutboxMessage) -> list[list[object]]:
    return part.markup["inline_keyboard"] if part.markup else []
