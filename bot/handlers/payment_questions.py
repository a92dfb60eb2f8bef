"""Asking whether a payment is a known one, and what to do with one that does not fit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count

from bot.conversation import asking
from bot.conversation.interruptions import Question
from bot.conversation.turn import Turn
from bot.views import payment_questions as view
from domain.model.doubts import Clarify, Doubt, Verdict
from domain.model.money import Money
from domain.model.refusals.payments import OverGuard
from domain.model.settlements import Settlement, State
from domain.service.payments import Payment


def clarifier(turn: Turn) -> Clarify:
    def clarify(doubt: Doubt, known: Settlement) -> Verdict:
        # With the version, so that an answer counts only for what was shown.
        key = f"{doubt}:{known.id}:{known.version}"
        question = view.is_it_that_payment(turn.words, turn.group, doubt, known)
        return Verdict(turn.choose(key, *question))

    return clarify


@asynccontextmanager
async def guarded(turn: Turn, payment: Payment, to: State) -> AsyncIterator[Payment]:
    """Yields the payment as last answered. If the guard refuses it, offers the ways on."""
    for offer in count():
        # Each offer has a key of its own, so that a yes is to the amount that it showed.
        key = f"over:{offer}:{payment.amount.minor}"
        answer = turn.said.answers.get(key)
        if answer is None:
            break
        if answer == view.ANYWAY:
            payment = replace(payment, excess_agreed=True)
        else:
            payment = replace(payment, amount=Money(int(answer), payment.amount.currency))
    try:
        yield payment
    except OverGuard as refusal:
        fits = refusal.fits
        if to is State.MARKED_PAID:
            # What the guard refused may be this claim together with an earlier one.
            fits -= refusal.amount - payment.amount
        text, choices = view.past_the_guard(turn.words, turn.names, refusal, fits, to)
        if not choices:
            raise
        # Asked here, not raised: the failed transfer and the key's outcome must be kept.
        await asking.ask(turn, Question(key, text, choices))
        turn.toast, turn.pop_up = text, True
