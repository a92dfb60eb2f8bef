"""The guard, the locks and the roles of a payment cover whole wallets."""

from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from sqlalchemy.exc import DBAPIError

from domain.conversions.model import Rate, convert
from domain.core.model.actors import Role, roles_of
from domain.core.model.members import Member, Roster
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.core.service import posting
from domain.core.service.idempotency import Outcome
from domain.payments.model.guard import Positions
from domain.payments.model.refusals import OverGuard
from domain.payments.model.settlements import State
from domain.payments.service import balances, wallets
from tests.support.desk import EUR, cents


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


ANA, BEN, KIT, CLEO, DEV, GUS = range(1, 7)
ROSTER = Roster(
    [
        Member(ANA, "Ana", user_id=1, wallet_id=ANA),
        Member(BEN, "Ben", user_id=2, wallet_id=ANA),
        Member(KIT, "Kit", wallet_id=ANA),
        Member(CLEO, "Cleo", user_id=4),
        Member(DEV, "Dev", user_id=5),
        Member(GUS, "Gus"),
    ]
)
FAMILY_AND_GUS = Roster(member for member in ROSTER if member.id not in (CLEO, DEV))


@pytest.mark.parametrize(
    ("roster", "payer", "recipient", "pay", "confirm"),
    [
        (ROSTER, ANA, CLEO, {ANA, BEN}, {CLEO}),
        (ROSTER, CLEO, KIT, {CLEO}, {ANA, BEN}),
        (ROSTER, KIT, CLEO, {ANA, BEN}, {CLEO}),
        (ROSTER, ANA, GUS, {ANA, BEN}, {CLEO, DEV}),
        (ROSTER, GUS, ANA, {CLEO, DEV}, {ANA, BEN}),
        (ROSTER, ANA, BEN, {ANA}, {BEN}),
        (FAMILY_AND_GUS, ANA, GUS, {ANA, BEN}, set()),
        (FAMILY_AND_GUS, KIT, GUS, {ANA, BEN}, set()),
        (Roster([replace(ROSTER[ANA], wallet_id=None), ROSTER[GUS]]), ANA, GUS, {ANA}, {ANA}),
    ],
)
def test_who_pays_and_who_confirms(roster, payer, recipient, pay, confirm):
    users = [member.id for member in roster if not member.is_guest]
    roles = {who: roles_of(who, payer, recipient, roster, confirming=True) for who in users}
    assert {who for who in users if Role.PAYER in roles[who]} == pay
    assert {who for who in users if Role.RECIPIENT in roles[who]} == confirm


def test_nobody_in_the_payers_wallet_confirms_for_a_user_who_has_not_spoken():
    roster = FAMILY_AND_GUS.including(replace(ROSTER[GUS], username="gus"))
    for who in (ANA, BEN):
        assert Role.RECIPIENT not in roles_of(who, KIT, GUS, roster, confirming=True)


def test_a_wallet_that_is_quits_stays_so_through_a_conversion():
    rate = Rate("CZK", "EUR", Decimal("0.04"), "typed", date(2026, 7, 3))
    for minor in range(1, 50):
        nets = {ANA: minor, BEN: minor, KIT: -2 * minor, CLEO: 37, DEV: -37}
        crowns = {who: Money(net, ISO_CURRENCIES["CZK"]) for who, net in nets.items()}
        lines = convert(crowns, rate, EUR, ROSTER).lines
        after = {line.member_id: line.after.minor for line in lines}
        assert after[ANA] + after[BEN] + after[KIT] == 0 == sum(after.values())
        assert all(abs(after[who] - nets[who] / 25) < 1 for who in nets)
