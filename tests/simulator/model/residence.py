"""A bill for a period in which people moved in or out comes as a draft with two readings."""

from contextlib import suppress
from dataclasses import replace

from tests.simulator import wording
from tests.simulator.model.outcomes import Asked, Outcome, Refused
from tests.simulator.model.splits import days_present


class Residence(Outcome):
    OFFERED = "asked: by the days lived here?"


def offer_days_lived(books, terms):
    """`terms` are shared by today's members. Each button holds the terms that it showed."""
    split = terms.split
    present = {name: days_present(books, name, *split.period) for name in books.members}
    lived = {name: [d for d in days if _lived(books, name, d)] for name, days in present.items()}
    at_home = books.trip.at_home if books.trip else ()
    gone = [n for n in books.members if n not in (*books.current, *at_home) and lived[n]]
    is_same = not gone and all(lived[name] == present[name] for name in split.weights)
    weights = {n: books.members[n].weight * len(lived[n]) for n in (*split.weights, *gone)}
    if is_same or not any(weights.values()) or not terms.paid:
        return
    choices = {wording.SAVE: {"reading": replace(terms, split=replace(split, weights=weights))}}
    with suppress(Refused):
        if terms.exact_shares:
            choices[wording.IGNORE_MOVES] = {"reading": terms}
    raise Asked(Residence.OFFERED, choices, offers_more=True)


def _lived(books, name, day):
    """The day of coming back counts, and the day of leaving does not."""
    moves = [is_in for who, moved, is_in in books.moves if who == name and moved <= day]
    return moves[-1] if moves else True
