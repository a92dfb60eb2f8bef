"""/trip, /convert and /repeat."""

from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from functools import partial

from tests.simulator.actions import splits
from tests.simulator.actions.catalogue import action
from tests.simulator.actions.expenses import any_total
from tests.simulator.actions.typing import any_currency, money
from tests.simulator.model import conversions, schedules, trips
from tests.simulator.model.books import DECIMALS
from tests.simulator.model.expenses import Terms
from tests.simulator.moves import Happens, Says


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


@action(0.5)
def repeat(books, random):
    """One at a time, since two that come due together may be numbered in either order."""
    if schedules.is_running(books):
        return None
    who, currency = random.choice(books.current_users), any_currency(random)
    total, frequency = any_total(random), random.choice([schedules.weekly, schedules.monthly])
    first = books.now.date() + timedelta(days=random.randint(-20, 3))
    if frequency is schedules.monthly and random.random() < 0.5:
        first = first.replace(day=1) - timedelta(days=1)
    days = frequency(first, random.randint(2, 6))
    sharers, split = splits.equally(random, splits.some_people(books, random, who), currency, total)
    # A title of its own, or the bot would ask about the days that an earlier one added.
    number = books.schedule.number if books.schedule else 0
    title = "rent" + "".join("bcdfghjklm"[int(digit)] for digit in str(number))
    amount = money(currency, total)
    if random.random() < 0.4:
        currency, total, amount = "EUR", 0, ""
    terms = Terms(title, first, currency, total, {who: None}, split)
    when = f"{frequency.__name__} from {first} until {days[-1]}"
    text = f"/repeat {when} {amount} {title}{sharers}"
    return Says(who, text, partial(schedules.create, terms=terms, days=days), has_key=True)


@action(2)
def give_a_varying_amount(books, random):
    awaited = books.schedule and books.schedule.awaited
    if not awaited or any(
        n not in books.current for n in [*awaited.payers, *awaited.split.weights]
    ):
        return None
    [who], total = awaited.payers, any_total(random)
    text = money(awaited.currency, total)

    async def perform(stage):
        asks = [card for card in stage.chat.bot_messages if "Nothing this time" in card.buttons]
        await stage.people[who].says(text, reply_to=asks[-1], wait=False)

    rule = partial(schedules.give_amount, who=who, total=total)
    return Happens(f"{who} answers the varying bill with {text}", perform, rule, who)


@action(0.4)
def stop_repeating(books, random):
    if not schedules.is_running(books) or schedules.is_due(books):
        return None
    admin = next(name for name, member in books.members.items() if member.is_admin)
    return Says(admin, f"/repeat stop {books.schedule.number}", schedules.stop)
