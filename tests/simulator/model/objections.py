"""Not me: at once on a fresh expense, and otherwise when a payer agrees."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from tests.simulator import wording
from tests.simulator.model.corrections import Correction, revise
from tests.simulator.model.offers import Button, offer
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.roles import Role, answers_for

FRESH_FOR = timedelta(hours=24)
FRESH_IF_PRIVATE_FOR = timedelta(days=7)


class Objection(Outcome):
    AT_ONCE = "Not me took someone out at once"
    AFTER_A_DAY = "Not me needed the payer after a day"
    AFTER_A_PAYMENT = "Not me needed the payer after a payment"
    AGREED = "the payer agreed to Not me"
    DECLINED = "the payer declined Not me"
    IMPOSSIBLE = "refused: no share to be taken out of"


def not_me(books, who, number):
    expense = books.expenses[number]
    terms = _without(expense, who)
    obstacle = None if who in terms.payers else _obstacle(books, expense)
    if obstacle is None:
        revise(books, who, expense, terms)
        books.told += [expense.author] if expense.author != who else []
        books.note(Objection.AT_ONCE)
        return
    version = len(expense.faces)
    if books.objections.get((number, who), (None,))[0] == version:
        raise Refused(Button.USED_UP)
    was_waiting = who in _objectors(books, expense)
    books.objections[number, who] = version, "waiting"
    books.note(obstacle)
    if was_waiting:
        # The question names them already, so it may stay as it is.
        return
    objectors = _objectors(books, expense)
    # A later objection joins the question about the first, which has called the payers.
    books.told += [] if objectors[1:] else terms.payers
    answer = partial(_answer, number=number, objectors=objectors)
    rules = {
        wording.AGREE: partial(answer, agrees=True),
        wording.KEEP_THEM_IN: partial(answer, agrees=False),
    }
    offer(books, "objection", rules)


def _objectors(books, expense):
    return [
        name
        for name in sorted(expense.terms.split.weights)
        if books.objections.get((expense.number, name), (None, None))[1] == "waiting"
    ]


def _answer(books, who, number, objectors, agrees):
    expense = books.expenses[number]
    payers = expense.terms.payers
    if objectors[1:] and (expense.is_void or objectors != _objectors(books, expense)):
        raise Refused(Button.USED_UP)
    for objector in objectors:
        if not any(answers_for(books, who, payer, objector, confirming=agrees) for payer in payers):
            raise Refused(Role.WRONG_PERSON)
        version, state = books.objections[number, objector]
        if state != "waiting":
            raise Refused(Button.USED_UP)
        books.objections[number, objector] = version, "answered"
    if agrees:
        without = expense
        for objector in objectors:
            without = replace(without, terms=_without(without, objector))
        revise(books, who, expense, without.terms)
    else:
        books.told += objectors
    books.note(Objection.AGREED if agrees else Objection.DECLINED)


def _obstacle(books, expense):
    if expense.is_private and books.now <= expense.recorded_at + FRESH_IF_PRIVATE_FOR:
        return None
    if books.now > expense.recorded_at + FRESH_FOR:
        return Objection.AFTER_A_DAY
    claims = [each.changed_at for each in books.settlements.values() if each.state == "marked_paid"]
    if any(moment and moment > expense.recorded_at for moment in [*claims, books.last_payment_at]):
        return Objection.AFTER_A_PAYMENT
    return None


def _without(expense, name):
    split = expense.terms.split
    others = {other: weight for other, weight in split.weights.items() if other != name}
    if expense.is_void:
        raise Refused(Correction.IS_VOID)
    if name not in split.weights or not any(others.values()):
        raise Refused(Objection.IMPOSSIBLE)
    return replace(expense.terms, split=replace(split, weights=others))
