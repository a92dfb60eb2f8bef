"""The forms that a name takes: in other grammatical cases, and in another script."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache, lru_cache, partial

from bot.language.text.vocabulary import ENGLISH, languages, means, table, vocabulary_of
from domain.core.model.text import folded
from domain.erasure.model.redaction import NameRules

_ANY_CONSONANT = "+"


class Case(StrEnum):
    # The name has one form only, so it may play any part in a sentence.
    ANY = auto()
    NOMINATIVE = auto()
    GENITIVE = auto()
    DATIVE = auto()
    OTHER = auto()


def plain_forms(word: str) -> Iterator[tuple[str, Case]]:
    """Each name that this folded word could be a form of, the word itself first."""
    unchanging = table("letters", *languages())["unchanging"]
    changes = not word.isascii() and word[-1] in _latin() and word[-1] not in unchanging
    yield word, Case.NOMINATIVE if changes else Case.ANY
    for case, last, ending in () if word.isascii() else _endings():
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1:
            yield stem + last, case


@lru_cache(maxsize=4096)
def sound_of(word: str) -> str:
    """Equal for `Cleo` and `Клео`."""
    latin = "".join(_latin().get(letter, letter) for letter in word)
    sounds = _sounds()
    spellings = "|".join(sorted(sounds, key=len, reverse=True))
    return re.sub(r"(.)\1+", r"\1", re.sub(spellings, lambda found: sounds[found[0]], latin))


@cache
def _endings() -> list[tuple[Case, str, str]]:
    return [
        (Case(case), "" if last == _ANY_CONSONANT else folded(last), folded(ending))
        for key, endings in table("endings", *languages()).items()
        for case, last in [key.split(".")]
        for ending in endings
    ]


@cache
def _latin() -> dict[str, str]:
    listed = table("transliteration", *languages())
    return {folded(letter): latin for latin, letters in listed.items() for letter in letters}


@cache
def _sounds() -> dict[str, str]:
    listed = table("sounds", *languages())
    return {spelling: sound for sound, spellings in listed.items() for spelling in spellings}


def name_rules(language: str) -> NameRules:
    """What erasure needs to know to find a name in people's texts."""
    return NameRules(_inflected, partial(_is_ordinary_word, language))


def _inflected(name: str) -> list[str]:
    endings = () if name.isascii() else _endings()
    return [name.removesuffix(last) + ending for _, last, ending in endings if name.endswith(last)]


def _is_ordinary_word(language: str, word: str) -> bool:
    vocabulary = vocabulary_of(language)
    listed = (table(name, ENGLISH, language).values() for name in ("categories", "erasure"))
    return (
        word in vocabulary.months
        or means(word, language, *vocabulary.phrases.get(word, ()))
        or any(word == folded(each) for lists in listed for words in lists for each in words)
    )
