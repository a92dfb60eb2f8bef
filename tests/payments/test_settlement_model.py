"""The settlement machine with no database. Ben pays Ana."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import product

import pytest

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Timings
from domain.core.model.members import Roster
from domain.core.model.refusals import AmountNotPositive
from domain.payments.model.refusals import (
    MoreThanClaimed,
    NobodyCanAnswer,
    NoSuchStep,
    NotDueYet,
    NotYourStep,
    TooLateToCancel,
    TooLateToLower,
)
from domain.payments.model.settlements import (
    Effect,
    LateReceipt,
    Settlement,
    SettlementChanged,
    State,
    Step,
    StepContext,
    advance,
    require_edge,
)
from scripts import machines
from tests.support.models import (
    ANA,
    BEN,
    CLEO,
    DEV,
    FRIENDS,
    GUS,
    NOW,
    cents,
    codes_allowed_by,
    edges_allowed_in,
    roster,
)

NEW = Settlement(BEN, ANA, cents(400), NOW, NOW)
DAY = timedelta(days=1)
# Ben, and a guest who has a username.
TWO = Roster([FRIENDS[BEN], replace(FRIENDS[GUS], username="gus")])


def step(before, to, actor, minor=None, *, has_debt=True, group=FRIENDS, **later):
    context = StepContext(NOW + timedelta(**later), Timings(), group, has_debt)
    amount = None if minor is None else cents(minor)
    return advance(before, Step(State(to), actor, amount), context)[0]


@pytest.fixture
def asked():
    return step(NEW, "requested", ANA)


@pytest.fixture
def claim():
    return step(NEW, "marked_paid", BEN)


@pytest.fixture
def dispute(claim):
    return step(claim, "disputed", ANA)


def steps_of(actor):
    found = {}
    for before, to in product(State, repeat=2):
        with suppress(NoSuchStep, NotYourStep):
            found[before, to] = require_edge(replace(NEW, state=before), Step(to, actor), FRIENDS)
    return found


def test_the_payer_reserves_money_and_never_moves_it():
    assert steps_of(BEN) == {
        ("new", "marked_paid"): Effect.RESERVE,
        ("requested", "marked_paid"): Effect.RESERVE,
        ("disputed", "marked_paid"): Effect.RESERVE,
        ("marked_paid", "marked_paid"): Effect.REPLACE,
        ("marked_paid", "cancelled"): Effect.RELEASE,
        ("requested", "cancelled"): Effect.NONE,
        ("disputed", "cancelled"): Effect.NONE,
    }


def test_the_recipient_asks_confirms_and_disputes():
    assert steps_of(ANA) == {
        ("new", "requested"): Effect.MUST_FIT,
        ("requested", "requested"): Effect.MUST_FIT,
        ("requested", "cancelled"): Effect.NONE,
        ("new", "confirmed"): Effect.RESERVE_AND_CAPTURE,
        ("requested", "confirmed"): Effect.RESERVE_AND_CAPTURE,
        ("disputed", "confirmed"): Effect.RESERVE_AND_CAPTURE,
        ("marked_paid", "confirmed"): Effect.CAPTURE,
        ("marked_paid", "disputed"): Effect.RELEASE,
    }


def test_the_system_only_ends_settlements_and_a_bystander_does_nothing():
    assert steps_of(CLEO) == {}
    assert steps_of(None) == {
        ("marked_paid", "expired"): Effect.RELEASE,
        **dict.fromkeys(product(("requested", "disputed"), ("cancelled", "expired")), Effect.NONE),
    }


def test_the_database_allows_the_same_steps_and_codes():
    assert {*steps_of(ANA), *steps_of(BEN), *steps_of(None)} == edges_allowed_in("settlements")
    assert set(LateReceipt) == codes_allowed_by("settlements_late_receipt_check")


def test_the_machines_are_drawn_as_their_tables_stand():
    page = machines.PAGE.read_text(encoding="utf-8")
    assert machines.redrawn(page) == page


def test_a_step_passes_the_guard_or_counts_as_automatic_only_if_it_says_so():
    plain = Step(State.CONFIRMED, ANA)
    assert not any([plain.excess_agreed, plain.automatic])
    assert (plain.amount, plain.added, plain.cause) == (None, None, None)


def test_a_request_has_no_claim_or_money_of_its_own(asked):
    assert (asked.claimed_at, asked.claimed_by, asked.transfer) == (None, None, None)
    assert (asked.successor_id, asked.collection_id) == (None, None)
    assert not any([asked.reversed, asked.id])


def test_before_its_first_step_a_settlement_has_no_author_note_or_deadline():
    assert (NEW.changed_by, NEW.note, NEW.remind_at, NEW.expires_at) == (None, None, None, None)


@pytest.mark.parametrize(
    ("to", "whose"), [("marked_paid", (BEN,)), ("confirmed", (ANA,)), ("cancelled", (BEN, ANA))]
)
def test_a_bystander_is_told_whose_step_it_is(asked, to, whose):
    with pytest.raises(NotYourStep) as refused:
        step(asked, to, CLEO)
    assert refused.value.member_ids == whose


def test_a_payer_may_withdraw_but_never_confirm_for_a_user_who_has_not_spoken():
    claim = step(replace(NEW, recipient_id=GUS), "marked_paid", BEN, group=TWO)
    assert step(claim, "disputed", BEN, group=TWO).state is State.DISPUTED
    with pytest.raises(NotYourStep):
        step(claim, "confirmed", BEN, group=TWO)

    claim.require_right(rights.ACT_AS_RECIPIENT, Actor(BEN, "key"), TWO)
    with pytest.raises(NotYourStep) as refused:
        claim.require_right(rights.ACT_AS_RECIPIENT, Actor(BEN, "key"), TWO, confirming=True)
    assert refused.value.member_ids == (GUS,)


@pytest.mark.parametrize(
    ("state", "payer", "recipient", "group", "may_answer"),
    [
        ("marked_paid", BEN, GUS, FRIENDS, [ANA, CLEO, DEV]),
        ("marked_paid", GUS, ANA, FRIENDS, []),
        ("requested", GUS, ANA, FRIENDS, [BEN, CLEO, DEV]),
        ("disputed", BEN, GUS, FRIENDS, []),
        ("cancelled", GUS, ANA, FRIENDS, []),
        ("requested", GUS, BEN, TWO, [BEN]),
        ("marked_paid", BEN, GUS, TWO, []),
    ],
)
def test_others_are_asked_only_on_a_guests_turn(state, payer, recipient, group, may_answer):
    settlement = replace(NEW, state=State(state), payer_id=payer, recipient_id=recipient)
    assert [member.id for member in settlement.stand_ins(group)] == may_answer


def test_each_step_outdates_the_buttons_and_the_note_and_names_who_took_it(dispute):
    again = step(replace(dispute, note="wrong account"), "marked_paid", BEN, hours=1)
    assert (dispute.version, again.version) == (2, 3)
    assert (again.note, again.changed_by) == (None, BEN)
    assert again.changed_at == NOW + timedelta(hours=1)


def test_a_claim_waits_a_week_and_a_request_or_a_dispute_a_month(asked, claim, dispute):
    for waiting, days, late_receipt in (
        (claim, 7, "awaited"),
        (asked, 30, None),
        (dispute, 30, None),
    ):
        with pytest.raises(NotDueYet):
            step(waiting, "expired", None, days=days, microseconds=-1)
        expired = step(waiting, "expired", None, days=days)
        assert (expired.late_receipt, expired.is_open) == (late_receipt, False)
        assert waiting.late_receipt is None


def test_nobody_is_reminded_of_a_finished_settlement(claim):
    for done in (step(claim, "confirmed", ANA), step(claim, "cancelled", BEN)):
        assert (done.remind_at, done.expires_at, done.late_receipt) == (None, None, None)


def test_reminders_start_over_with_a_new_turn_and_not_with_a_new_amount(asked):
    assert asked.remind_at == NOW + DAY
    assert step(asked, "requested", ANA, 500, days=1).remind_at == NOW + 3 * DAY
    assert step(asked, "requested", ANA, 500, days=3).remind_at == NOW + 6 * DAY
    assert step(asked, "requested", ANA, 500, days=6).remind_at is None
    claim = step(asked, "marked_paid", BEN, days=6)
    assert (claim.turn_since, claim.remind_at) == (NOW + 6 * DAY, NOW + 7 * DAY)


def test_the_system_cancels_only_once_nothing_is_owed(asked):
    with pytest.raises(NotDueYet):
        step(asked, "cancelled", None)
    assert step(asked, "cancelled", None, has_debt=False).state is State.CANCELLED


def test_the_recipient_confirms_all_or_a_part_and_never_more(claim):
    assert step(claim, "confirmed", ANA).amount == cents(400)
    assert step(claim, "confirmed", ANA, 1, days=1).amount == cents(1)
    with pytest.raises(AmountNotPositive):
        step(claim, "confirmed", ANA, 0)
    with pytest.raises(MoreThanClaimed) as refused:
        step(claim, "confirmed", ANA, 401)
    assert refused.value.claimed == cents(400)


def test_more_than_was_asked_for_can_arrive(asked):
    assert step(asked, "confirmed", ANA, 500).amount == cents(500)


def test_the_payer_has_thirty_minutes_to_cancel_or_lower_and_a_new_amount_adds_none(claim):
    lowered = step(claim, "marked_paid", BEN, 300, minutes=29)
    assert (lowered.amount, lowered.claimed_by) == (cents(300), BEN)
    assert step(lowered, "cancelled", BEN, minutes=29).state is State.CANCELLED
    for to, refusal in (("cancelled", TooLateToCancel), ("marked_paid", TooLateToLower)):
        with pytest.raises(refusal) as refused:
            step(lowered, to, BEN, 299, minutes=30)
        assert refused.value.recipient_id == ANA
    for minor in (300, 301):
        assert step(lowered, "marked_paid", BEN, minor, days=1).amount == cents(minor)


def test_a_wallets_claim_that_nobody_can_answer_may_be_taken_back_at_any_time():
    with_friends = roster([ANA, BEN])
    alone = Roster(with_friends[who] for who in (ANA, BEN, GUS))
    unpaid = replace(NEW, recipient_id=GUS)
    claim = step(unpaid, "marked_paid", BEN, group=alone)
    with pytest.raises(NobodyCanAnswer) as refused:
        step(replace(claim, collection_id=7), "confirmed", ANA, group=alone)
    assert vars(refused.value) == vars(NobodyCanAnswer(GUS, cents(400), 7))
    with pytest.raises(NobodyCanAnswer):
        claim.require_right(rights.ACT_AS_RECIPIENT, Actor(ANA, "key"), alone)

    cancelled = step(claim, "cancelled", BEN, group=alone, days=1)
    assert step(claim, "expired", None, group=alone, days=7).is_unanswerable(alone)
    assert not cancelled.is_unanswerable(alone)
    with pytest.raises(TooLateToCancel):
        step(claim, "cancelled", BEN, group=with_friends, days=1)


def test_a_dispute_whose_stand_in_has_gone_may_be_withdrawn():
    with_friends = roster([ANA, BEN])
    alone = Roster(with_friends[who] for who in (ANA, BEN, GUS))
    in_each_state = [replace(NEW, recipient_id=GUS, state=state) for state in State]
    may = {each.state for each in in_each_state if each.may_be_withdrawn(alone)}
    assert may == {State.MARKED_PAID, State.DISPUTED}
    assert not any(each.may_be_withdrawn(with_friends) for each in in_each_state)
    denied = replace(NEW, recipient_id=GUS, state=State.EXPIRED, late_receipt=LateReceipt.DENIED)
    assert (denied.may_be_withdrawn(alone), denied.may_be_withdrawn(with_friends)) == (True, False)


def test_a_claim_after_a_dispute_has_thirty_minutes_of_its_own(dispute):
    again = step(dispute, "marked_paid", BEN, days=1)
    assert step(again, "cancelled", BEN, days=1, minutes=29).state is State.CANCELLED


def test_an_expired_claim_can_be_received_until_its_money_has_counted():
    may = {each for each in LateReceipt if replace(NEW, late_receipt=each).may_be_received_late}
    assert may == {"awaited", "offered", "denied"}


def test_two_are_quits_only_when_a_confirmation_leaves_both_at_zero(claim, dispute):
    done = step(claim, "confirmed", ANA)

    def clears(before, after, payer_minor=0, recipient_minor=0):
        nets = cents(payer_minor), cents(recipient_minor)
        return SettlementChanged(before, after, *nets).clears_both

    assert clears(claim, done)
    assert SettlementChanged(claim, done, cents(0), cents(0)).cause is None
    assert not clears(claim, done, payer_minor=-1)
    assert not clears(claim, done, recipient_minor=1)
    assert not clears(claim, dispute)
    assert not clears(done, replace(done, reversed=True))
    assert not clears(claim, replace(done, collection_id=1))
