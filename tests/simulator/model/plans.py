"""The plan. The bot may draw any that clears the nets, and must then keep to it."""

from collections import Counter
from functools import partial

from tests.simulator import wording
from tests.simulator.model import guard, payments
from tests.simulator.model.books import DECIMALS
from tests.simulator.model.offers import offer
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.roles import Role, acts_for

LINES_A_PAGE = 10


class Plan(Outcome):
    LINE_PAID = "a line of the plan was marked paid"
    LINE_GONE = "refused: that line is no longer in the plan"


def settle(books):
    lines = books.seen.plan if books.seen else _greedy(books)
    books.plan = lines if clears_the_nets(books, lines) else None
    rules = {}
    for line in lines[:LINES_A_PAGE]:
        payer, recipient, currency, _ = line
        payers = "/".join(map(books.shown, books.adults(payer)[:2] or [payer]))
        label = wording.plan_line(payers, books.shown(recipient), currency)
        rules[label] = partial(_pay, line=line)
    if rules:
        offer(books, "plan", rules)


def forget_if_outdated(books):
    if books.plan is not None and not clears_the_nets(books, books.plan):
        books.plan = None


def clears_the_nets(books, lines):
    for currency in DECIMALS:
        left = Counter(guard.wallets_after_holds(books, currency))
        for payer, recipient, _, amount in (line for line in lines if line[2] == currency):
            left.update({payer: amount, recipient: -amount})
        if any(left.values()):
            return False
    return True


def _pay(books, who, line):
    payer, recipient, _, _ = line
    if not acts_for(books, who, payer, recipient):
        raise Refused(Role.WRONG_PERSON)
    planned = books.holder(payer), books.holder(recipient), *line[2:]
    if planned not in books.plan:
        raise Refused(Plan.LINE_GONE)
    books.plan = [other for other in books.plan if other != planned]
    payments.paid(books, *line, tapper=who)
    books.note(Plan.LINE_PAID)


def _greedy(books):
    lines = []
    for currency in DECIMALS:
        left = guard.wallets_after_holds(books, currency)
        while any(left.values()):
            payer, recipient = min(left, key=left.get), max(left, key=left.get)
            amount = min(-left[payer], left[recipient])
            left[payer] += amount
            left[recipient] -= amount
            lines.append((payer, recipient, currency, amount))
    return lines
