"""/add and /bill."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from tests.simulator.actions import splits
from tests.simulator.actions.catalogue import action
from tests.simulator.actions.typing import any_currency, any_period, figure, mention, money
from tests.simulator.model import bills, expenses, guard, trips
from tests.simulator.model.expenses import Terms
from tests.simulator.model.machines import OPEN
from tests.simulator.model.splits import Split
from tests.simulator.moves import Says

TITLES = ["lunch", "taxi", "tickets", "groceries"]


@dataclass(frozen=True)
class Message:
    id: int
    currency: str
    total: int
    title: str
    rest: str
    names_currency: bool

    def __str__(self):
        # In “3 tickets” the number may be a count, which belongs to the title.
        may_be_count = figure(self.currency, self.total).isdigit() and self.title.endswith("s")
        write = money if self.names_currency or may_be_count else figure
        return f"/add {write(self.currency, self.total)} {self.title}{self.rest}"


@action(2.5)
def add_for_everyone(books, random):
    return _add(books, random, lambda *_: ("", Split(is_for_everyone=True)))


@action(1)
def add_over_a_period(books, random):
    # The model takes back all that came before a question, and a draft keeps a trip's end.
    if trips.has_been_quiet(books):
        return None
    period = any_period(books, random)
    text = " from {} to {}".format(*period)
    return _add(books, random, lambda *_: (text, Split(period=period, is_for_everyone=True)))


@action(2)
def add_for_some(books, random):
    return _add(books, random, splits.equally)


@action(0.7)
def add_by_weights(books, random):
    return _add(books, random, splits.by_weights)


@action(0.7)
def add_by_percent(books, random):
    return _add(books, random, splits.by_percent)


@action(0.7)
def add_exact_amounts(books, random):
    return _add(books, random, splits.exactly)


@action(0.7)
def add_a_refund(books, random):
    return _add(books, random, splits.equally, sign=-1)


@action(2)
def even_out_a_debt_that_is_being_paid(books, random):
    unpaid = [each for each in books.settlements.values() if each.state in OPEN]
    if not unpaid:
        return None
    debt = random.choice(unpaid)
    total = guard.owed(books, debt.payer, debt.recipient, debt.currency)
    if total <= 0:
        return None
    rest = f" by {mention(books, debt.payer)} for {mention(books, debt.recipient)} x1"
    message = Message(random.getrandbits(32), debt.currency, total, "taxi", rest, True)
    split = Split({debt.recipient: 1})
    terms = Terms("taxi", books.now.date(), debt.currency, total, {debt.payer: None}, split)
    return _say(random.choice(books.current_users), message, terms)


@action(0.5)
def open_a_bill(books, random):
    if books.trip and trips.has_been_quiet(books):
        # The bot would ask if the trip is over, and the answer would decide the currency.
        return None
    who, currency = random.choice(books.users), trips.spending_currency(books)
    prices = {item: any_total(random) for item in [bills.BEERS, "wine"][: random.randint(1, 2)]}
    lines = prices | {"tip": random.randint(1, 300)}
    text = "\n".join(f"{name} {money(currency, price)}" for name, price in lines.items())
    terms = Terms("dinner", books.now.date(), currency, sum(lines.values()), {who: None}, Split())
    rule = partial(bills.open_bill, author=who, terms=terms, prices=prices)
    return Says(who, f"/bill dinner\n{text}", rule)


def any_total(random):
    return random.choice([random.randint(1, 20), random.randint(100, 9_000), 1_200])


def _add(books, random, splitter, sign=1):
    who, currency = random.choice(books.current_users), any_currency(random)
    total, title, day = sign * any_total(random), random.choice(TITLES), books.now.date()
    sharers, split = splitter(random, splits.some_people(books, random, who), currency, total)
    by, payers = _any_payers(books, random, who, currency, total)
    if not split.period and random.random() < 0.1:
        by, day = f" yesterday{by}", day - timedelta(days=1)
    # Asking who everyone is can end a trip, and so change what a bare amount means.
    is_bare = currency == trips.spending_currency(books) and not split.is_for_everyone
    message = Message(random.getrandbits(32), currency, total, title, by + sharers, not is_bare)
    return _say(who, message, Terms(title, day, currency, total, payers, split))


def _say(who, message, terms):
    rule = partial(expenses.add, author=who, terms=terms, message=message)
    return Says(who, str(message), rule, has_key=True, message_id=message.id)


def _any_payers(books, random, who, currency, total):
    first, *others = random.sample(list(books.members), len(books.members))
    if total > 1 and random.random() < 0.15:
        part = random.randint(1, total - 1)
        paid = {first: part, others[0]: total - part}
        parts = [f"{mention(books, n, who)}={figure(currency, each)}" for n, each in paid.items()]
        return f" by {' '.join(parts)}", paid
    if random.random() < 0.5:
        return f" by {mention(books, first, who)}", {first: None}
    return "", {who: None}
