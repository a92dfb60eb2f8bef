"""Long histories and many groups, written through the domain's own use cases."""

from datetime import date, timedelta

from sqlalchemy import text

from bot.delivery import chats
from domain.core.model.actors import Actor
from domain.core.model.members import Newcomer
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.expenses.model.expenses import Split, Terms
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses
from domain.payments.service import payments
from domain.payments.service.payments import Payment
from domain.people.service import members, settings

EUR = ISO_CURRENCIES["EUR"]
BATCH = 2000


def _expense(index, member_ids):
    split = Split((Portion(member_ids[index % len(member_ids)]),), tuple(map(Portion, member_ids)))
    day = date(2016, 1, 1) + timedelta(days=index // 30)
    return Terms(f"dinner {index}", Money(3000 + index * 37 % 5000, EUR), day, split, "food")


async def add_history(engine, runner, chat_id, count):
    for start in range(0, count, BATCH):
        async with engine.begin() as connection:
            tx = await runner.open(connection, (await chats.find(connection, chat_id)).group_id)
            ids = [member.id for member in tx.roster]
            stated = [_expense(index, ids) for index in range(start, min(start + BATCH, count))]
            await expenses.record(tx, Actor(ids[0], f"history {start}"), stated)


async def add_quiet_groups(engine, runner, count):
    """Each has a debt and an open request, with a reminder and an expiry that are not yet due."""
    for _ in range(count):
        async with engine.begin() as connection:
            await connection.execute(text("SET LOCAL synchronous_commit = off"))
            group_id = await settings.start(connection)
            await chats.create(connection, -group_id, "Quiet", group_id)
            tx = await runner.open(connection, group_id)
            ids = [(await members.enrol(tx, Newcomer("P", None, user))).id for user in (1, 2)]
            await expenses.record(tx, Actor(ids[0], "dinner"), [_expense(0, ids)])
            debt = Payment(ids[1], ids[0], Money(1500, EUR))
            await payments.request(tx, Actor(ids[0], "request"), debt)
