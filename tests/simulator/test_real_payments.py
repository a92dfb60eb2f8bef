"""However honest friends report their payments, the ledger never exceeds what was really paid."""

from random import Random

import pytest

from tests.simulator import sizes
from tests.simulator.real_payments import Friends

STEPS_A_GROUP = 50
STEPS = sizes.steps("real payments", 100)


@pytest.mark.parametrize("seed", sizes.seeds(11))
async def test_each_real_payment_counts_once(quits, seed, record_property):
    random = Random(seed)
    for group, done in enumerate(range(0, STEPS, STEPS_A_GROUP)):
        chat = await quits.group("Ana", "Ben", *(["Alex", "Bea"] if group % 2 else []))
        for sender, partner in zip(chat.people, chat.people[2:], strict=False):
            await partner.taps(await sender.says(f"/wallet @{partner}"), "Join the wallet")
        friends = Friends(quits, chat, random)
        try:
            await friends.spend()
            for _ in range(min(STEPS_A_GROUP, STEPS - done)):
                await friends.step()
            await friends.finish()
        except Exception as error:
            error.add_note("\n".join([f"\nSeed {seed}:", *friends.log]))
            raise
    record_property("simulation", {"steps": STEPS})
