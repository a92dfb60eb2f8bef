"""Values that are looked up by their names: categories, languages and time zones."""

import re
from collections.abc import Sequence
from functools import cache
from zoneinfo import available_timezones

from babel import Locale

from bot.language.text.tokens import keys_of
from bot.language.text.vocabulary import ENGLISH, by_word, languages, table
from domain.core.model.text import folded

CATEGORIES = tuple(table("categories", ENGLISH))


def suggest_category(title: str, language: str) -> str | None:
    """By the first word that suggests one, in the group's language or in English."""
    categories = by_word("categories", ENGLISH, language)
    return next((categories[key] for key in keys_of(title) if key in categories), None)


def category_named(word: str) -> str | None:
    """The key of the built-in category that has this name in any language."""
    return _by_name().get(keys_of(word))


def category_of_tag(tag: str) -> str:
    return category_named(tag) or tag


@cache
def _by_name() -> dict[tuple[str, ...], str]:
    return {
        keys_of(words[0]): category
        for language in languages()
        for category, words in table("categories", language).items()
    }


def read_language(text: str, spoken: Sequence[str]) -> str | None:
    """The name may be in any of the languages that are spoken."""
    wanted = folded(text).replace("-", "_")
    for code in spoken:
        locale = Locale.parse(code)
        names = (locale.get_language_name(other) or code for other in spoken)
        if wanted in (code.lower(), locale.language, *map(folded, names)):
            return code
    return None


def read_zone(text: str) -> str | None:
    spelling = folded(text).replace(" ", "_")
    if offset := re.fullmatch(r"(?:utc|gmt)?_?([+-])0?(\d\d?)(?::00)?", spelling):
        # The database of zones writes these with the opposite sign.
        spelling = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return _zones().get(spelling)


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    by_city = {name.rpartition("/")[2].lower(): name for name in reversed(names)}
    return by_city | {name.lower(): name for name in names}
