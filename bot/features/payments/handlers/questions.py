"""Asking whether a payment is a known one, and what to do with one that does not fit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.chat import questions
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Question
from bot.features.payments.views import questions as view
from domain.core.model.money import Money
from domain.payments.model.matching import (
    AlreadyCounted,
    Clarify,
    KnownClaim,
    MoreOrCorrection,
    PossibleDuplicate,
    Verdict,
)
from domain.payments.model.refusals import OverGuard
from domain.payments.model.settlements import State
from domain.payments.service.payments import Payment


def clarifier(ctx: MemberContext) -> Clarify:
    def clarify(doubt: PossibleDuplicate) -> Verdict:
        question = view.is_it_that_payment(ctx.words, ctx.group, doubt)
        return Verdict(ctx.choose(_key_of(doubt), *question))

    return clarify


def _key_of(doubt: PossibleDuplicate) -> str:
    """With the versions, so that an answer counts only for what was shown."""
    match doubt:
        case AlreadyCounted(payments=payments):
            shown = (
                f"{each.settlement_id}:{each.version}"
                if each.settlement_id
                else f"#{each.entry_id}"
                for each in payments
            )
            return "counted:" + ",".join(shown)
        case KnownClaim(claim):
            return f"claim:{claim.id}:{claim.version}"
        case MoreOrCorrection(claim):
            return f"more:{claim.id}:{claim.version}"


@dataclass(frozen=True, slots=True)
class Attempt:
    """What is put to the guard. With no amount, a settlement keeps its own."""

    amount: Money | None
    excess_agreed: bool = False

    def applied_to(self, payment: Payment) -> Payment:
        amount = self.amount or payment.amount
        return replace(payment, amount=amount, excess_agreed=self.excess_agreed)


def answered_attempt(ctx: MemberContext) -> Attempt | None:
    if "over" not in ctx.incoming.answers:
        return None
    code, minor, way = ctx.incoming.answers["over"].split()
    return Attempt(ctx.tx.money(int(minor), code), way == view.ANYWAY)


@asynccontextmanager
async def guarded(
    ctx: MemberContext, to: State, amount: Money | None = None
) -> AsyncIterator[Attempt]:
    """Yields the attempt as last answered. If the guard refuses it, offers the ways on."""
    attempt = answered_attempt(ctx) or Attempt(amount)
    try:
        yield attempt
    except OverGuard as refusal:
        # What the guard refused may be this claim together with an earlier one.
        tried = attempt.amount or refusal.amount
        fits = refusal.fits - (refusal.amount - tried)
        text, choices = view.past_the_guard(ctx.words, ctx.names, refusal, tried, fits, to)
        if not choices:
            raise
        # Asked here, not raised: the failed transfer and the key's outcome must be kept.
        await questions.ask(ctx, Question("over", text, choices))
        ctx.toast, ctx.pop_up = text, True
