"""What the languages' words say about a name that is to be taken out of people's texts."""

from functools import partial

from bot.language.text.vocabulary import means, vocabulary_of
from bot.language.text.word_files import ENGLISH, languages, table
from domain.core.model.text import folded
from domain.erasure.model.redaction import NameRules

_ANY_CONSONANT = "+"


def name_rules(language: str) -> NameRules:
    return NameRules(_inflected, partial(_is_ordinary_word, language))


def _inflected(name: str) -> list[str]:
    if name.isascii():
        return []
    forms = []
    for key, endings in table("endings", *languages()).items():
        last = folded(key.rpartition(".")[2])
        if last == _ANY_CONSONANT or name.endswith(last):
            forms += [name.removesuffix(last) + folded(ending) for ending in endings]
    return forms


def _is_ordinary_word(language: str, word: str) -> bool:
    vocabulary = vocabulary_of(language)
    listed = (table(name, ENGLISH, language).values() for name in ("categories", "erasure"))
    return (
        word in vocabulary.months
        or means(word, language, *vocabulary.phrases.get(word, ()))
        or any(word == folded(each) for lists in listed for words in lists for each in words)
    )
