"""PostgreSQL applies the guard a second time, so these take the one in Python away."""

import pytest
from sqlalchemy.exc import DBAPIError

from domain.collections.service import lines
from domain.payments.model.refusals import OverGuard, OverLine
from domain.payments.service.pair import Pair
from tests.collections.rights_cases import started
from tests.support.desk import cents


async def no_guard(self, settlement, amount, step):
    return 0


@pytest.mark.parametrize("is_pot", [False, True])
async def test_a_line_takes_its_amount_and_gives_no_room_to_others(desk, monkeypatch, is_pot):
    ana, ben = await desk.people(2)
    collection_id = await started(desk, ana, is_pot=is_pot)

    async def pay(minor):
        await desk.run(lines.pay, desk.actor(ben), collection_id, 1, cents(minor))

    with pytest.raises(OverLine):
        await pay(21)
    with pytest.raises(OverGuard):
        await desk.claim(ben, ana, 1)

    monkeypatch.setattr(Pair, "guard", no_guard)
    for attempt in (pay(21), desk.claim(ben, ana, 1)):
        with pytest.raises(DBAPIError, match="reservations_fit_the_guard"):
            await attempt
    await pay(20)
    await desk.owes(ben, ana, 5)
    await desk.claim(ben, ana, 5)
