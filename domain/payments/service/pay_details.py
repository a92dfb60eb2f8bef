"""Payment details: their owner sets them, and only those who owe the owner see them."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model import rights
from domain.core.model.actors import Actor, UserActor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model.balances import Balances
from domain.payments.model.payto import PayTo, SavedPayTo
from domain.payments.model.reminders import Reminder
from domain.payments.service import reminders
from domain.payments.store import pay_details


async def own(connection: AsyncConnection, actor: UserActor) -> PayTo | None:
    saved = (await pay_details.load(connection, [actor.user_id])).get(actor.user_id)
    return saved.details if saved else None


async def change_own(connection: AsyncConnection, actor: UserActor, details: PayTo | None) -> None:
    """The same details are not saved again, or payers would be warned that they are new."""
    if details is None:
        await pay_details.remove(connection, actor.user_id)
    elif details != await own(connection, actor):
        await pay_details.save(connection, actor.user_id, details)


async def any_saved(tx: GroupTransaction, member_ids: Iterable[int]) -> bool:
    return bool(await _of_members(tx, member_ids))


@use_case(rights.SEE_PLAN)
async def for_payer(
    tx: GroupTransaction, actor: Actor
) -> tuple[Balances, list[tuple[Reminder, SavedPayTo | None]]]:
    """Each payment that the actor has to make, with its recipient's details.

    If only a partner of the recipient has any, the payment is to that partner.
    """
    current, tasks = await reminders.own_tasks(tx, actor)
    debts = [task for task in tasks if task.is_to_pay]
    saved = await _of_members(tx, (debt.about_id for debt in debts))
    payments = []
    for debt in debts:
        payees = (debt.about_id, *tx.roster.wallet_ids(debt.about_id))
        payee_id = next((each for each in payees if each in saved), debt.about_id)
        payments.append((replace(debt, about_id=payee_id), saved.get(payee_id)))
    return current, payments


async def _of_members(tx: GroupTransaction, member_ids: Iterable[int]) -> dict[int, SavedPayTo]:
    """Of their wallets' adults who have spoken in the group, since anyone can add a user to one."""
    owners = (adult for each in member_ids for adult in tx.roster.adults(each))
    users = {who.user_id: who.id for who in owners if who.user_id and who.has_spoken}
    found = await pay_details.load(tx.connection, list(users)) if users else {}
    return {users[user_id]: saved for user_id, saved in found.items()}
