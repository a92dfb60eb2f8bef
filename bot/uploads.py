"""Reading a file for this bot, whose categories and languages the domain does not know."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache

from bot.parsing.categories import category_of_tag
from domain.formats.contents import Contents, contents_of
from domain.formats.parcels import Parcel, packed
from domain.formats.reading import read_file
from domain.model.money import Currencies, Currency


def contents_in(
    data: bytes, currencies: Currencies, currency: Currency | None, answers: Mapping[str, str]
) -> Contents:
    read = read_file(data, currencies, currency, answers)
    return read if isinstance(read, Contents) else contents_of(read, lru_cache(category_of_tag))


def parcel_of(
    data: bytes,
    currencies: Currencies,
    currency: Currency | None,
    answers: Mapping[str, str],
    languages: Collection[str],
) -> Parcel:
    contents = contents_in(data, currencies, currency, answers)
    if contents.setting.language not in languages:
        contents = replace(contents, setting=replace(contents.setting, language=None))
    return packed(contents)
