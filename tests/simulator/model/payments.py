"""Reports of a payment, typed or tapped, and the questions that make each count once."""

from collections import Counter
from dataclasses import replace

from tests.simulator import wording
from tests.simulator.model import deadlines, guard, steps
from tests.simulator.model.machines import (
    HOLD,
    OPEN,
    RECIPIENT,
    Settlement,
    advance,
    redraw,
    role_of,
    store,
)
from tests.simulator.model.outcomes import Outcome, Refused
from tests.simulator.model.questions import choose


class Doubt(Outcome):
    MORE_OR_CORRECTION = "asked: one more payment, or a correction?"
    COUNTED = "asked: is it the payment already confirmed?"
    WAITING = "asked: is it the claim that is waiting?"
    DISPUTED = "asked: is it the disputed claim?"
    LAPSED = "asked: is it the expired claim?"


class Report(Outcome):
    SHOWN_AGAIN = "the same amount showed the card again"
    COUNTED_ONCE = "a payment reported twice counted once"
    RECEIVED_AFTER_ALL = "received after all"
    MORE_THAN_CLAIMED = "more arrived than was claimed"
    CLAIM_IN_THE_WAY = "refused: a request while a claim waits"
    STALE = "refused: a stale tap"
    OVERDUE = "refused: a tap on a hold that is overdue"


def paid(books, payer, recipient, currency, amount, tapper=None):
    """`tapper` is set for a line of the plan, which allows for the claims already confirmed."""
    amount = books.answers.get("amount", amount)
    known = deadlines.as_a_write_finds(books, payer, recipient, currency)
    settlement = _open(known) or _new(books, payer, recipient, currency, amount)
    if settlement.state != "marked_paid":
        if not _is_counted(books, known, amount, unless_claimed=bool(tapper)):
            steps.mark_paid(books, tapper or payer, settlement, amount)
    elif amount == settlement.amount:
        _show_again(books, settlement, wording.ONE_MORE)
    elif not _is_counted(books, known, amount):
        choices = {wording.ONE_MORE: settlement.amount, wording.CORRECTION: 0}
        earlier = choose(books, _about("more", settlement), Doubt.MORE_OR_CORRECTION, choices)
        steps.mark_paid(books, payer, settlement, earlier + amount, on_top_of=earlier)


def request(books, payer, recipient, currency, amount):
    amount = books.answers.get("amount", amount)
    known = deadlines.as_a_write_finds(books, payer, recipient, currency)
    settlement = _open(known) or _new(books, payer, recipient, currency, amount)
    if settlement.state == "marked_paid":
        raise Refused(Report.CLAIM_IN_THE_WAY)
    if settlement.state == "disputed" or (settlement.state, settlement.amount) == (
        "requested",
        amount,
    ):
        _show_again(books, settlement)
    else:
        guard.require_room(books, settlement, amount, reserves=False)
        books.told.append(payer)
        had_debt = guard.owed(books, payer, recipient, currency) > 0
        advance(books, recipient, settlement, "requested", amount=amount, had_debt=had_debt)


def received(books, payer, recipient, currency, amount):
    amount = books.answers.get("amount", amount)
    known = deadlines.as_a_write_finds(books, payer, recipient, currency)
    for claim in sorted(known, key=lambda each: each.amount != amount):
        if _is_a_claim(claim) and _is_that_claim(books, claim):
            _resolve(books, recipient, claim, amount)
            return
    if not _is_counted(books, known, amount):
        steps.confirm(books, recipient, _new(books, payer, recipient, currency, amount), amount)


def tap(books, who, number, version, label, part=None):
    settlement = deadlines.expire_overdue_hold(books, books.settlements[number])
    if version != len(settlement.faces):
        has_just_expired = settlement.is_lapsed and settlement.changed_at == books.now
        raise Refused(Report.OVERDUE if has_just_expired else Report.STALE)
    amount = books.answers.get("amount", part or settlement.amount)
    match label:
        case wording.I_PAID:
            steps.mark_paid(books, who, settlement, amount)
        case wording.ONE_MORE:
            earlier = settlement.amount
            steps.mark_paid(books, who, settlement, earlier + amount, on_top_of=earlier)
        case wording.CONFIRM | wording.PART_ARRIVED:
            steps.confirm(books, who, settlement, amount)
        case wording.DISPUTE:
            steps.dispute(books, who, settlement)
        case wording.CANCEL:
            steps.cancel(books, who, settlement)
        case wording.UNDO:
            steps.undo(books, who, settlement)
        case wording.RECEIVED_AFTER_ALL:
            _received_after_all(books, who, settlement, amount)


def _received_after_all(books, who, lapsed, amount):
    role_of(books, who, lapsed, [RECIPIENT], confirming=True)
    known = deadlines.as_a_write_finds(books, lapsed.payer, lapsed.recipient, lapsed.currency)
    newer = _open(known)
    if newer and _is_a_claim(newer) and _is_that_claim(books, newer):
        _resolve(books, who, newer, books.answers.get("amount", newer.amount))
        redraw(books, lapsed, is_lapsed=False, is_awaited=False)
    elif _is_counted(books, known, amount):
        redraw(books, lapsed, is_lapsed=False, is_awaited=False)
    else:
        _receive_lapsed(books, who, lapsed, amount)


def _resolve(books, who, claim, amount):
    if claim.is_lapsed:
        _receive_lapsed(books, who, claim, amount)
    elif claim.state == "marked_paid" and amount > claim.amount:
        # A hold captures no more than it holds, so the rest is a payment of its own.
        guard.require_room(books, claim, amount)
        rest = amount - claim.amount
        steps.confirm(
            books, who, _new(books, claim.payer, claim.recipient, claim.currency, rest), rest
        )
        steps.confirm(books, who, claim, claim.amount)
        books.note(Report.MORE_THAN_CLAIMED)
    else:
        steps.confirm(books, who, claim, amount)


def _receive_lapsed(books, who, lapsed, amount):
    redraw(books, lapsed, is_lapsed=False, is_awaited=False)
    fresh = _new(books, lapsed.payer, lapsed.recipient, lapsed.currency, amount)
    steps.confirm(books, who, fresh, amount)
    books.note(Report.RECEIVED_AFTER_ALL)


def _open(known):
    return next((each for each in known if each.state in OPEN), None)


def _new(books, *terms):
    return Settlement(len(books.settlements) + 1, *terms)


def _show_again(books, settlement, *more_buttons):
    face = (*settlement.buttons, *more_buttons)
    store(books, replace(settlement, faces=(*settlement.faces[:-1], face)))
    books.note(Report.SHOWN_AGAIN)


def _is_a_claim(settlement):
    return settlement.is_awaited or settlement.state in ("marked_paid", "disputed")


def _is_that_claim(books, claim):
    doubts = {"marked_paid": Doubt.WAITING, "disputed": Doubt.DISPUTED, "expired": Doubt.LAPSED}
    return _is_that(books, claim, doubts[claim.state])


def _is_counted(books, known, amount, *, unless_claimed=False):
    lately = [
        each
        for each in known
        if each.state == "confirmed" and not each.is_reversed and books.now < each.changed_at + HOLD
    ]
    # A claim and what arrived on top of it are one payment, confirmed at one moment.
    together = Counter()
    for each in lately:
        together[each.changed_at] += each.amount
    # They all look alike, so only the newest is asked about.
    twin = next(
        (each for each in lately if amount in (each.amount, together[each.changed_at])), None
    )
    if twin and not (unless_claimed and twin.claimed_at) and _is_that(books, twin, Doubt.COUNTED):
        books.note(Report.COUNTED_ONCE)
        return True
    return False


def _is_that(books, settlement, doubt):
    choices = {wording.SAME_PAYMENT: True, wording.ANOTHER_PAYMENT: False}
    return choose(books, _about("same", settlement), doubt, choices)


def _about(topic, settlement):
    """An answer counts only for the version that was asked about."""
    return topic, settlement.number, len(settlement.faces)
