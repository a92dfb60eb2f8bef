"""Forgiving a debt. Overpay limits make no room for it."""

from dataclasses import replace
from functools import partial

from tests.simulator import wording
from tests.simulator.model import deadlines, guard, payments
from tests.simulator.model.machines import CANCEL_WINDOW, amend, between, store
from tests.simulator.model.offers import next_token, offer, use_up
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.roles import Role, acts_for


class WriteOff(Outcome):
    MADE = "a debt was forgiven"
    UNDONE = "forgiving was undone"
    MORE_THAN_OWED = "refused: more than can be forgiven"


def forgive(books, payer, recipient, currency, amount):
    guard.require_two_wallets(books, payer, recipient)
    deadlines.as_a_write_finds(books, payer, recipient, currency)
    if amount > guard.payable(books, payer, recipient, currency):
        raise Refused(WriteOff.MORE_THAN_OWED)
    books.post(currency, {payer: amount, recipient: -amount})
    payments.reduce_request(books, recipient, (payer, recipient, currency), amount)
    for each in between(books, payer, recipient, currency):
        if (each.state, each.amount) == ("disputed", amount):
            store(books, replace(each, remind_at=None))
    if guard.owed(books, payer, recipient, currency) <= 0:
        for lapsed in between(books, payer, recipient, currency):
            if lapsed.is_awaited:
                amend(books, lapsed, is_awaited=False, forgiven_at=books.now)
    terms = payer, recipient, currency, amount
    undo = partial(_undo, token=next_token(books), terms=terms, made_at=books.now)
    offer(books, "write-off", {wording.UNDO: undo})
    books.note(WriteOff.MADE)


def _undo(books, who, token, terms, made_at):
    payer, recipient, currency, amount = terms
    use_up(books, token)
    if who in books.wallet(recipient):
        may_undo = books.now < made_at + CANCEL_WINDOW
    else:
        may_undo = acts_for(books, who, payer, recipient)
    if not may_undo:
        raise Refused(Role.WRONG_PERSON)
    deadlines.as_a_write_finds(books, payer, recipient, currency)
    books.post(currency, {payer: -amount, recipient: amount})
    for lapsed in between(books, payer, recipient, currency):
        if lapsed.is_lapsed and lapsed.forgiven_at and lapsed.forgiven_at >= made_at:
            amend(books, lapsed, is_awaited=True, forgiven_at=None)
    books.told += [payer] if who != payer else []
    books.note(WriteOff.UNDONE)
