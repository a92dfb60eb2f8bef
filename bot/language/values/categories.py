"""The built-in categories, and the words that suggest each."""

from functools import cache

from bot.language.text.tokens import keys_of
from bot.language.text.vocabulary import ENGLISH, by_word, languages, table

CATEGORIES = tuple(table("categories", ENGLISH))


def suggest_category(title: str, language: str) -> str | None:
    """By the first word that suggests one, in the group's language or in English."""
    categories = by_word("categories", ENGLISH, language)
    return next((categories[key] for key in keys_of(title) if key in categories), None)


def category_of_tag(tag: str) -> str:
    """The key of the category that a tag names in any language, else the tag itself."""
    return _by_name().get(keys_of(tag), tag)


@cache
def _by_name() -> dict[tuple[str, ...], str]:
    return {
        keys_of(words[0]): category
        for language in languages()
        for category, words in table("categories", language).items()
    }
