"""The domain's use cases with no chat in front of them, each call in a transaction of its own."""

import asyncio
from contextlib import asynccontextmanager
from datetime import date, timedelta
from itertools import count

from sqlalchemy import text

from domain.core.model.actors import Actor
from domain.core.model.members import Newcomer
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.core.model.refusals import Refusal
from domain.core.service.runner import committing
from domain.core.store import clock
from domain.expenses.model.expenses import Split, Terms
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses
from domain.payments.model.matching import Verdict
from domain.payments.service import balances, payments, steps
from domain.payments.service.deadlines import review
from domain.payments.service.payments import Attempt, Payment
from domain.payments.service.steps import SeenVersion, find
from domain.payments.store import due
from domain.people.service import members, settings

EUR = ISO_CURRENCIES["EUR"]

_WAITING_FOR_A_LOCK = text("""
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
""")


def cents(minor):
    return Money(minor, EUR)


async def tell_nobody(tx):
    pass


def another_payment(doubt):
    return Verdict.ANOTHER


def expense(payer, minor, sharers):
    split = Split((Portion(payer),), tuple(map(Portion, sharers)))
    return Terms("dinner", cents(minor), date(2026, 7, 3), split)


class Desk:
    def __init__(self, engine, runner):
        self.engine, self.runner = engine, runner
        self._keys = count()

    async def people(self, how_many):
        """Start a group, and return its members' ids."""
        async with self.engine.begin() as connection:
            self.group_id = await settings.start(connection)
        async with self.tx() as tx:
            for user_id in range(1, how_many + 1):
                await members.join(tx, await members.recognise(tx, user_id, "P", None))
            return [member.id for member in tx.roster]

    async def guest(self, name):
        async with self.tx() as tx:
            return (await members.enrol(tx, Newcomer(name))).id

    def actor(self, actor_id, key=None):
        return Actor(actor_id, key or f"key {next(self._keys)}")

    @asynccontextmanager
    async def tx(self, exclusive=False):
        async with self.engine.connect() as connection, committing(connection):
            yield await self.runner.open(connection, self.group_id, exclusive=exclusive)

    async def run(self, use_case, *arguments, **options):
        async with self.engine.connect() as connection, committing(connection):
            return await self.runner.run(
                connection,
                self.group_id,
                lambda tx: use_case(tx, *arguments, **options),
                tell_nobody,
            )

    async def spend(self, payer, minor, sharers, key=None):
        return await self.run(
            expenses.record, self.actor(payer, key), [expense(payer, minor, sharers)]
        )

    async def owes(self, debtor, creditor, minor):
        await self.spend(creditor, minor, [debtor])

    async def request(self, payer, recipient, minor):
        payment = Payment(payer, recipient, cents(minor))
        return await self._seen(await self.run(payments.request, self.actor(recipient), payment))

    async def claim(self, payer, recipient, minor, key=None):
        return await self._seen(await self.run(self.claiming(payer, recipient, minor, key)))

    async def receive(self, payer, recipient, minor):
        return await self._seen(await self.run(self.receiving(payer, recipient, minor)))

    async def step(self, actor, seen, to, minor=None):
        attempt = Attempt(minor and cents(minor))
        return await self._seen(
            await self.run(
                steps.take, self.actor(actor), seen, to, attempt, clarify=another_payment
            )
        )

    def claiming(self, payer, recipient, minor, key=None):
        actor, payment = self.actor(payer, key), Payment(payer, recipient, cents(minor))
        return lambda tx: payments.claim(tx, actor, payment, clarify=another_payment)

    def receiving(self, payer, recipient, minor, key=None):
        actor, payment = self.actor(recipient, key), Payment(payer, recipient, cents(minor))
        return lambda tx: payments.receive(tx, actor, payment, clarify=another_payment)

    async def at_once(self, *use_cases):
        """Each one's outcome or refusal. They start together, each on its own connection."""
        barrier = asyncio.Barrier(len(use_cases))

        async def race(use_case):
            try:
                async with self.tx() as tx:
                    await barrier.wait()
                    return await use_case(tx)
            except Refusal as refusal:
                return refusal

        return await asyncio.gather(*map(race, use_cases))

    async def overlapping(self, first, second, meanwhile=None):
        """The second starts after the first has written, and before it commits."""
        async with self.tx() as tx:
            first_outcome = await first(tx)
            later = asyncio.ensure_future(self.at_once(second))
            while not later.done() and not (await self.sql(_WAITING_FOR_A_LOCK))[0][0]:
                pass
            if meanwhile:
                await meanwhile()
        return first_outcome, (await later)[0]

    async def skip(self, **time):
        async with self.engine.begin() as connection:
            await clock.skip(connection, timedelta(**time))

    async def sweep(self):
        async with self.engine.connect() as connection:
            found = await due.settlements_to_review(connection)
        for (group_id, settlement_id), checks in found.items():
            if group_id == self.group_id:
                await self.run(review, Actor.system(), settlement_id, checks)

    async def settlement(self, seen):
        return await self.run(find, seen.settlement_id)

    async def nets(self):
        nets = (await self.run(balances.current)).nets.get(EUR, {})
        return {member_id: net.minor for member_id, net in nets.items()}

    async def sql(self, statement, **values):
        async with self.engine.begin() as connection:
            statement = text(statement) if isinstance(statement, str) else statement
            result = await connection.execute(statement, values)
            return result.all() if result.returns_rows else []

    async def _seen(self, outcome):
        return SeenVersion(outcome.value, (await self.run(find, outcome.value)).version)
