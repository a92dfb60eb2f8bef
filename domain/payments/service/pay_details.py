"""Payment details: their owner sets them, and only those who owe the owner see them."""

from collections.abc import Iterable

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.service.transaction import GroupTransaction
from domain.payments.model.payto import PayTo, SavedPayTo
from domain.payments.model.reminders import Reminder
from domain.payments.service import reminders
from domain.payments.store import pay_details


async def own(connection: AsyncConnection, user_id: int) -> PayTo | None:
    saved = (await pay_details.load(connection, [user_id])).get(user_id)
    return saved.details if saved else None


async def change(connection: AsyncConnection, user_id: int, details: PayTo | None) -> None:
    """Saving the same details again is no change, and is not pointed out as one."""
    if details is None:
        await pay_details.remove(connection, user_id)
    elif details != await own(connection, user_id):
        await pay_details.save(connection, user_id, details)


async def any_saved(tx: GroupTransaction, member_ids: Iterable[int]) -> bool:
    return bool(await _of_members(tx, member_ids))


async def for_payer(
    tx: GroupTransaction, payer_id: int
) -> list[tuple[Reminder, SavedPayTo | None]]:
    """Each payment that the member has to make, with its recipient's details."""
    debts = [task for task in await reminders.waiting_for(tx, payer_id) if task.is_to_pay]
    saved = await _of_members(tx, (debt.about_id for debt in debts))
    return [(debt, saved.get(debt.about_id)) for debt in debts]


async def _of_members(tx: GroupTransaction, member_ids: Iterable[int]) -> dict[int, SavedPayTo]:
    """Anyone can name a user in a group of their own, so being a member is not enough."""
    owners = {each: tx.roster.successor(each) for each in member_ids}
    users = {who.user_id: each for each, who in owners.items() if who.user_id and who.has_spoken}
    found = await pay_details.load(tx.connection, list(users)) if users else {}
    return {users[user_id]: saved for user_id, saved in found.items()}
