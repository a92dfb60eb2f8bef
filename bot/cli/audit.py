"""`quits audit`."""

import typer

from bot.cli import quits

MOST_NAMED = 20


@quits.command()
def audit() -> None:
    """Recompute every invariant from the rows, and name what is wrong."""
    from bot.cli.books import with_books
    from domain.core.store.audit import INVARIANTS, breaches

    broken = with_books(lambda connection, _: breaches(connection))
    for invariant, culprits in broken.items():
        more = f" and {len(culprits) - MOST_NAMED} more" if len(culprits) > MOST_NAMED else ""
        typer.echo(f"BROKEN: {invariant}. See {', '.join(culprits[:MOST_NAMED])}{more}.")
    if broken:
        raise typer.Exit(1)
    typer.echo(f"The books are in order: all {len(INVARIANTS)} invariants hold.")
