"""An itemised bill: a tap claims one of a line, and the tip is shared in proportion."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tests.simulator import wording
from tests.simulator.model import expenses, trips
from tests.simulator.model.corrections import Correction
from tests.simulator.model.offers import Button, next_token, offer, use_up
from tests.simulator.model.outcomes import Asked, Outcome, Refused
from tests.simulator.model.splits import Split


class Bill(Outcome):
    ITEM_TAPPED = "an item of a bill was tapped"
    UNCLAIMED = "asked: who had this item?"
    CLOSED = "a bill was closed into an expense"


BEERS = "2 beers"


def open_bill(books, author, terms, prices):
    token = next_token(books)
    rules = {item: partial(_had, token=token, item=item) for item in prices}
    close = partial(_close, token=token, author=author, terms=terms, prices=prices)
    offer(books, "bill", rules | {wording.CLOSE_THE_BILL: close})


def _had(books, who, token, item):
    if token in books.used_tokens:
        raise Refused(Button.USED_UP)
    had = books.had.get((token, item), ())
    has_all = had.count(who) == _quantity(item)
    books.had[token, item] = tuple(each for each in had if each != who) if has_all else (*had, who)
    books.note(Bill.ITEM_TAPPED)


def _close(books, who, token, author, terms, prices):
    use_up(books, token)
    if who != author and not books.members[who].is_admin:
        raise Refused(Correction.NOT_THEIRS)
    percents = Counter()
    for item, price in prices.items():
        had = sorted(books.had.get((token, item), ()))
        left = max(_quantity(item) - len(had), 0)
        one = Fraction(100 * price, (len(had) + left) * sum(prices.values()))
        for name in had:
            percents[name] += one
        sharers = _ask_who_had(books, item) if left else ()
        for name in sharers:
            percents[name] += one * left / len(sharers)
    expenses.record(books, who, replace(terms, split=Split(percents=percents)))
    books.note(Bill.CLOSED)


def _quantity(item):
    return 2 if item == BEERS else 1


def _ask_who_had(books, item):
    if item not in books.answers:
        raise Asked(Bill.UNCLAIMED, {wording.EVERYONE: {item: True}}, offers_more=True)
    return trips.travellers(books)
