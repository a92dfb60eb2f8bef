"""The questions that make each payment count once, and what each is asked about."""

from collections import Counter
from itertools import combinations_with_replacement, pairwise

from tests.simulator import wording
from tests.simulator.model import guard, wallets
from tests.simulator.model.machines import HOLD, OPEN
from tests.simulator.model.outcomes import Outcome
from tests.simulator.model.questions import choose

_SAME_OR_NOT = {wording.SAME_PAYMENT: True, wording.ANOTHER_PAYMENT: False}


class Doubt(Outcome):
    MORE_OR_CORRECTION = "asked: one more payment, or a correction?"
    COUNTED = "asked: is it the payment already confirmed?"
    PARTLY_COUNTED = "asked: does the sum include what is confirmed?"
    WAITING = "asked: is it the claim that is waiting?"
    DISPUTED = "asked: is it the disputed claim?"
    LAPSED = "asked: is it the expired claim?"
    COUNTED_ONCE = "a payment reported twice counted once"


def is_one_more(books, claim):
    """Or a correction, when the payer's wallet reports another amount."""
    choices = {wording.ONE_MORE: True, wording.CORRECTION: False}
    return choose(books, _about("more", [claim]), Doubt.MORE_OR_CORRECTION, choices)


def which_holds(books, claims, amount):
    return first_meant(books, [c for c in claims if amount in _claimed_amounts(books, c)])


def which_claim(books, claims, amount):
    def likelihood(claim):
        may_hold_it = claim.state in OPEN and amount in _claimed_amounts(books, claim)
        return may_hold_it, claim.amount == amount, claim.number

    return first_meant(books, sorted(claims, key=likelihood, reverse=True))


def first_meant(books, claims):
    doubts = {"marked_paid": Doubt.WAITING, "disputed": Doubt.DISPUTED, "expired": Doubt.LAPSED}
    for claim in claims:
        if choose(books, _about("claim", [claim]), doubts[claim.state], _SAME_OR_NOT):
            return claim
    return None


def is_counted(books, candidates, amount):
    """The likeliest of them, if the payment is said to be among them."""
    if candidates and choose(books, _about("counted", candidates), Doubt.COUNTED, _SAME_OR_NOT):
        books.note(Doubt.COUNTED_ONCE)
        return max(candidates, key=lambda each: (each.amount == amount, each.changed_at))
    return None


def counted_lately(books, terms, amount, *, unless_claimed=False):
    if not unless_claimed:
        return alike_since(books, terms, books.now - HOLD, amount)
    alike = _alike(books, _counted_since(books, terms, books.now - HOLD), {amount})
    return [each for each in alike if not _claimed_amounts(books, each)]


def alike_since(books, terms, moment, amount):
    counted = _counted_since(books, terms, moment)
    return _alike(books, counted, {amount}) or _in_a_row(counted, amount)


def uncounted_part(books, terms, claims, amount):
    """The report may be one claim or all, together with payments that count."""
    choices = {wording.INCLUDED: True, wording.ON_TOP: False}
    rests = {*(each.amount for each in claims), sum(each.amount for each in claims)}
    for rest in sorted((each for each in rests if 0 < each < amount), reverse=True):
        counted = _counted_since(books, terms, min(each.claimed_at for each in claims) - HOLD)
        part = _in_a_row(counted, amount - rest)
        if part and choose(books, _about(f"part {amount}", part), Doubt.PARTLY_COUNTED, choices):
            return rest
    return amount


def _in_a_row(counted, amount):
    """All that was confirmed in the latest stretch of time that comes to the amount."""
    moments = sorted({each.changed_at for each in counted}, reverse=True)
    for last, first in combinations_with_replacement(moments, 2):
        stretch = [each for each in counted if first <= each.changed_at <= last]
        if sum(each.amount for each in stretch) == amount:
            return stretch
    return []


def counted_since_claim(books, lapsed):
    since = _counted_since(books, lapsed.terms, lapsed.claimed_at)
    if lapsed.is_awaited and guard.payable(books, *lapsed.terms) == lapsed.amount:
        since = _alike(books, since, _claimed_amounts(books, lapsed))
    return since + counted_lately(books, lapsed.terms, lapsed.amount)


def _counted_since(books, terms, moment):
    payer, recipient, currency = terms
    return [
        each
        for each in reversed(books.settlements.values())
        if each.counts and each.currency == currency and each.changed_at > moment
        if wallets.was_with(books, each.payer, payer, recipient, each.changed_at)
        if wallets.was_with(books, each.recipient, recipient, payer, each.changed_at)
    ]


def _alike(books, counted, amounts):
    # A claim and what arrived on top of it are one payment, confirmed at one moment.
    together = Counter()
    for each in counted:
        together[each.changed_at] += each.amount
    return [
        each
        for each in counted
        if amounts & {each.amount, together[each.changed_at], *_claimed_amounts(books, each)}
    ]


def _claimed_amounts(books, settlement):
    claimed = [amount for _, state, amount, _ in settlement.trail if state == "marked_paid"]
    inherited = [
        _claimed_amounts(books, each)
        for each in books.settlements.values()
        if each.successor == settlement.number
    ]
    return set(claimed).union((after - before for before, after in pairwise(claimed)), *inherited)


def _about(topic, settlements):
    """An answer counts only for the versions that were asked about."""
    return topic, frozenset((each.number, len(each.faces)) for each in settlements)
