"""Reading a user's file, in a subprocess, with the categories and languages that the bot knows."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache

from bot.subprocesses import LimitExceeded, run_capped
from domain.core.model.money import Currencies, Currency
from domain.files.formats.contents import Contents, contents_of
from domain.files.formats.unpacking import most_seconds
from domain.files.model.refusals import ContentTooLarge


async def read_upload(
    data: bytes,
    currencies: Currencies,
    currency: Currency | None,
    answers: Mapping[str, str],
    languages: Collection[str],
) -> Contents:
    try:
        contents = await run_capped(
            contents_in, data, dict(currencies), currency, dict(answers), seconds=most_seconds(data)
        )
    except LimitExceeded:
        raise ContentTooLarge from None
    if contents.snapshot.language in languages:
        return contents
    return replace(contents, snapshot=replace(contents.snapshot, language=None))


def contents_in(
    data: bytes, currencies: Currencies, currency: Currency | None, answers: Mapping[str, str]
) -> Contents:
    # Only the subprocess needs the readers.
    from bot.language.values.lookups import category_of_tag
    from domain.files.formats.reading import read_file

    read = read_file(data, currencies, currency, answers)
    return read if isinstance(read, Contents) else contents_of(read, lru_cache(category_of_tag))
