"""Text with entities, and the entities that Telegram finds by itself. Offsets are UTF-16 units."""

import re
from dataclasses import dataclass, field

from bot.demo.telegram.errors import Json

MAX_ENTITIES = 100

# Telegram marks no username under four letters. This does, so that examples can say @ana.
_FOUND = re.compile(
    r"(?P<url>\bhttps?://[^\s<>]*[^\s<>.,;:!?)])"
    # A letter of any script straight after it, or a faulty @name, means that it is no command.
    r"|(?<![\w/<>])(?P<bot_command>/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32}|(?!@)))(?![\w/<>])"
    r"|(?<!\w)(?P<mention>@[A-Za-z0-9_]{2,32})(?!\w)"
    r"|(?<!\w)(?P<hashtag>#\w*[^\W\d]\w*)"
)
# Telegram looks for nothing inside these.
_OPAQUE = {"code", "pre", "text_link", "text_mention", "date_time"}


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


def as_delivered(text: str, entities: list[Json]) -> RichText:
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
