"""Friends act at random in the chat, and the bot must do what an independent model says.

By default one seed runs until every action and outcome has occurred, but for the rare ones. A long
run is many seeds, which together must reach those too. Each has a database of its own, so any of
them can be run again alone:

    SIMULATOR_SEEDS=1-40 SIMULATOR_STEPS=2500 pytest tests/simulator -n 3 -v
    SIMULATOR_SEEDS=37 SIMULATOR_STEPS=2500 pytest tests/simulator
"""

import psycopg
import pytest

from tests.simulator import sizes
from tests.simulator.rare import RARE
from tests.simulator.simulation import Simulation

STEPS = sizes.steps("model")
GIVE_UP_AFTER_STEPS = 1_500
# Seeking out rare outcomes costs more than the bot does, and other seeds find what one misses.
SEEKING_STEPS = 150


@pytest.fixture
def connection(database):
    with psycopg.connect(database.conninfo, autocommit=True, prepare_threshold=0) as connection:
        yield connection


@pytest.mark.parametrize("seed", sizes.seeds(11))
async def test_the_bot_agrees_with_the_model(quits, connection, seed, record_property):
    simulation = Simulation(quits, connection, seed)
    director = simulation.director
    try:
        for step in range(STEPS):
            director.seeks_the_unreached = step < SEEKING_STEPS
            await simulation.step()
        while not STEPS and (missing := set(director.unreached) - RARE):
            assert simulation.steps < GIVE_UP_AFTER_STEPS, f"Never reached: {missing}"
            await simulation.step()
        await simulation.finish_the_group()
    except Exception as error:
        error.add_note(f"\nSeed {seed}, step {simulation.steps}:\n{simulation.account()}")
        raise
    tally = {str(kind): count for kind, count in director.tally.items()}
    record_property("simulation", {"steps": simulation.steps, "tally": tally})
