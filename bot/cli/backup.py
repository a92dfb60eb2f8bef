"""`quits backup` and `quits restore`."""

from datetime import UTC
from pathlib import Path

import typer

from bot.cli import quits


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
