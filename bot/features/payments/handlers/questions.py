"""Asking whether a payment is a known one, and what to do with one that does not fit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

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
from domain.payments.service.payments import Attempt


def clarifier(ctx: MemberContext) -> Clarify:
    def clarify(duplicate: PossibleDuplicate) -> Verdict:
        question = view.is_it_that_payment(ctx.words, ctx.group, duplicate)
        return Verdict(ctx.choose(_key_of(duplicate), *question))

    return clarify


def _key_of(duplicate: PossibleDuplicate) -> str:
    """It includes the versions, so that an answer counts only for what was shown."""
    match duplicate:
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


def answered_attempt(ctx: MemberContext) -> Attempt | None:
    if "over" not in ctx.incoming.answers:
        return None
    code, minor, way = ctx.incoming.answers["over"].split()
    return Attempt(ctx.tx.money(int(minor), code), way == view.ANYWAY)


@asynccontextmanager
async def guarded(
    ctx: MemberContext, to: State, amount: Money | None = None
) -> AsyncIterator[Attempt]:
    """Yields the attempt as last answered. If the guard refuses it, asks what to do instead."""
    try:
        yield answered_attempt(ctx) or Attempt(amount)
    except OverGuard as refusal:
        text, choices = view.over_guard_choices(ctx.words, ctx.names, refusal, to)
        if not choices:
            raise
        # Raising the question would roll back the failed transfer and the key's outcome.
        await questions.ask(ctx, Question("over", text, choices))
        ctx.toast, ctx.pop_up = text, True
