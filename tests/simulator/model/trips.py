"""Who "everyone" is, and what an amount with no currency is in."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from tests.simulator import wording
from tests.simulator.model.books import HOME_CURRENCY
from tests.simulator.model.offers import next_token, offer
from tests.simulator.model.outcomes import Asked, Outcome, Refused

QUIET_SPELL = timedelta(days=30)


class Travel(Outcome):
    STARTED = "a trip started"
    ENDED = "a trip ended"
    LEFT_OUT = "someone at home was left out of everyone"
    QUIET = "asked: still the same people?"
    NO_TRIP = "refused: that trip is not on"


@dataclass(frozen=True)
class Trip:
    token: int
    currency: str
    at_home: tuple = ()
    # The numbers of the expenses from before it that are not on it.
    earlier: tuple = ()


def spending_currency(books):
    return books.trip.currency if books.trip else HOME_CURRENCY


def travellers(books):
    return [name for name in books.current if not (books.trip and name in books.trip.at_home)]


def has_been_quiet(books):
    uses = [e.recorded_at for e in books.expenses.values() if e.terms.split.is_for_everyone]
    last = max([*uses, *books.trip_changes], default=books.now)
    return books.now > last + QUIET_SPELL and len(books.current) > 1


def everyone(books):
    if has_been_quiet(books):
        if "same people" not in books.answers:
            choices = {wording.SAME_PEOPLE: {"same people": True}}
            if books.trip:
                choices[wording.TRIP_IS_OVER] = {"same people": False}
            raise Asked(Travel.QUIET, choices, offers_more=True)
        if books.trip and not books.answers["same people"]:
            end(books)
    if travellers(books) != books.current:
        books.note(Travel.LEFT_OUT)
    return travellers(books)


def start(books, currency):
    books.trip = Trip(next_token(books), currency, earlier=tuple(books.expenses))
    books.trip_changes.append(books.now)
    stay = partial(_stay_home, token=books.trip.token)
    # The admin always comes, so that there is always somebody to share with.
    others = [name for name in books.current if not books.members[name].is_admin]
    offer(books, "trip", {books.shown(name): partial(stay, name=name) for name in others})
    books.note(Travel.STARTED)


def end(books):
    if books.trip is None:
        raise Refused(Travel.NO_TRIP)
    books.trip = None
    books.trip_changes.append(books.now)
    books.note(Travel.ENDED)


def _stay_home(books, who, token, name):
    if books.trip is None or books.trip.token != token:
        raise Refused(Travel.NO_TRIP)
    books.trip = replace(books.trip, at_home=(*books.trip.at_home, name))
