"""`quits status`."""

from typing import Annotated

import typer

from bot.cli import quits


@quits.command()
def status(
    retry: Annotated[
        bool,
        typer.Option("--retry", help="Put parked updates back, unless their senders were told."),
    ] = False,
) -> None:
    """Show the database, its chats, the queues and the parked updates."""
    from bot.cli.books import in_transaction, migrated_database
    from bot.cli.status_report import report
    from bot.database.opening import backups_of

    with migrated_database() as (settings, database):
        backups = backups_of(settings, database)
        lines = in_transaction(
            settings,
            database,
            lambda connection, _: report(connection, database, backups, retry=retry),
        )
    typer.echo("\n".join(lines))
