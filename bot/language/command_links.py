"""Keeping people's words from turning into commands.

Telegram makes any /word in a message tappable, and a tap sends it in the tapper's name. So the
bot's own commands are marked as a message is worded, and all others are set as code as it is sent.
"""

import re
from functools import cache

from markupsafe import Markup

# An empty tag shows as nothing, and people's text cannot hold one, since it is escaped.
_OWN = "<ins></ins>"

_COMMAND = re.compile(
    # Telegram finds no command in code or in a link.
    rf"{_OWN}/|<(?P<opaque>code|pre|a)\b.*?</(?P=opaque)>|<[^>]*>"
    r"|(?<![\w/])(?P<command>/(?:[A-Za-z0-9_]+(?:@[A-Za-z0-9_]+)?|(?=\{)))",
    re.DOTALL,
)


@cache
def tappable(html: str) -> Markup:
    """For the bot's own words only."""
    return Markup(_COMMAND.sub(lambda m: _OWN + m[0] if m["command"] else m[0], html))


def without_foreign_commands(html: str) -> str:
    inert = _COMMAND.sub(lambda m: f"<code>{m[0]}</code>" if m["command"] else m[0], str(html))
    return inert.replace(_OWN, "")
