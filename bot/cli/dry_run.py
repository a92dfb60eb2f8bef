"""Reading a file for `quits import`, and its dry run, which loads nothing that needs a database."""

import asyncio
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from bot.errors import CannotContinue
from bot.features.files.uploads import read_upload
from bot.language.catalogs import LANGUAGES, words_in
from bot.language.text.vocabulary import ENGLISH
from domain.core.model.money import ISO_CURRENCIES, Currencies, Currency
from domain.core.model.refusals import Refusal
from domain.core.model.text import one_line
from domain.files.formats.contents import Contents, with_plan
from domain.files.formats.quits_json.writer import OPENING, pieces
from domain.files.formats.unpacking import most_bytes
from domain.files.model.columns import ColumnRole
from domain.files.model.history import NAMES, NO_CURRENCY, RIGHT, TODAY, WRONG, YEAR, weight_key
from domain.files.model.refusals import FileQuestion, FileTooLarge, GuessedText, NoFileCurrency


def print_as_export(file: Path, code: str | None, answers: Mapping[str, str]) -> None:
    currency = currency_of(code) or NO_CURRENCY
    answers = {TODAY: datetime.now().astimezone().date().isoformat(), **answers}
    with explained():
        currencies = {**ISO_CURRENCIES, currency.code: currency}
        contents = read_contents(file, currencies, currency, answers)
    items = (batch.items for batch in contents.batches)
    sys.stdout.buffer.writelines(pieces(with_plan(contents.snapshot), items))
    sys.stderr.writelines(f"{remark}\n" for remark in _remarks(contents))


def _remarks(contents: Contents) -> Iterator[str]:
    """What a preview would say, with the answers that change it."""
    assumed = contents.assumed
    for column in assumed.columns:
        role = "left out" if column.role is ColumnRole.IGNORE else column.role
        yield f"Column {column.index + 1}, {one_line(column.label)}: {role}"
    if assumed.year:
        yield f"The dates have no year, so I took {assumed.year}. --answer {YEAR}=… gives another."
    if assumed.day:
        yield f"The rows have no dates, so I took {assumed.day}. --answer {TODAY}=… gives another."
    for member in contents.snapshot.members:
        if member.id in contents.assumed_weights:
            key = weight_key(member.id - 1)
            yield f"{member.name} has no weight, so I took 1. --answer {key}=… gives another."
    for row in contents.skipped:
        yield f"Skipped row {row.number}: {row.reason}"
    if assumed.guessed:
        yield _wording(encoding_question(contents))


def encoding_question(contents: Contents) -> GuessedText:
    return GuessedText(NAMES, (RIGHT, WRONG), contents.assumed.guessed)


def read_contents(
    file: Path, currencies: Currencies, currency: Currency | None, answers: Mapping[str, str]
) -> Contents:
    return asyncio.run(read_upload(_read(file), currencies, currency, answers, LANGUAGES))


def _read(file: Path) -> bytes:
    with file.open("rb") as opened:
        opening = opened.read(len(OPENING))
        if file.stat().st_size > most_bytes(opening):
            raise FileTooLarge
        return opening + opened.read(most_bytes(opening))


def currency_of(code: str | None) -> Currency | None:
    if code and code.upper() not in ISO_CURRENCIES:
        raise CannotContinue(f"{code} is not a currency code. Give one such as --currency EUR.")
    return ISO_CURRENCIES[code.upper()] if code else None


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except NoFileCurrency:
        raise CannotContinue(
            "This file names no currency. Give one, as in --currency EUR."
        ) from None
    except Refusal as refusal:
        raise CannotContinue(_wording(refusal)) from None


def _wording(refusal: Refusal) -> str:
    # The views are slow to import, and a file that reads cleanly needs none.
    from bot.delivery.outbound.screen import plain
    from bot.refusals import explain
    from domain.core.model.groups import Group
    from domain.core.model.members import Roster

    text = plain(explain(words_in(ENGLISH), refusal, Group(0, Roster())))
    return "\n".join(
        [text, *(answer_options(refusal) if isinstance(refusal, FileQuestion) else ())]
    )


def answer_options(asked: FileQuestion) -> list[str]:
    from bot.delivery.outbound.screen import plain
    from bot.features.files.views.questions import question

    return [
        f"  --answer {shlex.quote(f'{asked.key}={choice.answer}')}  ({plain(choice.label)})"
        for choice in question(words_in(ENGLISH), asked)[1]
    ]
