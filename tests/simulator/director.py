"""Choosing the next move: at random, with a pull towards what has not happened yet."""

from collections import Counter
from datetime import timedelta
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import median

from tests.simulator.actions.catalogue import ACTIONS
from tests.simulator.model import plans
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.questions import play

for module in sorted(Path(__file__).with_name("actions").glob("*.py")):
    import_module(f"tests.simulator.actions.{module.stem}")

# A rehearsal on the model costs a few hundredths of what a step with the bot does.
REHEARSALS = 8
MOVES_A_REHEARSAL = 20
CANDIDATES = 3

_ACTIONS = sorted(ACTIONS, key=lambda action: action.__name__)
_WEIGHTS = list(accumulate(ACTIONS[action] for action in _ACTIONS))


class Director:
    def __init__(self, random):
        self.random = random
        outcomes = [outcome for kinds in Outcome.__subclasses__() for outcome in kinds]
        self.tally = Counter(dict.fromkeys([*map(_kind_of, _ACTIONS), *outcomes], 0))
        # Seeds, not moves: drawn again from the books as they turn out, a move is always possible.
        self._script = []
        self.seeks_the_unreached = True

    @property
    def unreached(self):
        return [kind for kind, count in self.tally.items() if not count]

    def next_move(self, books):
        self._script = self._script or self._towards_something_new(books) or [self._rarest(books)]
        kind, move = _draw(books, self._script.pop(0))
        self.tally[kind] += 1
        return move

    def _towards_something_new(self, books):
        unreached = set(self.unreached)
        rare_count = median(self.tally.values()) + 1
        for _ in range(REHEARSALS if unreached and self.seeks_the_unreached else 0):
            trial, script = books, []
            for _ in range(MOVES_A_REHEARSAL):
                seed = self.random.getrandbits(32)
                after, kinds, stop = _rehearse(trial, seed)
                if unreached.intersection(kinds):
                    return _shortened(books, [*script, seed], unreached)
                # Rare things follow from rare things, so the common ones are not built on.
                is_rare = min(self.tally[kind] for kind in kinds) <= rare_count
                if is_rare and not isinstance(stop, Refused):
                    trial, script = after, [*script, seed]
        return []

    def _rarest(self, books):
        seeds = [self.random.getrandbits(32) for _ in range(CANDIDATES)]
        return min(seeds, key=lambda seed: self._commonness(books, seed))

    def _commonness(self, books, seed):
        _, (action, *outcomes), _ = _rehearse(books, seed)
        return min((self.tally[outcome] for outcome in outcomes), default=self.tally[action] * 3)


def _shortened(books, script, wanted):
    for seed in script[:-1]:
        trial, rest = books, [other for other in script if other != seed]
        for other in rest:
            trial, kinds, _ = _rehearse(trial, other)
        if wanted.intersection(kinds):
            script = rest
    return script


def _draw(books, seed):
    random = Random(seed)
    while True:
        (action,) = random.choices(_ACTIONS, cum_weights=_WEIGHTS)
        if move := action(books, random):
            return _kind_of(action), move


def _rehearse(books, seed):
    kind, move = _draw(books, seed)
    after, stop = play(books.for_next_move(), move.who, move.rule)
    # As between real steps. Otherwise a script could lead somewhere that the bot never goes.
    after.now += timedelta(seconds=1)
    plans.forget_if_outdated(after)
    return after, [kind, *after.happened], stop


def _kind_of(action):
    return f"action: {action.__name__.replace('_', ' ')}"
