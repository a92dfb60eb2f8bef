"""`quits export`."""

import sys
from typing import Annotated, Literal

import typer

from bot.cli import quits


@quits.command()
def export(
    chat: Annotated[int, typer.Option(help="The chat's id, as `quits status` lists it.")],
    file_format: Annotated[
        Literal["json", "csv"],
        typer.Option("--format", help="JSON holds everything; CSV has Splitwise's layout."),
    ] = "json",
) -> None:
    """Write a group's whole history to standard output."""
    from bot.cli.books import with_group
    from bot.cli.terminal import progress_bar
    from domain.core.service.transaction import GroupTransaction
    from domain.files.service import export as exporting

    # Gathered first, so that a slow reader of the output does not keep the group locked.
    async def gather(tx: GroupTransaction) -> list[bytes]:
        with progress_bar("Exporting") as progress:
            return [piece async for piece in exporting.FORMATS[file_format](tx, progress)]

    sys.stdout.buffer.writelines(with_group(chat, gather))
