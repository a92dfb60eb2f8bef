"""The questions that make each payment count once, and what each is asked about."""

from collections import Counter
from itertools import pairwise

from tests.simulator import wording
from tests.simulator.model import guard
from tests.simulator.model.machines import HOLD, between
from tests.simulator.model.outcomes import Outcome
from tests.simulator.model.questions import choose

_SAME_OR_NOT = {wording.SAME_PAYMENT: True, wording.ANOTHER_PAYMENT: False}


class Doubt(Outcome):
    MORE_OR_CORRECTION = "asked: one more payment, or a correction?"
    COUNTED = "asked: is it the payment already confirmed?"
    WAITING = "asked: is it the claim that is waiting?"
    DISPUTED = "asked: is it the disputed claim?"
    LAPSED = "asked: is it the expired claim?"
    COUNTED_ONCE = "a payment reported twice counted once"


def earlier_amount(books, waiting):
    """What stays of a waiting claim when its payer reports another amount."""
    choices = {wording.ONE_MORE: waiting.amount, wording.CORRECTION: 0}
    return choose(books, _about("more", [waiting]), Doubt.MORE_OR_CORRECTION, choices)


def which_claim(books, claims, amount):
    doubts = {"marked_paid": Doubt.WAITING, "disputed": Doubt.DISPUTED, "expired": Doubt.LAPSED}
    for claim in sorted(claims, key=lambda each: (each.amount != amount, -each.number)):
        if choose(books, _about("claim", [claim]), doubts[claim.state], _SAME_OR_NOT):
            return claim
    return None


def is_counted(books, candidates):
    if candidates and choose(books, _about("counted", candidates), Doubt.COUNTED, _SAME_OR_NOT):
        books.note(Doubt.COUNTED_ONCE)
        return True
    return False


def counted_lately(books, terms, amount, *, unless_claimed=False):
    alike = _alike(_counted_since(books, terms, books.now - HOLD), {amount})
    return [each for each in alike if not (unless_claimed and each.claimed_at)]


def counted_since_request(books, request, amount):
    return _alike(_counted_since(books, request.terms, request.requested_at), {amount})


def counted_since_claim(books, lapsed):
    since = _counted_since(books, lapsed.terms, lapsed.claimed_at)
    if lapsed.is_awaited and guard.payable(books, *lapsed.terms) == lapsed.amount:
        since = _alike(since, _claimed_amounts(lapsed))
    return since + counted_lately(books, lapsed.terms, lapsed.amount)


def _counted_since(books, terms, moment):
    return [each for each in between(books, *terms) if each.counts and each.changed_at > moment]


def _alike(counted, amounts):
    # A claim and what arrived on top of it are one payment, confirmed at one moment.
    together = Counter()
    for each in counted:
        together[each.changed_at] += each.amount
    return [
        each
        for each in counted
        if amounts & {each.amount, together[each.changed_at], *_claimed_amounts(each)}
    ]


def _claimed_amounts(settlement):
    claimed = [amount for _, state, amount, _ in settlement.trail if state == "marked_paid"]
    return {*claimed, *(after - before for before, after in pairwise(claimed))}


def _about(topic, settlements):
    """An answer counts only for the versions that were asked about."""
    return topic, frozenset((each.number, len(each.faces)) for each in settlements)
