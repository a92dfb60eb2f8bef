"""Friends act at random in the chat, and the bot must do what an independent model says.

A run goes on until every action and outcome has occurred, but for a few rare ones. Each seed has a
database of its own, so a longer run is more seeds, and any of them can be run again alone:

    SIMULATOR_SEEDS=1-100 SIMULATOR_STEPS=1000 pytest tests/simulator -n 2 -v
    SIMULATOR_SEEDS=37 SIMULATOR_STEPS=1000 pytest tests/simulator
"""

import os

import pytest

from tests.simulator.rare import RARE
from tests.simulator.simulation import Simulation

FIRST_SEED, _, LAST_SEED = os.environ.get("SIMULATOR_SEEDS", "1").partition("-")
LEAST_STEPS = int(os.environ.get("SIMULATOR_STEPS", "0"))
GIVE_UP_AFTER_STEPS = 1_500


@pytest.mark.parametrize("seed", range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1))
async def test_the_bot_agrees_with_the_model(quits, seed, record_property):
    simulation = Simulation(quits, seed)
    director = simulation.director
    try:
        while (missing := set(director.unreached) - RARE) or simulation.steps < LEAST_STEPS:
            is_hopeless = missing and simulation.steps >= GIVE_UP_AFTER_STEPS
            assert not is_hopeless, f"Never reached: {sorted(map(str, missing))}"
            await simulation.step()
        await simulation.finish_the_group()
    except Exception as error:
        error.add_note(f"\nSeed {seed}, step {simulation.steps}:\n{simulation.account()}")
        raise
    tally = {str(kind): count for kind, count in director.tally.items()}
    record_property("simulation", {"steps": simulation.steps, "tally": tally})
