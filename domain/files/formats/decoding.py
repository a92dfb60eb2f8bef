"""From bytes to text. For a file that is not Unicode that is a guess, which someone checks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice

import chardet

from domain.files.formats.contents import Contents
from domain.files.model.history import NAMES, RIGHT, WRONG, History
from domain.files.model.refusals import FileRefusal, GarbledText, GuessedText, UnknownFormat

_MOST_SHOWN = 8
_CELL = re.compile(r'[^,;"\t\r\n]+')


def decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether its letters are a guess."""
    encoding = chardet.detect(data, max_bytes=len(data) or 1, no_match_encoding=None)["encoding"]
    if encoding is None:
        raise UnknownFormat
    text = data.decode(encoding, "replace")
    is_unicode = encoding.lower().startswith("utf") and "\N{REPLACEMENT CHARACTER}" not in text
    return text, not (is_unicode or text.isascii())


def read_with_guessed_letters(
    read: Callable[[], Contents | History], text: str, answers: Mapping[str, str]
) -> Contents | History:
    if answers.get(NAMES) == WRONG:
        raise GarbledText
    cells = [cell for cell, _ in Counter(_CELL.findall(text)).most_common()]
    try:
        found = read()
    except FileRefusal as refusal:
        # What it quotes may be odd only because the guess was wrong.
        if str(refusal).isascii():
            raise
        raise GuessedText(NAMES, (RIGHT, WRONG), _samples(cells)) from None
    names = found.people if isinstance(found, History) else [m.name for m in found.setting.members]
    return replace(
        found, assumed=replace(found.assumed, guessed=_samples(names) or _samples(cells))
    )


def _samples(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(islice((text.strip()[:64] for text in texts if not text.isascii()), _MOST_SHOWN))
