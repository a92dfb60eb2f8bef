"""/repeat, and the amounts of bills that vary."""

from datetime import timedelta
from functools import partial
from itertools import islice

from tests.simulator.actions import splits
from tests.simulator.actions.catalogue import action
from tests.simulator.actions.expenses import any_total
from tests.simulator.actions.typing import any_currency, money
from tests.simulator.model import recurrences, schedules
from tests.simulator.model.expenses import Terms
from tests.simulator.moves import Happens, Says


@action(0.8)
def repeat(books, random):
    """One at a time, since two that come due together may be numbered in either order."""
    if schedules.is_running(books):
        return None
    who, currency = random.choice(books.current_users), any_currency(random)
    total, (when, days) = any_total(random), _any_days(books, random)
    sharers, split = splits.equally(random, splits.some_people(books, random, who), currency, total)
    # A title of its own, or the bot would ask about the days that an earlier one added.
    number = books.schedule.number if books.schedule else 0
    title = "rent" + "".join("bcdfghjklm"[int(digit)] for digit in str(number))
    amount = money(currency, total)
    if random.random() < 0.4:
        currency, total, amount = "EUR", 0, ""
    terms = Terms(title, days[0], currency, total, {who: None}, split)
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
    return Says(books.admin, f"/repeat stop {books.schedule.number}", schedules.stop)


def _any_days(books, random):
    """The words for when it repeats, and the days that they mean."""
    start = books.now.date() + timedelta(days=random.randint(-20, 3))
    months, times = random.choice([1, 1, 2, 3]), random.randint(2, 6)
    by_month = random.random() < 0.4
    if by_month and random.random() < 0.5:
        start = start.replace(day=1) - timedelta(days=1)
    others = [
        recurrences.every_days(start, random.choice([3, 7, 7, 10, 14])),
        recurrences.on_weekdays(start, sorted(random.sample(range(7), 2))),
        recurrences.on_last_days(start),
    ]
    words, days = recurrences.every_months(start, months) if by_month else random.choice(others)
    days = tuple(islice(days, times))
    ends = [f"until {days[-1]}", f"{times} times", *[f"for {months * times} months"] * by_month]
    return f"{words} from {start} {random.choice(ends)}", days
