"""A few cases of each fuzzer, so that they keep working. `python -m tests.fuzz` runs many."""

import pytest

from tests.fuzz import receipts, sentences
from tests.fuzz.driver import Run


@pytest.mark.parametrize("fuzzer", [sentences, receipts])
def test_no_property_is_broken(fuzzer):
    run = Run(fuzzer, seed=0)
    for _ in range(25):
        run.try_one()
    assert run.finds == {}
    assert sum(count for ending, count in run.tally.items() if ending.endswith("sure")) > 3
