"""The `quits` command. Each subcommand imports what it needs, so that the others start quickly."""

import atexit
import gc
import sys
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.unused_modules import without_unused_modules
from bot.errors import CannotContinue

MOST_NAMED = 20
CHAT_OPTION = typer.Option(help="The chat's id, as `quits status` lists it.")
NO_TOKEN = """\
Quits needs a bot token. Send /newbot to @BotFather in Telegram, then run:

    QUITS_BOT_TOKEN=<the token> quits run

To try it first, with no token: quits demo"""

quits = typer.Typer(
    help="A Telegram bot for friends who share expenses.",
    no_args_is_help=True,
    add_completion=False,
    # Typer's tracebacks print local variables, and one of them is the token.
    pretty_exceptions_enable=False,
)


def main() -> None:
    # Imports and updates make few cycles. Looking for them takes a third of a short command's time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    try:
        quits()
    except CannotContinue as reason:
        sys.exit(str(reason))


@quits.command()
def audit() -> None:
    """Recompute every invariant from the rows, and name what is wrong."""
    from bot.cli.books import with_books
    from domain.core.store.audit import INVARIANTS, breaches

    broken = with_books(lambda connection, *_: breaches(connection))
    for invariant, culprits in broken.items():
        more = f" and {len(culprits) - MOST_NAMED} more" if len(culprits) > MOST_NAMED else ""
        typer.echo(f"BROKEN: {invariant}. See {', '.join(culprits[:MOST_NAMED])}{more}.")
    if broken:
        raise typer.Exit(1)
    typer.echo(f"The books are in order: all {len(INVARIANTS)} invariants hold.")


@quits.command()
def backup(file: Path) -> None:
    """Write the whole database to a file. The bot may go on running."""
    from bot.database.backup import backup as write
    from bot.database.opening import open_existing
    from bot.settings import read_settings

    with open_existing(read_settings()) as database:
        write(database, file)
    typer.echo(f"Backed up the {database.description} to {file}.")


@quits.command()
def restore(file: Path) -> None:
    """Fill an empty database from a backup."""
    from bot.database.backup import restore as read
    from bot.database.connect import open_database
    from bot.settings import read_settings

    with open_database(read_settings()) as database:
        moment = f"{read(database, file).astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    typer.echo(f"Restored {file} into the {database.description}, as it stood at {moment}.")


@quits.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
) -> None:
    """Try the real bot in a chat page, with no token and no network."""
    typer.echo("Setting up a trip for four…", err=True)
    from bot.demo.process import serve

    serve(port)


@quits.command()
def erase(
    chat: Annotated[int, CHAT_OPTION],
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Delete all that is stored of one group, at once. Nobody is told."""
    from bot.cli import group_commands

    group_commands.erase(chat, asks_first=not yes)


@quits.command()
def export(
    chat: Annotated[int, CHAT_OPTION],
    file_format: Annotated[
        Literal["json", "csv"],
        typer.Option("--format", help="JSON holds everything; CSV has Splitwise's layout."),
    ] = "json",
) -> None:
    """Write a group's whole history to standard output."""
    from bot.cli import group_commands

    group_commands.export(chat, file_format)


@quits.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE")],
    chat: Annotated[int | None, CHAT_OPTION] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only print the file as the export JSON.")
    ] = False,
    currency: Annotated[
        str | None,
        typer.Option(help="For amounts that name none. Else the group's; in a dry run, XXX."),
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Settles what the file leaves open, once asked."),
    ] = None,
) -> None:
    """Bring in a history from a spreadsheet, or from another app's export or our own."""
    answers = dict(each.partition("=")[::2] for each in answer or ())
    if dry_run:
        from bot.cli.dry_run import print_as_export

        print_as_export(file, currency, answers)
    elif chat is None:
        raise typer.BadParameter("give --chat=ID, or --dry-run to only read the file")
    else:
        from bot.cli import group_commands

        group_commands.import_file(file, chat, currency, answers)


@quits.command()
def run() -> None:
    """Migrate the database and serve."""
    with without_unused_modules():
        from bot.cli.process import serve
    from bot.settings import read_settings

    settings = read_settings()
    if settings.bot_token is None:
        typer.echo(NO_TOKEN, err=True)
        raise typer.Exit(2)
    serve(settings)


@quits.command()
def scan(files: Annotated[list[str], typer.Argument(metavar="FILE...")]) -> None:
    """Read photos or PDFs of receipts, and print a line of JSON for each. It needs no database."""
    import asyncio

    from bot.cli.scan import scan_files

    if not asyncio.run(scan_files(files)):
        raise typer.Exit(1)


@quits.command()
def status(
    retry: Annotated[
        bool,
        typer.Option("--retry", help="Put parked updates back, unless their senders were told."),
    ] = False,
) -> None:
    """Show the database, its chats, the queues and the parked updates."""
    from bot.cli.books import with_books
    from bot.cli.status_report import report

    typer.echo("\n".join(with_books(partial(report, retry=retry))))
