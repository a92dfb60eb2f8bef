"""Running a fuzzer: drawing cases from a seed, and cutting down those that break a property."""

import time
import traceback
from collections import Counter
from dataclasses import dataclass, field
from random import Random

# Of processor time, for one call of the code under test.
SLOW_SECONDS = 1.5
_KEPT_OF_A_KIND = 5
_SHRINK_SECONDS = 2


class Broken(Exception):
    """Its arguments are the property, and what was seen."""


def require(holds, rule, *seen):
    if not holds:
        raise Broken(rule, *seen)


def in_time(function, *arguments):
    """A slow call is made again, since the first may have loaded a language."""
    for _ in range(2):
        started = time.process_time()
        try:
            result = function(*arguments)
        finally:
            seconds = time.process_time() - started
        if seconds < SLOW_SECONDS:
            return result
    raise Broken("it is quick", seconds)


@dataclass
class Run:
    """`fuzzer` is a module with `draw(random)`, `check(case)` and `smaller(case)`."""

    fuzzer: object
    seed: int
    # What `check` returned, which shows how many cases came how far.
    tally: Counter = field(default_factory=Counter)
    # By property: the first cases that broke it, and what was seen.
    finds: dict = field(default_factory=dict)

    def try_one(self):
        case = self.fuzzer.draw(Random(f"{self.seed}:{self.tally.total()}"))
        ending, broken = self._checked(case)
        self.tally[ending] += 1
        if broken and len(kept := self.finds.setdefault(ending, [])) < _KEPT_OF_A_KIND:
            kept.append(self._shrunk(case, ending, broken))

    def _checked(self, case):
        try:
            return self.fuzzer.check(case), None
        except Broken as broken:
            return f"BROKEN: {broken.args[0]}", repr(broken.args[1:])
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            return f"BROKEN: {type(error).__name__} in {where.name}", traceback.format_exc(-3)

    def _shrunk(self, case, ending, broken):
        until = time.process_time() + _SHRINK_SECONDS
        candidates = self.fuzzer.smaller(case)
        while time.process_time() < until and (smaller := next(candidates, None)):
            its_ending, seen = self._checked(smaller)
            if its_ending == ending:
                case, broken, candidates = smaller, seen, self.fuzzer.smaller(smaller)
        return case, broken


def without_a_part(parts):
    """Each way to leave out a run of the parts, the longest runs first."""
    size = len(parts) // 2
    while size:
        for start in range(0, len(parts), size):
            yield parts[:start] + parts[start + size :]
        size //= 2
