"""However honest friends report their payments, the ledger never exceeds what was really paid.

It takes the same SIMULATOR_SEEDS and SIMULATOR_STEPS as the test against the model.
"""

from random import Random

import pytest

from tests.simulator.real_payments import Friends
from tests.simulator.test_simulator import FIRST_SEED, LAST_SEED, STEPS

STEPS_A_GROUP = 50
DEFAULT_STEPS = 150


@pytest.mark.parametrize("seed", range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1))
async def test_each_real_payment_counts_once(quits, seed):
    random = Random(seed)
    for group, _ in enumerate(range(0, STEPS or DEFAULT_STEPS, STEPS_A_GROUP)):
        chat = await quits.group("Ana", "Ben", *(["Alex", "Bea"] if group % 2 else []))
        for sender, partner in zip(chat.people, chat.people[2:], strict=False):
            await partner.taps(await sender.says(f"/wallet @{partner}"), "Join the wallet")
        friends = Friends(quits, chat, random)
        try:
            await friends.spend()
            for _ in range(STEPS_A_GROUP):
                await friends.step()
            await friends.finish()
        except Exception as error:
            error.add_note("\n".join([f"\nSeed {seed}:", *friends.log]))
            raise
