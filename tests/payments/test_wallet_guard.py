"""The guard and the locks of a payment cover whole wallets."""

from collections import Counter

import pytest
from sqlalchemy.exc import DBAPIError

from domain.core.service import posting
from domain.core.service.idempotency import Outcome
from domain.payments.model.guard import Positions
from domain.payments.model.refusals import OverGuard
from domain.payments.model.settlements import State
from domain.payments.service import balances, wallets
from tests.support.desk import cents


@pytest.fixture
async def people(desk):
    """Ana and Ben share a wallet, which owes Cleo 100. Eve owes Dev 100."""
    ana, ben, cleo, dev, eve = people = await desk.people(5)
    await desk.spend(cleo, 100, [ana, ben])
    await desk.owes(eve, dev, 100)
    await desk.run(wallets.carry_over, [[ana, ben]])
    return people


@pytest.mark.parametrize("report", ["claiming", "receiving"])
async def test_two_partners_cannot_pay_one_debt_at_once_to_two_people(desk, people, report):
    ana, ben, cleo, dev, _ = people
    pay = getattr(desk, report)
    outcomes = await desk.at_once(pay(ana, cleo, 100), pay(ben, dev, 100))
    assert Counter(map(type, outcomes)) == {Outcome: 1, OverGuard: 1}


async def test_a_partner_waits_for_the_others_account_lock(desk, people):
    ana, ben, cleo, dev, _ = people
    _, second = await desk.overlapping(desk.claiming(ana, cleo, 100), desk.claiming(ben, dev, 100))
    assert isinstance(second, OverGuard)


async def test_two_partners_reporting_one_payment_at_once_make_one_claim(desk, people):
    ana, ben, cleo, *_ = people
    first, second = await desk.at_once(desk.claiming(ana, cleo, 40), desk.claiming(ben, cleo, 40))
    assert first.value == second.value
    assert len((await desk.run(balances.current)).on_hold) == 1


async def test_the_database_guards_the_wallet_by_itself(desk, people, monkeypatch):
    ana, ben, cleo, dev, _ = people
    monkeypatch.setattr(Positions, "refusal", lambda *_: None)
    await desk.claim(ana, cleo, 100)
    with pytest.raises(DBAPIError, match="reservations_fit_the_guard"):
        await desk.claim(ben, dev, 1)


async def test_overpay_limits_do_not_add_up_in_a_wallet(desk, people):
    ana, _, cleo, *_ = people
    await desk.run(posting.set_overpay_limit, [ana, people[1]], cents(10))
    await desk.run(posting.set_overpay_limit, [cleo], cents(100))
    with pytest.raises(OverGuard):
        await desk.claim(ana, cleo, 111)
    await desk.claim(ana, cleo, 110)


async def test_a_request_closes_when_only_a_partners_net_has_moved(desk, people):
    ana, ben, cleo, dev, _ = people
    await desk.owes(dev, ben, 60)
    asked = await desk.request(ana, cleo, 40)
    await desk.sweep()
    assert (await desk.settlement(asked)).state is State.REQUESTED
    await desk.owes(dev, ben, 40)
    await desk.sweep()
    assert (await desk.settlement(asked)).state is State.CANCELLED
