"""`quits demo`."""

from typing import Annotated

import typer

from bot.cli import quits


@quits.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
) -> None:
    """Try the real bot in a chat page, with no token and no network."""
    typer.echo("Setting up a trip for four…", err=True)
    from bot.demo.process import serve

    serve(port)
