"""An import from the command line. A dry run loads nothing that needs a database."""

import asyncio
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path

from bot.errors import CannotContinue
from bot.features.files.uploads import read_upload
from bot.language.catalogs import ENGLISH, LANGUAGES, words_in
from domain.core.model.money import ISO_CURRENCIES, Currencies, Currency
from domain.core.model.refusals import Refusal
from domain.core.model.text import one_line
from domain.files.formats.contents import Contents, with_plan
from domain.files.formats.quits_json.writer import OPENING, pieces
from domain.files.formats.unpacking import most_bytes
from domain.files.model.columns import ColumnRole
from domain.files.model.history import NAMES, NO_CURRENCY, RIGHT, TODAY, WRONG, YEAR, weight_key
from domain.files.model.imports import ADD, ADD_ALL, EARLIER, REPLACE
from domain.files.model.refusals import (
    EarlierImport,
    FileQuestion,
    FileTooLarge,
    GuessedText,
    NoCurrency,
)


def dry_run(file: Path, code: str | None, answers: Mapping[str, str]) -> None:
    currency = _currency(code) or NO_CURRENCY
    answers = {TODAY: datetime.now().astimezone().date().isoformat(), **answers}
    with _explained():
        currencies = {**ISO_CURRENCIES, currency.code: currency}
        contents = _contents(file, currencies, currency, answers)
    items = (batch.items for batch in contents.batches)
    sys.stdout.buffer.writelines(pieces(with_plan(contents.snapshot), items))
    sys.stderr.writelines(f"{remark}\n" for remark in _remarks(contents))


def into_chat(file: Path, chat_id: int, code: str | None, answers: Mapping[str, str]) -> None:
    from bot.chat.views.names import Names
    from bot.cli.books import with_group
    from bot.cli.terminal import progress_bar
    from bot.delivery import chats
    from bot.delivery.outbound.mail import Address, Mail, Posted
    from bot.delivery.outbound.screen import plain
    from bot.features.files.views import imports as view
    from domain.core.model.actors import Actor
    from domain.core.service.transaction import GroupTransaction
    from domain.files.service import importing, previews

    async def setting_of(tx: GroupTransaction) -> tuple[Currencies, Currency | None, date]:
        return tx.currencies, _currency(code) or tx.group.currency, tx.today

    async def bring_in(tx: GroupTransaction) -> str:
        with progress_bar("Importing") as progress:
            preview = await previews.make(tx, Actor.system(), contents, None, answers)
            _, survey, answer = words_in(ENGLISH), preview.survey, answers.get(EARLIER)
            alike = [ADD_ALL] if survey.may_repeat_earlier else []
            if survey.rewrites_earlier and answer == REPLACE:
                preview = await previews.revise(
                    tx, Actor.system(), preview, contents, answers, replaces_earlier=True
                )
            elif survey.rewrites_earlier and survey.adds_anything and answer != ADD:
                raise EarlierImport(EARLIER, (REPLACE, ADD, *alike))
            elif not survey.adds_anything:
                offers = [REPLACE] * survey.rewrites_earlier + alike
                text = plain(view.card(_, Names(tx.roster), preview).text)
                return "\n".join([text, *_answers(EarlierImport(EARLIER, tuple(offers)))])
            found = view.findings(_, Names(tx.roster), preview)
            await importing.carry_out(
                tx,
                Actor.system(preview.origin),
                preview.id,
                version=preview.version,
                contents=contents,
                progress=progress,
            )
        done = await previews.find(tx, preview.id)
        # The group is told, and its admins can undo it.
        chat = await chats.of_group(tx.connection, tx.group.id)
        assert chat is not None
        spoken, who = words_in(tx.group.language), Names(tx.roster)
        card = Posted(view.card(spoken, who, done), Address(chat.id, chat.thread_id))
        await Mail(tx.group.id, [card]).flush(tx.connection, spoken)
        return f"{plain(found)}\n{plain(view.card(_, who, done).text)}"

    with _explained():
        # Read between two transactions: the server ends one that stands idle for long.
        currencies, currency, today = with_group(chat_id, setting_of)
        answers = {TODAY: today.isoformat(), **answers}
        with progress_bar("Reading"):
            contents = _contents(file, currencies, currency, answers)
        if contents.assumed.guessed:
            raise _about_the_letters(contents)
        sys.stdout.write(with_group(chat_id, bring_in) + "\n")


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
        yield _wording(_about_the_letters(contents))


def _about_the_letters(contents: Contents) -> GuessedText:
    return GuessedText(NAMES, (RIGHT, WRONG), contents.assumed.guessed)


def _contents(
    file: Path, currencies: Currencies, currency: Currency | None, answers: Mapping[str, str]
) -> Contents:
    return asyncio.run(read_upload(_read(file), currencies, currency, answers, LANGUAGES))


def _read(file: Path) -> bytes:
    with file.open("rb") as opened:
        opening = opened.read(len(OPENING))
        if file.stat().st_size > most_bytes(opening):
            raise FileTooLarge
        return opening + opened.read(most_bytes(opening))


def _currency(code: str | None) -> Currency | None:
    if code and code.upper() not in ISO_CURRENCIES:
        raise CannotContinue(f"{code} is not a currency code. Give one such as --currency EUR.")
    return ISO_CURRENCIES[code.upper()] if code else None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except NoCurrency:
        raise CannotContinue(
            "This file names no currency. Give one, as in --currency EUR."
        ) from None
    except Refusal as refusal:
        raise CannotContinue(_wording(refusal)) from None


def _wording(refusal: Refusal) -> str:
    from bot.delivery.outbound.screen import plain
    from bot.refusals import explain
    from domain.core.model.groups import Group
    from domain.core.model.members import Roster

    text = plain(explain(words_in(ENGLISH), refusal, Group(0, Roster())))
    return "\n".join([text, *(_answers(refusal) if isinstance(refusal, FileQuestion) else ())])


def _answers(asked: FileQuestion) -> list[str]:
    from bot.delivery.outbound.screen import plain
    from bot.features.files.views.questions import question

    return [
        f"  --answer {shlex.quote(f'{asked.key}={choice.answer}')}  ({plain(choice.label)})"
        for choice in question(words_in(ENGLISH), asked)[1]
    ]
