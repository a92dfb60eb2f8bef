"""Cutting Telegram HTML that is too long for one message."""

import re
from html import unescape

_TOKEN = re.compile(r"</(?P<closes>)[^>]*>|<(?P<opens>[\w-]+)[^>]*>|&#?\w+;|.", re.DOTALL)


def split_html(text: str, most_units: int) -> tuple[str, str]:
    """What fits, and the rest. The cut is at the end of a line if it can be, and keeps the tags."""
    if utf16_units(text) <= most_units:
        return text, ""
    units = 0
    open_tags: tuple[re.Match[str], ...] = ()
    line_end = None
    for token in _TOKEN.finditer(text):
        if token["opens"]:
            open_tags = (*open_tags, token)
        elif token["closes"] is not None:
            open_tags = open_tags[:-1]
        else:
            if token[0] == "\n" and units > most_units // 2:
                line_end = token.start(), open_tags
            units += utf16_units(unescape(token[0]))
            if units > most_units:
                cut, tags = line_end or (token.start(), open_tags)
                closing = "".join(f"</{tag['opens']}>" for tag in reversed(tags))
                opening = "".join(tag[0] for tag in tags)
                return text[:cut] + closing, opening + text[cut:].lstrip("\n")
    return text, ""


def utf16_units(text: str) -> int:
    """Telegram's measure of length, in which an emoji counts twice."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
