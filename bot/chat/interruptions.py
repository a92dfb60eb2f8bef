"""How a handler stops short. Whatever it has written so far is rolled back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bot.delivery.outbound.screen import Choice, Screen


@dataclass(eq=False)
class Rejected(Exception):
    """A no that is the chat's business and not the domain's: a reply, or an alert to a tap."""

    text: Markup


class DeadButton(Exception):
    """The tapped button's arguments name nothing, or nothing any more."""


@dataclass(eq=False)
class Question(Exception):
    """The handler runs again once a choice is tapped, with `said.answers[key]` set."""

    key: str
    text: Markup
    choices: Sequence[Choice]
    # For a layout of its own. It takes the draft's id and version, which its buttons must carry.
    draw: Callable[[int, int], Screen] | None = None


@dataclass(eq=False)
class Prompt(Exception):
    """The handler runs again once the speaker replies.

    The reply takes the place of what was typed or, given a key, becomes `said.answers[key]`.
    """

    text: Markup
    key: str = ""
