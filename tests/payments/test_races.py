import random
from collections import Counter

import pytest

from domain.core.model.actors import Actor
from domain.core.service import posting
from domain.core.service.idempotency import Outcome
from domain.expenses.service import expenses
from domain.payments.model.refusals import HoldEnded, OverGuard, StaleCard
from domain.payments.model.settlements import State
from domain.payments.service import expired_claims, steps
from domain.payments.service.deadlines import review
from domain.payments.service.payments import Attempt
from domain.payments.service.steps import SeenVersion
from tests.support.desk import another_payment, cents, expense


def kinds(outcomes):
    return Counter(type(outcome) for outcome in outcomes)


@pytest.mark.parametrize("creditors", [1, 15])
async def test_exactly_ten_of_fifteen_receipts_of_100_fit_a_debt_of_1000(desk, creditors):
    debtor, other_debtor, *others = await desk.people(2 + creditors)
    recipients = others * (15 // creditors)
    await desk.owes(debtor, recipients[0], 1000)
    for recipient in others[1:]:
        await desk.owes(other_debtor, recipient, 100)

    outcomes = await desk.at_once(*(desk.receiving(debtor, each, 100) for each in recipients))
    assert kinds(outcomes) == {Outcome: 10, OverGuard: 5}
    assert debtor not in await desk.nets()


async def test_payments_both_ways_among_expenses_and_sweeps_do_not_deadlock(desk):
    people = ana, ben, cleo, dev = await desk.people(4)
    await desk.run(posting.set_overpay_limit, people, cents(10**6))
    overdue = [await desk.claim(*pair, 50) for pair in ((cleo, ana), (ben, dev), (ana, ben))]
    await desk.skip(days=7)

    def spending(payer, sharers):
        actor, terms = desk.actor(payer), expense(payer, 400, sharers)
        return lambda tx: expenses.record(tx, actor, [terms])

    shuffle = random.Random(1)
    use_cases = [
        *(desk.receiving(ana, ben, 100) for _ in range(10)),
        *(desk.receiving(ben, ana, 100) for _ in range(10)),
        *(spending(payer, shuffle.sample(people, 4)) for payer in people * 2),
        *(
            lambda tx, seen=seen: review(tx, Actor.system(), seen.settlement_id)
            for seen in overdue * 2
        ),
    ]
    shuffle.shuffle(use_cases)
    assert kinds(await desk.at_once(*use_cases)) == {Outcome: 28, type(None): 6}
    assert await desk.nets() == {}
    assert [(await desk.settlement(seen)).state for seen in overdue] == [State.EXPIRED] * 3


@pytest.mark.parametrize("pays", ["claiming", "receiving"])
@pytest.mark.parametrize("shared", ["debtor", "creditor"])
async def test_two_pairs_that_share_a_member_cannot_take_them_past_zero(desk, shared, pays):
    """The pair locks differ, so only the account locks stand in the way."""
    ana, ben, cleo, dev = await desk.people(4)
    await desk.owes(ben, ana, 100)
    await desk.owes(dev, cleo, 100)
    pay = getattr(desk, pays)
    second = pay(ben, cleo, 100) if shared == "debtor" else pay(dev, ana, 100)

    _, refused = await desk.overlapping(pay(ben, ana, 100), second)
    assert isinstance(refused, OverGuard)
    assert refused.fits == cents(0)


async def test_two_simultaneous_claims_make_one_open_settlement(desk):
    ana, ben = await desk.people(2)
    await desk.owes(ben, ana, 1000)
    outcomes = await desk.at_once(*(desk.claiming(ben, ana, 400) for _ in range(2)))
    assert outcomes[0].value == outcomes[1].value
    assert await desk.sql("SELECT amount_minor, state FROM transfers") == [(400, "funds_reserved")]


class TestConfirmRacingExpiry:
    @pytest.fixture
    async def claim(self, desk):
        self.ana, self.ben = await desk.people(2)
        await desk.owes(self.ben, self.ana, 1000)
        seen = await desk.claim(self.ben, self.ana, 400)
        await desk.skip(days=7, minutes=-1)
        self.confirm = lambda tx: steps.take(
            tx, desk.actor(self.ana), seen, State.CONFIRMED, Attempt(), clarify=another_payment
        )
        self.expire = lambda tx: review(tx, Actor.system(), seen.settlement_id)
        return seen

    async def test_a_confirmation_under_way_wins(self, desk, claim):
        await desk.overlapping(self.confirm, self.expire, meanwhile=lambda: desk.skip(minutes=2))
        assert (await desk.settlement(claim)).state is State.CONFIRMED
        assert await desk.nets() == {self.ana: 600, self.ben: -600}

    async def test_the_clock_is_read_after_waiting_for_the_lock(self, desk, claim):
        _, lost = await desk.overlapping(
            self.expire, self.confirm, meanwhile=lambda: desk.skip(minutes=2)
        )
        assert isinstance(lost, HoldEnded)
        assert (await desk.settlement(claim)).state is State.EXPIRED

    async def test_after_expiry_wins_received_after_all_works_once(self, desk, claim):
        await desk.skip(minutes=2)
        _, lost = await desk.overlapping(self.expire, self.confirm)
        assert isinstance(lost, HoldEnded)

        expired = SeenVersion(claim.settlement_id, claim.version + 1)

        def late(tx):
            return expired_claims.receive(
                tx, desk.actor(self.ana), expired, Attempt(), clarify=another_payment
            )

        assert kinds(await desk.at_once(late, late, late)) == {Outcome: 1, StaleCard: 2}
        assert await desk.nets() == {self.ana: 600, self.ben: -600}
        with pytest.raises(StaleCard):
            await desk.run(self.confirm)
