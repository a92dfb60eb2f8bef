"""/trip and /convert."""

from decimal import Decimal
from fractions import Fraction
from functools import partial

from tests.simulator.actions.catalogue import action
from tests.simulator.model import conversions, trips
from tests.simulator.model.books import DECIMALS
from tests.simulator.moves import Says


@action(0.4)
def start_a_trip(books, random):
    # The name of the trip that is on would only change its currency.
    place = ["Kyoto", "Lisbon", "Oslo"][len(books.trip_changes) % 3]
    currency = random.choice(list(DECIMALS))
    text, rule = f"/trip {place} {currency}", partial(trips.start, currency=currency)
    return Says(random.choice(books.current_users), text, rule) if books.current[1:] else None


@action(0.3)
def end_the_trip(books, random):
    return Says(random.choice(books.current_users), "/trip end", trips.end)


@action(0.6)
def convert(books, random):
    rate = Decimal(random.randint(50_001, 79_999)).scaleb(-7)
    rule = partial(conversions.preview, cents_a_yen=100 * Fraction(rate))
    return Says(random.choice(books.users), f"/convert {conversions.FOREIGN} {rate}", rule)
