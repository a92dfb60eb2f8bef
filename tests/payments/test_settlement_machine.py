from contextlib import suppress
from datetime import timedelta
from itertools import product

import pytest

from domain.core.model import limits
from domain.core.model.actors import Actor
from domain.core.model.refusals import NetTooLarge, NotAllowed, Refusal
from domain.core.service import posting
from domain.payments.model.refusals import (
    MoreThanClaimed,
    NoSuchStep,
    NotDueYet,
    NotYourStep,
    OverGuard,
    StaleCard,
    TooLateToCancel,
    TooLateToLower,
    TooLateToUndo,
)
from domain.payments.model.settlements import State, Step
from domain.payments.service import deadlines, steps
from domain.payments.service.pair import Pair
from domain.payments.service.payments import Attempt
from tests.support.desk import another_payment, cents

# Written out apart from the table in the code. The system's steps have conditions of their own.
ALLOWED = {
    ("new", "requested", "recipient"),
    ("new", "marked_paid", "payer"),
    ("new", "confirmed", "recipient"),
    ("requested", "requested", "recipient"),
    ("requested", "marked_paid", "payer"),
    ("requested", "confirmed", "recipient"),
    ("requested", "cancelled", "payer"),
    ("requested", "cancelled", "recipient"),
    ("marked_paid", "marked_paid", "payer"),
    ("marked_paid", "confirmed", "recipient"),
    ("marked_paid", "disputed", "recipient"),
    ("marked_paid", "cancelled", "payer"),
    ("disputed", "marked_paid", "payer"),
    ("disputed", "confirmed", "recipient"),
    ("disputed", "cancelled", "payer"),
}


@pytest.fixture
async def debt(desk):
    """Ben owes Ana 10.00, and Cleo looks on."""
    ana, ben, cleo = await desk.people(3)
    await desk.owes(ben, ana, 1000)
    return ana, ben, cleo


async def in_state(desk, state, ana, ben):
    if state == "requested":
        return await desk.request(ben, ana, 400)
    seen = await desk.claim(ben, ana, 400)
    if state == "expired":
        await desk.skip(days=7)
        await desk.sweep()
    elif state != "marked_paid":
        await desk.step(ben if state == "cancelled" else ana, seen, State(state))
    return seen


@pytest.mark.parametrize("state", list(State))
async def test_every_step_outside_the_table_is_refused(desk, debt, state):
    ana, ben, cleo = debt
    seen = None if state is State.NEW else await in_state(desk, state, ana, ben)
    actors = {"payer": ben, "recipient": ana, "bystander": cleo, "system": None}

    taken = set()
    for to, (role, actor) in product(State, actors.items()):
        async with desk.tx() as tx:
            pair = await Pair.lock(tx, ben, ana, cents(0).currency)
            before = await desk.settlement(seen) if seen else pair.new(cents(400))
            try:
                after = await pair.move(before, Step(to, actor, cents(300)))
                taken.add((before.state, after.state, role))
            except (NoSuchStep, NotYourStep, NotDueYet):
                assert not tx.events
            await tx.connection.rollback()
    assert taken == {edge for edge in ALLOWED if edge[0] == state}


@pytest.mark.parametrize("state", ["requested", "marked_paid", "disputed"])
async def test_a_step_on_a_card_is_refused_for_everyone_but_its_party(desk, debt, state):
    ana, ben, cleo = debt
    await in_state(desk, state, ana, ben)
    [row] = await desk.sql("SELECT id, version FROM settlements")
    actors = {
        "payer": desk.actor(ben),
        "recipient": desk.actor(ana),
        "admin": Actor(cleo, "key", lambda: True),
        "system": Actor.system(),
    }

    taken = set()
    for to, (role, actor) in product(State, actors.items()):
        async with desk.tx() as tx:
            with suppress(NoSuchStep, NotYourStep, NotAllowed):
                seen, attempt = steps.SeenVersion(*row), Attempt(cents(300))
                await steps.take(tx, actor, seen, to, attempt, clarify=another_payment)
                taken.add((state, to, role))
            await tx.connection.rollback()
    assert taken == {edge for edge in ALLOWED if edge[0] == state}


async def test_only_the_system_extends_holds(desk, debt):
    ana, ben, cleo = debt
    seen = await desk.claim(ben, ana, 400)
    before, outage = await desk.settlement(seen), timedelta(hours=1)
    async with desk.engine.begin() as connection:
        for actor in (desk.actor(ben), desk.actor(ana), Actor(cleo, "key", lambda: True)):
            with pytest.raises(NotAllowed):
                await deadlines.extend_holds(connection, actor, before.changed_at, outage)
        await deadlines.extend_holds(connection, Actor.system(), before.changed_at, outage)
    after = await desk.settlement(seen)
    assert after.expires_at == after.transfer.expires_at == before.expires_at + outage


async def test_the_payer_can_cancel_at_29_59_and_not_at_30_01(desk, debt):
    ana, ben, _ = debt

    async def cancel_after(seen, seconds):
        async with desk.tx() as tx:
            pair, claim = await Pair.of_settlement(tx, seen.settlement_id)
            tx.now = claim.claimed_at + timedelta(seconds=seconds)
            return await pair.move(claim, Step(State.CANCELLED, ben))

    assert (await cancel_after(await desk.claim(ben, ana, 400), 1799)).state is State.CANCELLED
    seen = await desk.claim(ben, ana, 400)
    with pytest.raises(TooLateToCancel):
        await cancel_after(seen, 1801)
    await desk.skip(minutes=30, seconds=1)
    with pytest.raises(TooLateToCancel):
        await desk.step(ben, seen, State.CANCELLED)


async def test_a_new_amount_replaces_the_hold_but_does_not_restart_the_30_minutes(desk, debt):
    ana, ben, _ = debt
    first = await desk.claim(ben, ana, 900)
    await desk.skip(minutes=20)
    lowered = await desk.step(ben, first, State.MARKED_PAID, 800)
    with pytest.raises(StaleCard):
        await desk.step(ana, first, State.CONFIRMED)
    await desk.skip(minutes=11)
    with pytest.raises(TooLateToLower):
        await desk.step(ben, lowered, State.MARKED_PAID, 700)
    with pytest.raises(OverGuard) as refused:
        await desk.step(ben, lowered, State.MARKED_PAID, 1001)
    assert refused.value.fits == cents(1000)

    assert await desk.sql("SELECT amount_minor, state, failure FROM transfers ORDER BY id") == [
        (900, "failed", "replaced"),
        (800, "funds_reserved", None),
        (1001, "failed", "refused"),
    ]
    await desk.step(ana, await desk.step(ben, lowered, State.MARKED_PAID, 1000), State.CONFIRMED)
    assert await desk.nets() == {}


async def test_a_part_is_captured_and_the_rest_stays_owed(desk, debt):
    ana, ben, _ = debt
    seen = await desk.claim(ben, ana, 1000)
    with pytest.raises(MoreThanClaimed):
        await desk.step(ana, seen, State.CONFIRMED, 1001)
    await desk.step(ana, seen, State.CONFIRMED, 950)
    assert await desk.nets() == {ana: 50, ben: -50}
    await desk.claim(ben, ana, 50)


async def test_a_live_hold_captures_although_the_debt_has_shrunk(desk, debt):
    ana, ben, _ = debt
    seen = await desk.claim(ben, ana, 1000)
    await desk.owes(ana, ben, 700)
    await desk.step(ana, seen, State.CONFIRMED)
    assert await desk.nets() == {ana: -700, ben: 700}


async def test_either_undoes_a_posted_payment_and_only_the_payer_a_settled_one(desk, debt):
    ana, ben, cleo = debt
    slip = await desk.receive(ben, ana, 100)
    with pytest.raises(NotYourStep):
        await desk.run(steps.undo, desk.actor(cleo), slip)
    await desk.run(steps.undo, desk.actor(ana), slip)
    with pytest.raises(Refusal):
        await desk.run(steps.undo, desk.actor(ben), slip)

    settled = await desk.receive(ben, ana, 200)
    await desk.skip(minutes=31)
    with pytest.raises(NotYourStep):
        await desk.run(steps.undo, desk.actor(cleo), settled)
    with pytest.raises(TooLateToUndo):
        await desk.run(steps.undo, desk.actor(ana), settled)
    await desk.run(steps.undo, desk.actor(ben), settled)

    assert await desk.nets() == {ana: 1000, ben: -1000}
    undone = await desk.settlement(settled)
    assert (undone.state, undone.reversed) == (State.CONFIRMED, True)
    trail = await desk.sql(
        "SELECT to_state, actor_id FROM transitions "
        "WHERE machine = 'transfers' AND subject_id = :id ORDER BY id",
        id=undone.transfer.id,
    )
    assert trail == [
        ("initiated", ana),
        ("funds_reserved", ana),
        ("posted", ana),
        ("settled", None),
        ("reversed", ben),
    ]


async def test_the_system_ends_a_request_whose_debt_is_gone_or_that_lay_idle(desk, debt):
    ana, ben, cleo = debt
    await desk.owes(cleo, ana, 500)
    paid_otherwise, idle = await desk.request(ben, ana, 1000), await desk.request(cleo, ana, 500)
    await desk.owes(ana, ben, 1000)
    await desk.skip(days=29)
    await desk.sweep()
    assert (await desk.settlement(paid_otherwise)).state is State.CANCELLED
    assert (await desk.settlement(idle)).state is State.REQUESTED
    await desk.skip(days=1)
    await desk.sweep()
    assert (await desk.settlement(idle)).state is State.EXPIRED
    assert await desk.sql("SELECT * FROM debt_checks") == []


async def test_a_dispute_over_a_debt_that_is_gone_is_ended(desk, debt):
    ana, ben, _ = debt
    seen = await desk.claim(ben, ana, 1000)
    await desk.owes(ana, ben, 1000)
    await desk.sweep()
    await desk.step(ana, seen, State.DISPUTED)
    await desk.sweep()
    assert (await desk.settlement(seen)).state is State.CANCELLED


async def test_the_same_amount_again_leaves_the_hold_and_the_card_as_they_are(desk, debt):
    ana, ben, _ = debt
    seen = await desk.claim(ben, ana, 400)
    before = await desk.settlement(seen)
    with pytest.raises(NotYourStep):
        await desk.step(ana, seen, State.MARKED_PAID, 400)
    await desk.step(ben, seen, State.MARKED_PAID, 400)
    assert await desk.settlement(seen) == before


async def test_a_payment_that_would_overflow_a_net_confirms_nothing(desk, debt, monkeypatch):
    ana, ben, _ = debt
    seen = await desk.claim(ben, ana, 400)
    await desk.owes(ana, ben, 2000)
    await desk.run(posting.set_overpay_limit, [ana, ben], cents(5000))
    monkeypatch.setattr(limits, "NET_MINOR", 1399)
    with pytest.raises(NetTooLarge):
        await desk.step(ana, seen, State.CONFIRMED)
    with pytest.raises(NetTooLarge):
        await desk.receive(ben, ana, 500)
    assert await desk.sql("SELECT state FROM settlements") == [("marked_paid",)]


async def test_one_more_payment_repeats_the_amount_once_however_often_it_is_delivered(desk, debt):
    ana, ben, _ = debt
    seen, tap = await desk.claim(ben, ana, 300), desk.actor(ben)
    for is_repeat in (False, True):
        outcome = await desk.run(steps.add_payment, tap, seen, Attempt(), clarify=another_payment)
        assert outcome.replayed is is_repeat
    assert (await desk.settlement(seen)).amount == cents(600)


@pytest.mark.parametrize("people", [1, 3])
async def test_those_who_are_named_as_a_guests_stand_ins_are_those_who_can_confirm(desk, people):
    payer, *others = await desk.people(people)
    guest = await desk.guest("Gus")
    await desk.owes(payer, guest, 1000)
    seen = await desk.claim(payer, guest, 400)
    claim = await desk.settlement(seen)
    async with desk.tx() as tx:
        named = [member.id for member in claim.stand_ins(tx.roster)]
    assert named == (others or [payer])
    if others:
        with pytest.raises(NotYourStep):
            await desk.step(payer, seen, State.CONFIRMED)
    await desk.step(named[-1], seen, State.CONFIRMED)
