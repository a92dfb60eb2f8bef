"""Friends act at random in the chat, and the bot must do what an independent model says."""

import psycopg
import pytest

from tests.simulator import sizes
from tests.simulator.simulation import Simulation

STEPS = sizes.steps("model", 300)
# Seeking out rare outcomes costs more than the bot does, and other seeds find what one misses.
SEEKING_STEPS = 300
# Of all kinds of action and outcome. A long run must reach the rest too.
MOST_UNREACHED = 0.15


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
        await simulation.finish_the_group()
    except Exception as error:
        error.add_note(f"\nSeed {seed}, step {simulation.steps}:\n{simulation.account()}")
        raise
    assert STEPS < SEEKING_STEPS or len(director.unreached) < MOST_UNREACHED * len(director.tally)
    tally = {str(kind): count for kind, count in director.tally.items()}
    record_property("simulation", {"steps": simulation.steps, "tally": tally})
