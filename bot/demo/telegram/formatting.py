"""What Telegram accepts in a message: HTML, entities and keyboards. Offsets are UTF-16 units."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bot.demo.telegram.protocol import ApiError, Json, bad_request

MAX_ENTITIES = 100
MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8
MAX_CALLBACK_BYTES = 64
MAX_COPIED_CHARACTERS = 256
LINK_SCHEMES = ("http://", "https://", "tg://", "ton://", "tonsite://")

# The tags that the bot uses. Telegram knows more, which the demo's page could not draw.
_ENTITY_TYPES = {"b": "bold", "i": "italic", "s": "strikethrough", "a": "text_link", "code": "code"}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)(?![A-Za-z])|#(\d{1,7})|#x([0-9a-fA-F]{1,6}));?")
_TAG_NAME = re.compile(r"<(/?)([^\s>]*)")
_ATTRIBUTE = re.compile(r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
_TAG_END = re.compile(r"\s*>")
_USER_LINK = re.compile(r"tg://user\?id=(\d+)")

# Telegram marks no username under four letters. This does, so that examples can say @ana.
_FOUND = re.compile(
    r"(?P<url>\bhttps?://[^\s<>]*[^\s<>.,;:!?)])"
    # A letter of any script straight after it, or a faulty @name, means that it is no command.
    r"|(?<![\w/<>])(?P<bot_command>/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32}|(?!@)))(?![\w/<>])"
    r"|(?<!\w)(?P<mention>@[A-Za-z0-9_]{2,32})(?!\w)"
    r"|(?<!\w)(?P<hashtag>#\w*[^\W\d]\w*)"
)
# Telegram looks for nothing inside these.
_OPAQUE = {"code", "text_link", "text_mention"}

Keyboard = list[list[Json]]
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
    """The tag's entity without its place; None where Telegram drops the tag silently."""
    entity: Json = {"type": _ENTITY_TYPES[tag.name]}
    if tag.name != "a":
        return entity
    url = tag.attributes.get("href", "")
    if link := _USER_LINK.fullmatch(url):
        user = find_user(int(link[1]))
        return {"type": "text_mention", "user": user} if user else None
    return entity | {"url": url} if url.lower().startswith(LINK_SCHEMES) else None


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


@dataclass(frozen=True)
class RichText:
    text: str = ""
    entities: list[Json] = field(default_factory=list)

    def covered_by(self, entity: Json) -> str:
        start = 2 * entity["offset"]
        return self.text.encode("utf-16-le")[start : start + 2 * entity["length"]].decode(
            "utf-16-le"
        )


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def as_delivered(text: str, entities: Sequence[Json] = ()) -> RichText:
    """Trim the text, and add its links, commands, mentions and hashtags to the given entities."""
    trimmed = text.strip()
    cut = utf16_length(text[: len(text) - len(text.lstrip())])
    size = utf16_length(trimmed)
    kept = []
    for entity in entities[:MAX_ENTITIES]:
        start = max(entity["offset"] - cut, 0)
        end = min(entity["offset"] + entity["length"] - cut, size)
        if start < end:
            kept.append(entity | {"offset": start, "length": end - start})

    opaque = [(e["offset"], e["offset"] + e["length"]) for e in kept if e["type"] in _OPAQUE]
    for match in _FOUND.finditer(trimmed):
        offset, length = utf16_length(trimmed[: match.start()]), utf16_length(match[0])
        if not any(start < offset + length and offset < end for start, end in opaque):
            kept.append({"type": match.lastgroup, "offset": offset, "length": length})
    return RichText(trimmed, sorted(kept, key=lambda e: (e["offset"], -e["length"])))


def read_keyboard(markup: Json) -> Keyboard:
    rows = [row for row in markup.get("inline_keyboard", []) if row]
    # Telegram drops the extra buttons silently. A refusal lets a test notice the loss.
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise bad_request("reply markup is too long")
    for row in rows:
        for button in row:
            _check_button(button)
    return rows


def _check_button(button: Json) -> None:
    if not button.get("text"):
        raise bad_request('can\'t parse inline keyboard button: Field "text" must not be empty')
    if button.get("style") not in (None, "success", "danger", "primary"):
        raise bad_request("can't parse inline keyboard button: invalid button style specified")
    if url := button.get("url"):
        if not url.lower().startswith(LINK_SCHEMES):
            raise bad_request(
                f"inline keyboard button URL '{url}' is invalid: Unsupported URL protocol"
            )
    elif data := button.get("callback_data"):
        if len(data.encode()) > MAX_CALLBACK_BYTES:
            raise bad_request("BUTTON_DATA_INVALID")
    elif "copy_text" in button:
        if not 0 < len(button["copy_text"].get("text", "")) <= MAX_COPIED_CHARACTERS:
            raise bad_request("BUTTON_COPY_TEXT_INVALID")
    else:
        raise bad_request("text buttons are unallowed in the inline keyboard")
