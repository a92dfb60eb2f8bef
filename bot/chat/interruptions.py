"""The exceptions that end a handler early. What it has written is rolled back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bot.delivery.outbound.screen import Choice, Screen


@dataclass(eq=False)
class Rejected(Exception):
    """A refusal by the bot and not the domain. It is sent as a reply, or as a tap's alert."""

    text: Markup
    # It is the outcome of the speaker's answer, so the question closes and takes no other.
    is_final: bool = False


class DeadButton(Exception):
    """The tapped button's arguments name nothing, or nothing any more."""


@dataclass(eq=False)
class Question(Exception):
    """The handler runs again once a choice is tapped, with `incoming.answers[key]` set."""

    key: str
    text: Markup
    choices: Sequence[Choice]
    # For a layout of its own. It takes the draft's id and version, which its buttons must carry.
    draw: Callable[[int, int], Screen] | None = None


@dataclass(eq=False)
class Prompt(Exception):
    """The handler runs again once the speaker replies.

    The reply takes the place of what was typed or, given a key, becomes `incoming.answers[key]`.
    """

    text: Markup
    key: str = ""
