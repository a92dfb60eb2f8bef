"""The lines of /help that each feature lists among its routes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from markupsafe import Markup

from bot.language.catalogs import Words

Text = Callable[[Words], Markup]


class HelpPage(IntEnum):
    """Buttons in chats hold these numbers, so a new page goes last."""

    BASICS = 0
    SPLITTING = 1
    PAYING = 2
    PEOPLE = 3
    FILES = 4
    FIXING = 5


@dataclass(frozen=True, slots=True)
class Help:
    """One or more lines of /help. A page shows them by position, the lowest first."""

    page: HelpPage
    position: int
    text: Text
