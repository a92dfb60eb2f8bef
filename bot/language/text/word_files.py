"""Loads the words of each language from `bot/language/locales/words/<language>/*.toml`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

ENGLISH = "en"

_ROOT = files("bot.language") / "locales" / "words"
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")

Table = Mapping[str, tuple[str, ...]]


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(folder.name for folder in _ROOT.iterdir() if folder.is_dir()))


@cache
def table(name: str, *spoken: str) -> Table:
    """The lists of the table `name`, joined over all the files of these languages.

    A nested table gives dotted keys. `pay(s|ing|)` stands for `pays`, `paying` and `pay`.
    """
    joined: dict[str, tuple[str, ...]] = {}
    for language in dict.fromkeys(spoken):
        for document in _documents(language):
            for key, listed in _lists(document.get(name, {})):
                phrases = (phrase for pattern in listed for phrase in _expanded(pattern))
                joined[key] = (*joined.get(key, ()), *phrases)
    return joined


def option(name: str, key: str, language: str) -> bool:
    return any(document.get(name, {}).get(key) for document in _documents(language))


@cache
def _documents(language: str) -> list[dict[str, Any]]:
    paths = sorted((_ROOT / language).iterdir(), key=lambda path: path.name)
    return [tomllib.loads(path.read_text("utf-8")) for path in paths if path.name.endswith(".toml")]


def _lists(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _expanded(pattern: str) -> Iterator[str]:
    choice = _CHOICE.search(pattern)
    if not choice:
        yield " ".join(pattern.split())
        return
    for each in choice[1].split("|"):
        yield from _expanded(pattern[: choice.start()] + each + pattern[choice.end() :])
