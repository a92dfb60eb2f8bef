"""What `quits import --chat`, `quits erase` and `quits export` do to a group, as the system."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Literal

import typer
from rich.console import Console
from rich.progress import Progress as Bar

from bot.chat.views.names import Names
from bot.cli.books import with_group
from bot.cli.dry_run import answer_options, currency_of, encoding_question, explained, read_contents
from bot.delivery import chats
from bot.delivery.outbound.screen import plain
from bot.errors import CannotContinue
from bot.features.erasure.purging import erase_group
from bot.features.files.views import imports as view
from bot.language.catalogs import words_in
from bot.language.text.vocabulary import ENGLISH
from domain.core.model.actors import Actor
from domain.core.model.money import Currencies, Currency
from domain.core.service.transaction import GroupTransaction
from domain.erasure.service import erasure
from domain.files.formats.contents import Contents
from domain.files.model.history import TODAY
from domain.files.model.imports import ADD, ADD_ALL, EARLIER, REPLACE, Progress
from domain.files.model.refusals import EarlierImport
from domain.files.service import export as exporting
from domain.files.service import importing, previews


def import_file(file: Path, chat_id: int, code: str | None, answers: Mapping[str, str]) -> None:
    async def defaults(tx: GroupTransaction) -> tuple[Currencies, Currency | None, date]:
        return tx.currencies, currency_of(code) or tx.group.currency, tx.today

    with explained():
        # Read between two transactions: the server ends one that stands idle for long.
        currencies, currency, today = with_group(chat_id, defaults)
        answers = {TODAY: today.isoformat(), **answers}
        with progress_bar("Reading"):
            contents = read_contents(file, currencies, currency, answers)
        if contents.assumed.guessed:
            raise encoding_question(contents)
        typer.echo(with_group(chat_id, lambda tx: _import(tx, contents, answers)))


async def _import(tx: GroupTransaction, contents: Contents, answers: Mapping[str, str]) -> str:
    _, system = words_in(ENGLISH), Actor.system()
    with progress_bar("Importing") as progress:
        preview = await previews.make(tx, system, contents, None, answers)
        survey, answer = preview.survey, answers.get(EARLIER)
        alike = [ADD_ALL] if survey.may_repeat_earlier else []
        if survey.rewrites_earlier and answer == REPLACE:
            preview = await previews.revise(
                tx, system, preview, contents, answers, replaces_earlier=True
            )
        elif survey.rewrites_earlier and survey.adds_anything and answer != ADD:
            raise EarlierImport(EARLIER, (REPLACE, ADD, *alike))
        elif not survey.adds_anything:
            offers = EarlierImport(EARLIER, (*[REPLACE] * survey.rewrites_earlier, *alike))
            text = plain(view.card(_, Names(tx.roster), preview).text)
            return "\n".join([text, *answer_options(offers)])
        found, actor = view.findings(_, Names(tx.roster), preview), Actor.system(preview.origin)
        await importing.carry_out(
            tx, actor, preview.id, version=preview.version, contents=contents, progress=progress
        )
    done = view.card(_, Names(tx.roster), await previews.find(tx, preview.id))
    return f"{plain(found)}\n{plain(done.text)}"


def erase(chat_id: int, *, asks_first: bool) -> None:
    async def describe(tx: GroupTransaction) -> str:
        chat = await chats.of_group(tx.connection, tx.group_id)
        at_stake = await erasure.at_stake(tx)
        return (
            f"Group: {chat.title if chat else chat_id}\n"
            f"Expenses: {at_stake.expense_count:,}\n"
            f"Members who are not quits: {len(at_stake.member_ids)}\n"
            f"This cannot be undone. `quits export --chat={chat_id}` saves the books first."
        )

    # The group is not kept locked while the question waits.
    if asks_first:
        typer.echo(with_group(chat_id, describe))
        try:
            typer.confirm("Erase it?", abort=True)
        except typer.Abort:
            raise CannotContinue("Nothing was erased. With --yes, nothing is asked.") from None
    with_group(chat_id, lambda tx: erase_group(tx, Actor.system()))
    typer.echo("Erased. Backups that were made before now still hold it.")


def export(chat_id: int, file_format: Literal["json", "csv"]) -> None:
    # Gathered first, so that a slow reader of the output does not keep the group locked.
    async def gather(tx: GroupTransaction) -> list[bytes]:
        with progress_bar("Exporting") as progress:
            pieces = await exporting.export(tx, Actor.system(), file_format, progress)
            return [piece async for piece in pieces]

    sys.stdout.buffer.writelines(with_group(chat_id, gather))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """It is drawn on standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    with Bar(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)

        async def show(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)

        yield show
