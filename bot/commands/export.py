"""`quits export`."""

from typing import Annotated, Literal

import typer

from bot.commands import quits
from bot.commands.books import with_group
from domain.service import export as exporting


@quits.command()
def export(
    chat: Annotated[int, typer.Option(help="The chat's id, as `quits status` lists it.")],
    file_format: Annotated[Literal["json"], typer.Option("--format")] = "json",
) -> None:
    """Write a group's whole history to standard output."""
    typer.echo(with_group(chat, exporting.as_json))
