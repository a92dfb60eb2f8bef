"""Asking whether a payment is a known one, and what to do with one that does not fit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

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
    key = f"over:{payment.amount.minor}"
    answer = turn.said.answers.get(key)
    if answer == view.ANYWAY:
        payment = replace(payment, excess_agreed=True)
    elif answer:
        payment = replace(payment, amount=Money(int(answer), payment.amount.currency))
    try:
        yield payment
    except OverGuard as refusal:
        # What the guard refused may be this payment together with an earlier claim.
        fits = payment.amount - (refusal.amount - refusal.fits)
        text, choices = view.past_the_guard(turn.words, turn.names, refusal, fits, to)
        if not choices:
            raise
        # Asked here, not raised: the failed transfer and the key's outcome must be kept.
        await asking.ask(turn, Question(key, text, choices))
        turn.toast, turn.pop_up = text, True
