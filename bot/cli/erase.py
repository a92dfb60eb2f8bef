"""`quits erase`."""

from typing import Annotated

import typer

from bot.cli import quits


@quits.command()
def erase(
    chat: Annotated[int, typer.Option(help="The chat's id, as `quits status` lists it.")],
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Delete all that is stored of one group, at once. Nobody is told."""
    from bot.cli import group_commands

    group_commands.erase(chat, asks_first=not yes)
