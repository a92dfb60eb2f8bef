"""`quits erase`."""

from importlib import import_module
from typing import Annotated

import typer

from bot.cli import quits


@quits.command()
def erase(
    chat: Annotated[int, typer.Option(help="The chat's id, as `quits status` lists it.")],
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Delete all that is stored of one group, at once. Nobody is told."""
    from bot.cli.books import with_group
    from bot.delivery import chats
    from bot.errors import CannotContinue
    from bot.features.erasure.purging import erase_group
    from domain.core.service.transaction import GroupTransaction
    from domain.erasure.model.erasure import stakeholders
    from domain.files.store.archive import expense_count
    from domain.payments.service import balances

    async def describe(tx: GroupTransaction) -> str:
        its_chat = await chats.of_group(tx.connection, tx.group_id)
        return (
            f"Group: {its_chat.title if its_chat else chat}\n"
            f"Expenses: {await expense_count(tx):,}\n"
            f"Members who are not quits: {len(stakeholders(await balances.current(tx)))}\n"
            f"This cannot be undone. `quits export --chat={chat}` saves the books first."
        )

    # The group is not kept locked while the question waits.
    if not yes:
        typer.echo(with_group(chat, describe))
        try:
            typer.confirm("Erase it?", abort=True)
        except typer.Abort:
            raise CannotContinue("Nothing was erased. With --yes, nothing is asked.") from None
    # The handlers import every module that declares a table.
    import_module("bot.routes")
    with_group(chat, lambda tx: erase_group(tx.connection, tx.group_id))
    typer.echo("Erased. Backups that were made before now still hold it.")
