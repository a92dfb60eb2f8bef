"""Ways to say who shares. Each returns the words, and the split that they mean."""

from tests.simulator.actions.typing import figure, mention
from tests.simulator.model.splits import Split


def some_people(books, random, speaker):
    """Their names, and how the speaker writes them."""
    people = random.sample(books.current, random.randint(1, len(books.current)))
    return {name: mention(books, name, speaker) for name in people}


def equally(random, names, currency, total):
    if len(names) == 1:
        # A lone first name after "for" could be part of the title.
        return by_weights(random, names, currency, total)
    return _listed(names, dict.fromkeys(names, "")), Split(dict.fromkeys(names))


def by_weights(random, names, currency, total):
    weights = {name: random.randint(1, 4) for name in names}
    return _listed(names, {name: f" x{each}" for name, each in weights.items()}), Split(weights)


def by_percent(random, names, currency, total):
    percents = _cut(random, names, random.choice([100, 100, 100, 90]))
    suffixes = {name: f"={percent}%" for name, percent in percents.items()}
    return _listed(names, suffixes), Split(percents=percents)


def exactly(random, names, currency, total):
    fixed = _cut(random, names, total + random.choice([0, 0, 0, 1]))
    sharing_the_rest = list(fixed)[1:][: random.randint(0, 2)]
    for name in sharing_the_rest:
        del fixed[name]
    suffixes = {name: f"={figure(currency, amount)}" for name, amount in fixed.items()}
    split = Split(dict.fromkeys(sharing_the_rest), fixed)
    return _listed(names, suffixes | dict.fromkeys(sharing_the_rest, "")), split


def _cut(random, names, whole):
    """Positive parts that sum to `whole`, for as many of the names as that allows."""
    cuts = sorted(random.sample(range(1, whole), min(len(names), whole) - 1))
    parts = [end - start for start, end in zip([0, *cuts], [*cuts, whole], strict=True)]
    return dict(zip(names, parts, strict=False))


def _listed(names, suffixes):
    return " for " + " ".join(names[name] + suffix for name, suffix in suffixes.items())
