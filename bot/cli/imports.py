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
    from bot.cli import dry_run as offline_import

    answers = dict(each.partition("=")[::2] for each in answer or ())
    if dry_run:
        offline_import.dry_run(file, currency, answers)
    elif chat is None:
        raise typer.BadParameter("give --chat=ID, or --dry-run to only read the file")
    else:
        offline_import.into_chat(file, chat, currency, answers)
