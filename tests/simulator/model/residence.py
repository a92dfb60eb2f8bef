"""A bill for a period in which people moved in or out comes as a draft with two readings."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tests.simulator import wording
from tests.simulator.model.outcomes import Asked, Outcome, Refused
from tests.simulator.model.splits import days_present

FOUNDING = timedelta(days=14)


@dataclass(frozen=True)
class Move:
    name: str
    day: date
    is_in: bool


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


def move(books, name, *, is_in, is_undo=False):
    """Coming back on the same day is no move, nor is leaving then with no part in anything."""
    if books.members[name].is_current == is_in:
        return
    books.change_member(name, is_current=is_in)
    today, own = books.now.date(), _moves_of(books, name)
    # The bot also opens an account for someone whose payment it refuses.
    has_an_account = any(who == name for who, _ in (books.seen or books).nets)
    if own and (is_undo or (own[-1].day == today and (is_in or not has_an_account))):
        books.moves = [each for each in books.moves if each is not own[-1]]
    else:
        books.moves.append(Move(name, today, is_in))


def _lived(books, name, day):
    """The day of coming back counts, and the day of leaving does not."""
    own = _moves_of(books, name)
    if past := [each for each in own if each.day <= day]:
        return past[-1].is_in
    return bool(own) and _is_a_founder(books, own[0])


def _is_a_founder(books, joining):
    """Founders lived there before the bot came. Someone who follows a leaver did not."""
    began, earlier = books.moves[0].day, books.moves[: books.moves.index(joining)]
    leavings = [each.day for each in books.moves if not each.is_in and each.day > began]
    return all(each.is_in for each in earlier) and joining.day < min([began + FOUNDING, *leavings])


def _moves_of(books, name):
    return [each for each in books.moves if each.name == name]
