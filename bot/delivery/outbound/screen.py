"""What a view returns: a message's text and its buttons."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import unescape
from typing import TypeVar

from markupsafe import Markup
from telegram import InlineKeyboardButton

Item = TypeVar("Item")
Row = Sequence[InlineKeyboardButton]

# Telegram's button styles.
GREEN = "success"
RED = "danger"


@dataclass(frozen=True, slots=True)
class Screen:
    text: Markup
    buttons: Sequence[Row] = ()
    # Opens the reply field for whoever it answers. Such a message cannot be redrawn.
    asks_for_reply: bool = False
    # It makes no sound.
    silent: bool = False
    # As a redraw, it deletes the message. The text shows only if Telegram refuses that.
    removes: bool = False
    # As a redraw, it replaces the whole message, and not only its own section.
    drops_remarks: bool = False
    # What stands for it in a joined message. Its buttons must say what they are about.
    brief: "Screen | None" = None
    # Lines that teach a command, each by a code that is stored. A chat gets each one once.
    hints: Mapping[str, Markup] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Choice:
    """One button of a question, and the answer that it gives."""

    label: str
    answer: str
    style: str | None = None


# A question's text and its choices.
Asked = tuple[Markup, list[Choice]]


def button(
    label: str, action: str, *arguments: int | str, style: str | None = None
) -> InlineKeyboardButton:
    """A button whose tap goes to the handler of `action`."""
    return InlineKeyboardButton(
        plain(label), callback_data=":".join(map(str, (action, *arguments))), style=style
    )


def in_group(group_id: int, screen: Screen) -> Screen:
    """For a private chat, where each button must say which group it is about."""

    def marked(key: InlineKeyboardButton) -> InlineKeyboardButton:
        if key.callback_data is None:
            return key
        return InlineKeyboardButton(
            key.text, callback_data=f"{group_id}/{key.callback_data}", style=key.style
        )

    return replace(screen, buttons=[[marked(key) for key in row] for row in screen.buttons])


def lines(*parts: str | None) -> Markup:
    """Join the parts that are not None, one a line."""
    return Markup("\n").join(part for part in parts if part is not None)


def sentences(*parts: str | None) -> Markup:
    """Join the parts that are not None, on one line."""
    return Markup(" ").join(part for part in parts if part is not None)


def plain(text: str) -> str:
    """Text for the places that take no HTML: buttons, alerts and pictures."""
    return unescape(re.sub("<[^>]*>", "", text)) if isinstance(text, Markup) else text


def utf16_units(text: str) -> int:
    """Telegram's measure of length, in which an emoji counts twice."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def first_few(parts: Sequence[str], most: int) -> list[str]:
    return [*parts[:most], "…"] if len(parts) > most else [*parts]


def in_rows(items: Iterable[Item], per_row: int) -> list[list[Item]]:
    listed = list(items)
    return [listed[start : start + per_row] for start in range(0, len(listed), per_row)]
