"""Which amount a bare command means, and which a reminder names. Ben owes Ana."""

import pytest

from domain.core.model.groups import Group
from domain.payments.model.defaults import PaymentDefaults, Purpose
from domain.payments.model.plan import PlanLine
from domain.payments.model.refusals import InsideWallet, NothingToPay, PaymentToSelf
from domain.payments.model.reminders import Reminder, line_reminders, reminder_for, tasks_of
from domain.payments.model.settlements import State
from tests.support.balances import balances, claim, line, settlement
from tests.support.models import ANA, BEN, CLEO, DEV, EUR, FRIENDS, JPY, cents, roster, yen

NETS = {ANA: 700, BEN: -800, CLEO: 300, DEV: -200}
PLAN = {EUR: [PlanLine(BEN, ANA, 500), PlanLine(BEN, CLEO, 300), PlanLine(DEV, ANA, 200)]}
REQUEST = settlement(State.REQUESTED, cents(600))
WAITING, UNANSWERED = claim(cents(100)), claim(cents(50), days_left=0)
EXPIRED = settlement(State.EXPIRED, cents(50))


def defaults(purpose, *unfinished, plan=PLAN, nets=NETS, group=FRIENDS, **more):
    books = balances(nets, unfinished=unfinished, group=group, **more)
    speaker = BEN if purpose is Purpose.PAY else ANA
    return PaymentDefaults(speaker, purpose, Group(1, group, EUR), books, plan)


@pytest.mark.parametrize(
    ("unfinished", "plan", "pay_receive_request_forgive"),
    [
        ([], PLAN, [500, 500, 500, 500]),
        ([], {}, [700, 700, 700, 700]),
        ([REQUEST], PLAN, [600, 600, 500, 500]),
        ([WAITING], {}, [100, 100, 100, 600]),
        ([EXPIRED], {}, [650, 50, 650, 650]),
        ([settlement(State.EXPIRED, cents(800))], {}, [800, 800, None, 700]),
        ([settlement(State.REQUESTED, yen(5))], PLAN, [500, 500, 500, 500]),
    ],
)
def test_a_command_with_no_amount(unfinished, plan, pay_receive_request_forgive):
    found = [
        defaults(purpose, *unfinished, plan=plan).amount(
            ANA if purpose is Purpose.PAY else BEN, EUR
        )
        for purpose in Purpose
    ]
    assert found == [minor and cents(minor) for minor in pay_receive_request_forgive]


def test_a_payer_may_also_mean_their_expired_claim():
    assert defaults(Purpose.PAY, EXPIRED).amounts(ANA, EUR) == [cents(500), cents(50)]
    assert defaults(Purpose.REQUEST, EXPIRED).amounts(BEN, EUR) == [cents(500)]


def test_a_command_with_no_person_or_currency_offers_those_that_are_owed():
    ben = defaults(Purpose.PAY, yens={BEN: -5, CLEO: 5})
    assert list(ben.counterparties()) == [(ANA, EUR), (CLEO, EUR), (CLEO, JPY)]
    assert ben.currencies(ANA, has_amount=False) == [EUR]
    assert ben.currencies(DEV, has_amount=True) == [EUR, JPY]
    with pytest.raises(NothingToPay):
        ben.currencies(DEV, has_amount=False)


def test_nobody_pays_themselves_or_their_own_wallet():
    ben = defaults(Purpose.PAY, group=roster([BEN, DEV]))
    with pytest.raises(PaymentToSelf):
        ben.parties(BEN)
    with pytest.raises(InsideWallet):
        ben.parties(DEV)


def test_a_payment_means_a_collection_only_if_nothing_else_is_owed():
    lines = [line(1, CLEO, cents(20)), line(1, BEN, cents(20))]
    assert defaults(Purpose.PAY, nets={}, lines=lines).only_line(ANA) == lines[1]
    assert defaults(Purpose.PAY, lines=lines).only_line(ANA) is None


@pytest.mark.parametrize(
    ("subject", "owed", "reminder"),
    [
        (REQUEST, 700, Reminder(BEN, ANA, cents(600), REQUEST)),
        (REQUEST, 10, Reminder(BEN, ANA, cents(10), REQUEST)),
        (REQUEST, 0, None),
        (WAITING, 0, Reminder(ANA, BEN, cents(100), WAITING)),
        (UNANSWERED, 700, None),
    ],
)
def test_a_reminder_asks_for_no_more_than_is_still_owed(subject, owed, reminder):
    books = balances({ANA: owed, BEN: -owed}, {ANA: 5, BEN: -5}, unfinished=[subject])
    assert reminder_for(subject, books) == reminder


def test_a_request_and_the_plan_together_ask_for_no_more_than_the_whole_debt():
    assert tasks_of(BEN, balances(NETS, unfinished=[REQUEST]), PLAN) == [
        Reminder(BEN, ANA, cents(600), REQUEST),
        Reminder(BEN, CLEO, cents(200)),
    ]


def test_a_recipient_is_asked_about_waiting_claims_and_then_expired_ones():
    assert tasks_of(ANA, balances(NETS, unfinished=[EXPIRED, WAITING]), PLAN) == [
        Reminder(ANA, BEN, cents(100), WAITING),
        Reminder(ANA, BEN, cents(50), EXPIRED),
    ]


def test_a_wallet_is_reminded_once_of_all_its_lines_that_are_not_said_to_be_paid():
    lines = [line(1, who, cents(20)) for who in (BEN, CLEO, DEV)]
    said = settlement(State.MARKED_PAID, cents(20), CLEO, collection_id=1)
    books = balances({}, lines=lines, line_payments=[said], group=roster([BEN, DEV]))
    assert line_reminders(books) == [
        Reminder(ANA, CLEO, cents(20), said),
        Reminder(BEN, ANA, cents(40), line=lines[0]),
    ]
    assert tasks_of(DEV, books, {}) == [Reminder(DEV, ANA, cents(40), line=lines[0])]
