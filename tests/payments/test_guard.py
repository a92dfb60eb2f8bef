import pytest

from domain.core.service import posting
from domain.payments.model.plan import PlanLine
from domain.payments.model.refusals import OverGuard
from domain.payments.service import balances
from tests.support.desk import EUR, cents


async def test_a_payment_that_fits_the_nets_passes_although_no_suggested_line_has_it(desk):
    ana, ben, cleo, dev = await desk.people(4)
    await desk.owes(ben, ana, 1000)
    await desk.owes(dev, cleo, 700)
    async with desk.tx() as tx:
        plan = await balances.saved_plan(tx, await balances.current(tx))
    assert set(plan[EUR]) == {PlanLine(ben, ana, 1000), PlanLine(dev, cleo, 700)}

    await desk.receive(ben, cleo, 650)
    assert await desk.nets() == {ana: 1000, ben: -350, cleo: 50, dev: -700}


async def test_a_refusal_names_the_most_that_fits_and_who_can_take_the_rest(desk):
    ana, ben, cleo = await desk.people(3)
    await desk.owes(ben, ana, 600)
    await desk.owes(ben, cleo, 400)
    with pytest.raises(OverGuard) as refused:
        await desk.claim(ben, ana, 1000)
    assert (refused.value.fits, refused.value.others) == (cents(600), ((cleo, cents(400)),))
    assert await desk.sql("SELECT settlement_id, state FROM transfers") == [(None, "failed")]
    assert await desk.sql("SELECT * FROM settlements") == []


async def test_a_hold_counts_against_both_sides_until_it_is_overdue(desk):
    ana, ben, cleo, dev = await desk.people(4)
    await desk.owes(ben, ana, 1000)
    await desk.owes(dev, cleo, 1000)
    await desk.claim(ben, ana, 800)
    for payer, recipient in ((ben, cleo), (dev, ana)):
        with pytest.raises(OverGuard) as refused:
            await desk.claim(payer, recipient, 201)
        assert refused.value.fits == cents(200)

    await desk.skip(days=7)
    await desk.receive(ben, cleo, 1000)
    await desk.receive(dev, ana, 1000)
    assert await desk.nets() == {}


async def test_an_overpayment_needs_room_on_both_accounts(desk):
    ana, ben = await desk.people(2)
    await desk.owes(ben, ana, 960)
    await desk.run(posting.set_overpay_limit, [ben], cents(50))
    with pytest.raises(OverGuard):
        await desk.receive(ben, ana, 1000)
    await desk.run(posting.set_overpay_limit, [ana], cents(40))
    with pytest.raises(OverGuard):
        await desk.receive(ben, ana, 1001)
    await desk.receive(ben, ana, 1000)
    assert await desk.nets() == {ana: -40, ben: 40}
