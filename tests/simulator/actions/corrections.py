"""/edit, /void, editing the message, and the buttons of an expense's card."""

from dataclasses import replace
from functools import partial

from tests.simulator import wording
from tests.simulator.actions import splits
from tests.simulator.actions.catalogue import action
from tests.simulator.actions.expenses import TITLES, any_total
from tests.simulator.actions.typing import mention, money, predates_a_merge
from tests.simulator.model import corrections, objections
from tests.simulator.moves import Edits, Says, Taps


@action(1.5)
def edit(books, random):
    if not (expense := _any_expense(books, random)):
        return None
    who, terms = _anyone_for(books, random, expense), expense.terms
    # A new title each time, so that no edit leaves the expense as it was.
    changes = {"title": _another_title(random, terms.title)}
    text = changes["title"]
    match random.choice(["title", "total", "payer", "sharers"]):
        case "total" if terms.total > 0:
            changes["total"] = any_total(random)
            text = f"{money(terms.currency, changes['total'])} {text}"
        case "payer":
            payer = random.choice(books.current)
            changes["payers"] = {payer: None}
            text += f" by {mention(books, payer, who)}"
        case "sharers":
            people = splits.some_people(books, random, who)
            sharers, changes["split"] = splits.equally(random, people, terms.currency, terms.total)
            text += sharers
    rule = partial(corrections.edit, who=who, number=expense.number, **changes)
    return Says(who, f"/edit {expense.number} {text}", rule, has_key=True)


@action(1)
def edit_the_message(books, random):
    expense = _any_expense(books, random)
    # A refused edit would leave a text that says one thing and books that say another.
    if not (expense and expense.message) or expense.is_void:
        return None
    if predates_a_merge(books, expense.recorded_at):
        return None
    message = replace(expense.message, title=_another_title(random, expense.message.title))
    is_simple = len(expense.terms.payers) == 1 and not expense.terms.split.fixed
    if is_simple and "=" not in message.rest and message.total > 0:
        message = replace(message, total=any_total(random))
    rule = partial(corrections.edit_message, number=expense.number, message=message)
    return Edits(expense.author, message.id, str(message), rule)


@action(0.7)
def put_a_booking_on_the_trip(books, random):
    if not (books.trip and books.trip.earlier):
        return None
    who, number = random.choice(books.current_users), random.choice(books.trip.earlier)
    rule = partial(corrections.put_on_trip, who=who, number=number)
    return Says(who, f"/trip add #{number}", rule, has_key=True)


@action(0.7)
def void(books, random):
    if not (expense := _any_expense(books, random)):
        return None
    who = _anyone_for(books, random, expense)
    rule = partial(corrections.void, who=who, number=expense.number)
    return Says(who, f"/void {expense.number}", rule, has_key=True)


@action(4)
def tap_an_expense(books, random):
    if not (expense := _any_expense(books, random)):
        return None
    version = max(len(expense.faces) - random.choice([0, 0, 0, 1]), 1)
    if not (labels := expense.faces[version - 1]):
        return None
    label = random.choice([*labels, labels[-1]])
    if label == wording.NOT_ME:
        who = random.choice(books.users)
        rule = partial(objections.not_me, who=who, number=expense.number)
    else:
        who = _anyone_for(books, random, expense)
        rule = partial(
            corrections.tap, who=who, number=expense.number, version=version, label=label
        )
    return Taps(who, "expense", expense.number, version, label, rule)


def _any_expense(books, random):
    expenses = list(books.expenses.values())
    return random.choice(expenses + expenses[-2:] * 3) if expenses else None


def _anyone_for(books, random, expense):
    return random.choice([*books.users, *([expense.author] * 2 if expense.author else [])])


def _another_title(random, title):
    return random.choice([other for other in TITLES if other != title])
