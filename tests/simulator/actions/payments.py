"""/paid, /received, /request, /forgive, /overpay and /autoconfirm."""

from functools import partial
from itertools import permutations

from tests.simulator.actions.catalogue import action
from tests.simulator.actions.typing import any_currency, mention, money
from tests.simulator.model import guard, payments, write_offs
from tests.simulator.model.machines import OPEN, between
from tests.simulator.moves import Says


@action(9)
def paid(books, random):
    return _report(books, random, payments.paid)


@action(5)
def received(books, random):
    return _report(books, random, payments.received)


@action(8)
def request(books, random):
    return _report(books, random, payments.request)


@action(5)
def pay_past_a_request(books, random):
    """A claim between one of its parties and a third puts the requested debt on hold."""
    asked = [each for each in books.settlements.values() if each.state in ("requested", "disputed")]
    if not asked:
        return None
    payer, recipient, currency = random.choice(asked).terms
    pairs = [(a, b) for a in books.users for b in books.members if (a == payer) != (b == recipient)]
    if not (pairs := [pair for pair in pairs if guard.payable(books, *pair, currency) > 0]):
        return None
    terms = *random.choice(pairs), currency
    return _say(books, payments.paid, terms, guard.payable(books, *terms))


@action(1.2)
def forgive(books, random):
    return _report(books, random, write_offs.forgive)


@action(0.6)
def autoconfirm(books, random):
    who, is_on = random.choice(books.users), random.random() < 0.4
    text = f"/autoconfirm {'on' if is_on else 'off'}"
    return Says(who, text, lambda books: books.change_member(who, confirms_automatically=is_on))


@action(1)
def overpay(books, random):
    who, currency = random.choice(books.users), any_currency(random)
    amount, other = random.choice([0, 0, 50, 500]), random.choice(books.current)
    whom, names = random.choice([("all", books.current), (mention(books, other, who), [other])])
    rule = partial(guard.set_limit, who=who, names=names, currency=currency, amount=amount)
    return Says(who, f"/overpay {money(currency, amount)} {whom}", rule)


def any_terms(books, random):
    """A payer, a recipient and a currency: mostly with a debt or a past between them."""
    settlements = list(books.settlements.values())
    unfinished = [each for each in settlements if each.state in OPEN or each.is_awaited]
    if settlements and random.random() < 0.55:
        known = random.choice(settlements[-3:] + unfinished * 2)
        sides = books.wallet(known.payer), books.wallet(known.recipient)
        return *map(random.choice, sides), known.currency
    currency, pairs = any_currency(random), list(permutations(books.members, 2))
    owing = [pair for pair in pairs if guard.owed(books, *pair, currency) > 0]
    return *random.choice(owing if owing and random.random() < 0.9 else pairs), currency


def any_amount(books, random, terms):
    """Mostly at an edge: of the guard, or of an amount that these two have seen before."""
    room = max(guard.room(books, *terms), 1)
    amounts = [room, room + 1, random.randint(1, room), random.randint(1, room), room // 3]
    for known in between(books, *terms)[:2]:
        amounts += [known.amount, known.amount, known.amount - 1, known.amount + 1]
    return max(random.choice(amounts), 1)


def _report(books, random, rule):
    terms = any_terms(books, random)
    return _say(books, rule, terms, any_amount(books, random, terms))


def _say(books, rule, terms, amount):
    payer, recipient, currency = terms
    who, other = (payer, recipient) if rule is payments.paid else (recipient, payer)
    if who not in books.users:
        return None
    return Says(
        who,
        f"/{rule.__name__} {mention(books, other)} {money(currency, amount)}",
        partial(rule, payer=payer, recipient=recipient, currency=currency, amount=amount),
        has_key=True,
    )
