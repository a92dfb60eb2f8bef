"""Taps on any other message of the bot's that has buttons."""

from functools import partial

from tests.simulator.actions.catalogue import action
from tests.simulator.moves import Taps


@action(12)
def tap_an_offer(books, random):
    offers = [each for each in books.offers.values() if each.topic != "plan"]
    return tap(books, random, random.choice(offers[-6:] + offers[-1:] * 4)) if offers else None


@action(4)
def tap_an_offer_that_takes_time(books, random):
    topic = random.choice(["merge", "merge", "trip", "preview"])
    offers = [each for each in books.offers.values() if each.topic == topic]
    return tap(books, random, offers[-1]) if offers else None


def tap(books, random, offer):
    outsiders = [offer.outsider] * 2 if offer.outsider else []
    who, label = random.choice(books.users + outsiders), random.choice(list(offer.rules))
    return Taps(who, offer.topic, offer.number, 1, label, partial(offer.rules[label], who=who))
