"""The steps of one settlement, and what each does to the money."""

from dataclasses import replace

from tests.simulator.model import deadlines, guard
from tests.simulator.model.books import DECIMALS
from tests.simulator.model.machines import (
    CANCEL_WINDOW,
    HOLD,
    PAYER,
    RECIPIENT,
    advance,
    amend,
    between,
    move_transfer,
    permit,
    redraw,
    role_of,
    start_transfer,
)
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.roles import acts_for, is_unanswerable


class Step(Outcome):
    TOO_LATE_TO_CANCEL = "refused: too late to cancel"
    TOO_LATE_TO_LOWER = "refused: too late to lower a claim"
    TOO_LATE_TO_UNDO = "refused: only the payer undoes a settled payment"
    AUTOMATIC = "confirmed automatically"
    CONTESTED = "not confirmed automatically, after an objection"
    PART_CAPTURED = "a part of a hold was captured"
    CAPTURED_PAST_THE_DEBT = "a hold captured after its debt had shrunk"


def mark_paid(books, who, settlement, amount, repeated, *, on_top_of=0, parties=None):
    """A request passes to the `parties` who really paid and were paid."""
    permit(books, who, settlement, "marked_paid")
    is_waiting = settlement.state == "marked_paid"
    if is_waiting and amount < settlement.amount and not _can_be_taken_back(books, settlement):
        raise Refused(Step.TOO_LATE_TO_LOWER)
    is_excess = guard.require_room(books, settlement, amount, on_top_of=on_top_of)
    if settlement.state == "requested" and parties:
        settlement = replace(settlement, payer=parties[0], recipient=parties[1])
    is_fresh = settlement.state in ("new", "requested") and not repeated
    if is_waiting:
        settlement = move_transfer(books, settlement, "failed")
    else:
        settlement = replace(settlement, claimed_at=books.now)
    recipient = settlement.recipient
    for lapsed in repeated:
        amend(books, lapsed, is_awaited=False, successor=settlement.number)
    books.told.append(recipient)
    settlement = start_transfer(books, settlement, amount)
    settlement = advance(books, who, settlement, "marked_paid", amount=amount, had_debt=True)
    if books.members[recipient].confirms_automatically and is_fresh and not is_excess:
        if _is_contested(books, settlement):
            books.note(Step.CONTESTED)
        else:
            confirm(books, recipient, replace(settlement, is_automatic=True), amount, HOLD)
            books.note(Step.AUTOMATIC)


def confirm(books, who, settlement, amount, settles_after=CANCEL_WINDOW):
    permit(books, who, settlement, "confirmed")
    payer, recipient, currency = settlement.payer, settlement.recipient, settlement.currency
    if settlement.state in ("marked_paid", "disputed") and amount < settlement.amount:
        settlement = _objected(books, settlement, settlement.amount - amount)
    if settlement.state != "marked_paid":
        guard.require_room(books, settlement, amount)
        settlement = start_transfer(books, settlement, amount)
    elif amount < settlement.amount:
        books.note(Step.PART_CAPTURED)
        books.told.append(payer)
    elif amount > guard.owed(books, payer, recipient, currency):
        books.note(Step.CAPTURED_PAST_THE_DEBT)
    books.post(currency, {payer: amount, recipient: -amount}, is_payment=True)
    settlement = move_transfer(books, settlement, "posted", due_at=books.now + settles_after)
    advance(books, who, settlement, "confirmed", amount=amount)


def dispute(books, who, settlement):
    books.told.append(settlement.payer)
    advance(books, who, move_transfer(books, _objected(books, settlement), "failed"), "disputed")


def cancel(books, who, settlement):
    permit(books, who, settlement, "cancelled")
    if settlement.state == "marked_paid":
        if not _can_be_taken_back(books, settlement):
            raise Refused(Step.TOO_LATE_TO_CANCEL)
        settlement = move_transfer(books, settlement, "failed")
        for lapsed in _replaced_by(books, settlement):
            if is_unanswerable(books, settlement):
                _withdraw(books, lapsed)
            else:
                amend(books, lapsed, is_awaited=True, successor=None)
    advance(books, who, settlement, "cancelled")


def _replaced_by(books, claim):
    return [each for each in between(books, *claim.terms) if each.successor == claim.number]


def _withdraw(books, lapsed):
    amend(books, lapsed, is_lapsed=False)
    for earlier in _replaced_by(books, lapsed):
        _withdraw(books, earlier)


def undo(books, who, settlement):
    settlement = deadlines.settle_if_due(books, settlement)
    role_of(books, who, settlement, [PAYER, RECIPIENT])
    if settlement.transfer.state == "settled" and not acts_for(
        books, who, settlement.payer, settlement.recipient
    ):
        raise Refused(Step.TOO_LATE_TO_UNDO)
    payer, recipient, amount = settlement.payer, settlement.recipient, settlement.amount
    books.post(settlement.currency, {payer: -amount, recipient: amount}, is_payment=True)
    if who not in books.wallet(payer):
        books.told.append(payer)
    redraw(books, move_transfer(books, settlement, "reversed"), undoing=(who, books.now))


def _objected(books, settlement, part=None):
    objection = part or settlement.amount, books.now
    return replace(settlement, objections=(*settlement.objections, objection))


def _is_contested(books, claim):
    """An objection stands until a payment is confirmed by hand: for its own amount, of that."""
    theirs = [each for code in DECIMALS for each in between(books, *claim.terms[:2], code)]
    money = claim.currency, claim.amount
    return any(
        not any(
            (objected.currency, amount) != money or (later.currency, later.amount) == money
            for later in theirs
            if later.counts and not later.is_automatic and later.changed_at > at
        )
        for objected in theirs
        for amount, at in _objections(books, objected)
    )


def _objections(books, settlement):
    """An undo is one, unless by the payer's wallet. So is a denial, until it is taken back."""
    who, undone_at = settlement.undoing or (settlement.payer, None)
    moments = [] if who in books.wallet(settlement.payer) else [undone_at]
    moments += [settlement.denied_at] if settlement.denied_at and settlement.is_lapsed else []
    return [*settlement.objections, *((settlement.amount, at) for at in moments)]


def _can_be_taken_back(books, settlement):
    return books.now < settlement.claimed_at + CANCEL_WINDOW or is_unanswerable(books, settlement)
