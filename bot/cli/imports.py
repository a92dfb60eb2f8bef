"""`quits import`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import quits


@quits.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE")],
    chat: Annotated[
        int | None, typer.Option(help="The chat's id, as `quits status` lists it.")
    ] = None,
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
