"""The seeds of a run, and how each seed's steps are shared among the four simulations."""

import os

_PERCENTS = {"model": 76, "collections": 14, "real payments": 6, "wallets": 4}


def seeds(default):
    first, _, last = os.environ.get("SIMULATOR_SEEDS", str(default)).partition("-")
    return range(int(first), int(last or first) + 1)


def steps(simulation, default=0):
    return int(os.environ.get("SIMULATOR_STEPS", "0")) * _PERCENTS[simulation] // 100 or default
