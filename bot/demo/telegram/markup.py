"""Telegram's HTML: a few tags, four named entities, and an error for any other tag."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.demo.telegram.entities import utf16_length
from bot.demo.telegram.errors import ApiError, Json, bad_request

LINK_SCHEMES = ("http://", "https://", "tg://", "ton://", "tonsite://")

_ENTITY_TYPES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("span", "tg-spoiler"), "spoiler"),
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)(?![A-Za-z])|#(\d{1,7})|#x([0-9a-fA-F]{1,6}));?")
_TAG_NAME = re.compile(r"<(/?)([^\s>]*)")
_ATTRIBUTE = re.compile(r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
_TAG_END = re.compile(r"\s*>")
_USER_LINK = re.compile(r"tg://user\?id=(\d+)")
_TIME_FORMAT = re.compile(r"r|w?[dD]?[tT]?")

FindUser = Callable[[int], Json | None]


@dataclass(frozen=True)
class _Tag:
    name: str
    attributes: dict[str, str]
    offset: int


def parse_html(source: str, find_user: FindUser) -> tuple[str, list[Json]]:
    pieces: list[str] = []
    entities: list[Json] = []
    open_tags: list[_Tag] = []
    position = offset = 0
    while match := _TAG_NAME.search(source, position):
        pieces.append(_unescape(source[position : match.start()]))
        offset += utf16_length(pieces[-1])
        name = match[2].lower()
        where = f"at byte offset {len(source[: match.start()].encode())}"
        if match[1]:
            position = _skip_tag_end(source, match.end(), f"Unclosed end tag {where}")
            tag = _close(open_tags, name, where)
            if details := _describe(tag, find_user):
                entities.append(details | {"offset": tag.offset, "length": offset - tag.offset})
        else:
            if name not in _ENTITY_TYPES:
                raise _unparsable(f'Unsupported start tag "{name}" {where}')
            attributes, position = _read_attributes(source, match.end())
            position = _skip_tag_end(source, position, f"Unclosed start tag {where}")
            if name == "span" and attributes.get("class") != "tg-spoiler":
                raise _unparsable(f'Tag "span" must have class "tg-spoiler" {where}')
            open_tags.append(_Tag(name, attributes, offset))
    if open_tags:
        raise _unparsable(f'Can\'t find end tag corresponding to start tag "{open_tags[-1].name}"')
    return "".join(pieces) + _unescape(source[position:]), entities


def _read_attributes(source: str, position: int) -> tuple[dict[str, str], int]:
    attributes = {}
    while match := _ATTRIBUTE.match(source, position):
        attributes[match[1].lower()] = _unescape(match[2] or match[3] or match[4] or "")
        position = match.end()
    return attributes, position


def _skip_tag_end(source: str, position: int, complaint: str) -> int:
    if match := _TAG_END.match(source, position):
        return match.end()
    raise _unparsable(complaint)


def _close(open_tags: list[_Tag], name: str, where: str) -> _Tag:
    if not open_tags:
        raise _unparsable(f"Unexpected end tag {where}")
    tag = open_tags.pop()
    if name and name != tag.name:
        raise _unparsable(f'Unmatched end tag {where}, expected "</{tag.name}>", found "</{name}>"')
    return tag


def _describe(tag: _Tag, find_user: FindUser) -> Json | None:
    """The tag's entity without its place; None where Telegram drops the tag in silence."""
    entity: Json = {"type": _ENTITY_TYPES[tag.name]}
    match tag.name:
        case "a":
            url = tag.attributes.get("href", "")
            if link := _USER_LINK.fullmatch(url):
                user = find_user(int(link[1]))
                return {"type": "text_mention", "user": user} if user else None
            return entity | {"url": url} if url.lower().startswith(LINK_SCHEMES) else None
        case "blockquote" if "expandable" in tag.attributes:
            return {"type": "expandable_blockquote"}
        case "tg-emoji":
            return entity | {"custom_emoji_id": tag.attributes.get("emoji-id", "")}
        case "tg-time":
            unix, style = tag.attributes.get("unix", ""), tag.attributes.get("format", "")
            if not unix.isdecimal() or not _TIME_FORMAT.fullmatch(style):
                raise _unparsable("Invalid date format used")
            return entity | {"unix_time": int(unix), "date_time_format": style}
    return entity


def _unescape(text: str) -> str:
    return _REFERENCE.sub(_character, text)


def _character(reference: re.Match[str]) -> str:
    if reference[1]:
        return _NAMED[reference[1]]
    code = int(reference[2]) if reference[2] else int(reference[3], 16)
    if 0xD800 <= code <= 0xDFFF:
        raise _unparsable("Text contains invalid Unicode characters after decoding HTML entities")
    return chr(code) if 0 < code < 0x10FFFF else reference[0]


def _unparsable(detail: str) -> ApiError:
    return bad_request(f"can't parse entities: {detail}")
