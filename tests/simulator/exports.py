"""Holding /export json against the model."""

from collections import Counter

from tests.simulator.checks import agree, nonzero
from tests.simulator.model import guard, plans
from tests.simulator.model.books import DECIMALS
from tests.simulator.tables import names_by_id


def check_export(books, export):
    """Returns the plan's lines."""
    names = names_by_id(export["members"])
    balances = Counter()
    for each in export["balances"]:
        balances[names[each["member"]], each["currency"]] += each["amount_minor"]
    agree("exported balances", model=nonzero(books.nets), bot=nonzero(balances))

    expenses = [
        (e.number, e.terms.title, str(e.terms.day), e.terms.currency, e.terms.total, e.is_void)
        for e in books.expenses.values()
    ]
    columns = ["number", "title", "date", "currency", "amount_minor", "void"]
    exported = [tuple(each[column] for column in columns) for each in export["expenses"]]
    agree("exported expenses", model=expenses, bot=sorted(exported))

    settlements = [
        (each.payer, each.recipient, each.currency, each.amount, each.state, each.is_reversed)
        for each in books.settlements.values()
    ]
    exported = [(*_line(names, s), s["state"], s["reversed"]) for s in export["settlements"]]
    agree("exported settlements", model=sorted(settlements), bot=sorted(exported))

    lines = [_line(names, each) for each in export["plan"]]
    _check_plan(books, lines)
    return lines


def _line(names, row):
    return names[row["payer"]], names[row["recipient"]], row["currency"], row["amount_minor"]


def _check_plan(books, lines):
    if books.plan is not None:
        agree(
            "the plan, which had no reason to change", model=sorted(books.plan), bot=sorted(lines)
        )

    payable = Counter()
    for payer, recipient, currency, amount in lines:
        assert amount > 0, f"The plan has an empty line: {lines}"
        payable.update({(payer, currency, 0): amount, (recipient, currency, 1): amount})
    for (name, currency, side), amount in payable.items():
        most = guard.own_rooms(books, name, currency, guard.said_to_be_paid(books, currency))[side]
        assert amount <= most, f"{name}'s part of the plan is not theirs to settle: {lines}"

    # Money on hold beyond a debt cannot be passed on before it is confirmed.
    if not any(_holds_overshoot(books, currency) for currency in DECIMALS):
        assert plans.clears_the_nets(books, lines), f"The plan leaves something owed: {lines}"


def _holds_overshoot(books, currency):
    claims = guard.said_to_be_paid(books, currency)
    return any(
        guard.own_rooms(books, name, currency, claims)[side] < 0
        for claim in claims
        for side, name in enumerate([claim.payer, claim.recipient])
    )
