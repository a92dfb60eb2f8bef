import pytest

from domain.core.model.refusals import KeyReused, RefusedBefore
from domain.expenses.service import expenses
from domain.payments.model.refusals import OverGuard
from tests.support.desk import expense


async def test_ten_simultaneous_requests_with_one_key_move_the_balance_once(desk):
    ana, ben = await desk.people(2)
    actor, dinner = desk.actor(ana, "dinner"), [expense(ana, 2000, [ana, ben])]
    recorded = await desk.at_once(*[lambda tx: expenses.record(tx, actor, dinner)] * 10)
    received = await desk.at_once(*[desk.receiving(ben, ana, 100, key="receipt")] * 10)

    for outcomes in (recorded, received):
        assert sorted(outcome.replayed for outcome in outcomes) == [False] + [True] * 9
        assert all(outcome.value == outcomes[0].value for outcome in outcomes)
    for table in ("expenses", "settlements", "transfers"):
        assert await desk.sql(f"SELECT count(*) FROM {table}") == [(1,)]
    assert await desk.nets() == {ana: 900, ben: -900}


async def test_a_refusal_replays_as_the_same_refusal_even_once_it_would_pass(desk):
    ana, ben = await desk.people(2)
    await desk.owes(ben, ana, 100)
    with pytest.raises(OverGuard) as first:
        await desk.claim(ben, ana, 500, key="claim")
    await desk.owes(ben, ana, 900)
    with pytest.raises(OverGuard) as again:
        await desk.claim(ben, ana, 500, key="claim")

    assert repr(again.value) == repr(first.value)
    assert (first.value.replayed, again.value.replayed) == (False, True)
    assert await desk.sql("SELECT state FROM transfers") == [("failed",)]


async def test_a_key_is_bound_to_its_content_and_belongs_to_its_actor(desk):
    ana, ben = await desk.people(2)
    await desk.spend(ana, 1000, [ben], key="k")
    with pytest.raises(KeyReused):
        await desk.spend(ana, 1001, [ben], key="k")
    assert not (await desk.spend(ben, 300, [ana], key="k")).replayed
    assert await desk.nets() == {ana: 700, ben: -700}


@pytest.mark.parametrize(
    "outcome",
    [
        '{"refusal": "payments.withdrawn_since", "facts": {"payer_id": 1}}',
        '{"refusal": "payments.over_guard", "facts": {}}',
    ],
)
async def test_a_refusal_that_a_later_release_changed_still_replays_as_one(desk, outcome):
    ana, ben = await desk.people(2)
    await desk.spend(ana, 1000, [ben], key="k")
    await desk.sql(f"UPDATE idempotency_keys SET outcome = '{outcome}'")
    with pytest.raises(RefusedBefore) as again:
        await desk.spend(ana, 1000, [ben], key="k")
    assert again.value.replayed
