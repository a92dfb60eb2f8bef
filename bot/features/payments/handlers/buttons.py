"""The buttons of a settlement's card, and the questions that any step may raise.

Each button carries the version that it was drawn for.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.chat import questions
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Question, Rejected
from bot.delivery.outbound.screen import Choice
from bot.features.expenses.handlers.card_replies import reads_as_correction
from bot.features.payments.views import notices
from bot.features.payments.views import questions as view
from bot.language.corrections.hints import read_hints
from bot.language.text.vocabulary import RequestWord
from bot.language.values.amounts import read_money
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Terms
from domain.payments.model.matching import (
    AlreadyCounted,
    Clarify,
    KnownClaim,
    MoreOrCorrection,
    PartlyCounted,
    PartnersClaim,
    PossibleDuplicate,
    Verdict,
)
from domain.payments.model.refusals import OverGuard
from domain.payments.model.settlements import Settlement, State
from domain.payments.service import expired_claims, steps
from domain.payments.service.debts import claims_like
from domain.payments.service.payments import Attempt
from domain.payments.service.steps import SeenVersion

_CLAIM = "loan or claim:"


async def take_step(to: State, ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    async with guarded(ctx, to) as attempt:
        await steps.take(ctx.tx, ctx.actor, seen, to, attempt, clarify=clarifier(ctx))


async def one_more_payment(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await steps.add_payment(ctx.tx, ctx.actor, seen, attempt, clarify=clarifier(ctx))


async def confirm_a_part(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    shown = await steps.claim_to_confirm(ctx.tx, ctx.actor, seen)
    if "part" not in ctx.incoming.answers:
        raise Prompt(view.how_much_arrived(ctx.words, shown), "part")
    context = replace(ctx.parse_context, currency=shown.amount.currency)
    arrived = read_money(ctx.incoming.answers["part"], context)
    await _confirm_part(ctx, seen, arrived)


async def _confirm_part(ctx: MemberContext, seen: SeenVersion, arrived: Money) -> None:
    async with guarded(ctx, State.CONFIRMED, arrived) as attempt:
        await steps.confirm_part(ctx.tx, ctx.actor, seen, attempt, clarify=clarifier(ctx))


async def add_note(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    if "note" not in ctx.incoming.answers:
        shown = await steps.dispute_to_explain(ctx.tx, ctx.actor, seen)
        raise Prompt(view.ask_for_note(ctx.words, ctx.names, shown), "note")
    await steps.add_note(ctx.tx, ctx.actor, seen, ctx.incoming.answers["note"])


async def undo(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await steps.undo(ctx.tx, ctx.actor, SeenVersion(settlement_id, version))


async def received_after_all(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    async with guarded(ctx, State.CONFIRMED) as attempt:
        await expired_claims.receive(ctx.tx, ctx.actor, seen, attempt, clarify=clarifier(ctx))


async def it_never_came(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await expired_claims.deny(ctx.tx, ctx.actor, SeenVersion(settlement_id, version))


async def ask_again(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await expired_claims.ask_again(ctx.tx, ctx.actor, seen, attempt, clarify=clarifier(ctx))


async def withdraw(ctx: MemberContext, settlement_id: int, _version: int) -> None:
    """An expired claim's amount cannot change, so its version does not matter."""
    await expired_claims.withdraw(ctx.tx, ctx.actor, settlement_id)


async def replace_claims(ctx: MemberContext, recorded: Sequence[Terms]) -> None:
    """A loan may be the money of a claim. Only one of the two may count."""
    tx, debts = ctx.tx, [terms for terms in recorded if terms.split.debt]
    claims = {f"{_CLAIM}{each.id}:{each.version}": each for each in await claims_like(tx, debts)}
    for key, answer in ctx.incoming.answers.items():
        # The claim may have been confirmed since the question.
        if key.startswith(_CLAIM) and answer == Verdict.SAME and key not in claims:
            raise Rejected(notices.claim_has_changed(ctx.words), is_final=True)
    for key, claim in claims.items():
        # The debt has locked its accounts, which come after the pair in the order of locks.
        tx.require_exclusive_lock()
        question = view.is_it_the_claimed_money(ctx.words, ctx.names, claim)
        if ctx.choose(key, *question) != Verdict.SAME:
            continue
        if not claim.may_be_withdrawn(tx.roster):
            outcome = notices.confirm_it_instead(ctx.words, ctx.names, claim, len(recorded))
            raise Rejected(outcome, is_final=True)
        if claim.collection_id:
            # A loan pays no line, so they would be asked for it again.
            raise Rejected(notices.nobody_can_answer(ctx.words, ctx.names, claim), is_final=True)
        # The debt takes the request's own key.
        actor = replace(ctx.actor, key=f"{ctx.actor.key} claim {claim.id}")
        await expired_claims.withdraw(tx, actor, claim.id)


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
        case PartlyCounted(amount, part):
            return f"part of {amount.minor} {_key_of(part)}"
        case KnownClaim(claim) | PartnersClaim(claim):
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
    ctx: MemberContext, to: State, amount: Money | None = None, *, offers: Sequence[Choice] = ()
) -> AsyncIterator[Attempt]:
    """Yields the attempt as last answered. If the guard refuses it, asks what to do instead."""
    try:
        yield answered_attempt(ctx) or Attempt(amount)
    except OverGuard as refusal:
        text, choices = view.over_guard_choices(ctx.words, ctx.names, refusal, to)
        if not (choices := [*offers, *choices]):
            raise
        # Raising the question would roll back the failed transfer and the key's outcome.
        await questions.ask(ctx, Question("over", text, choices))
        ctx.toast, ctx.pop_up = text, True


async def reply_to_payment(ctx: MemberContext, settlement_id: int) -> None:
    """Only a button moves a payment, since it is bound to the amount that its message shows."""
    settlement, typed = await steps.find(ctx.tx, settlement_id), ctx.incoming.typed
    is_waiting = (settlement.state, settlement.recipient_id) == (State.MARKED_PAID, ctx.me.id)
    # Names and money words are the usual talk about a payment.
    context = replace(ctx.parse_context, currency=settlement.amount.currency)
    figures = read_hints(typed, context, [settlement.amount]).figures
    if not ((is_waiting and ctx.says(RequestWord.ARRIVED)) or figures or reads_as_correction(ctx)):
        return
    seen = SeenVersion(settlement.id, settlement.version)
    try:
        await steps.claim_to_confirm(ctx.tx, ctx.actor, seen)
    except Refusal:
        raise Rejected(view.payment_needs_a_button(ctx.words)) from None
    if not (part := _part_of(settlement, figures)):
        raise Rejected(view.which_part(ctx.words, settlement))
    parts = [part]
    if ctx.says(RequestWord.MISSING, anywhere=True):
        parts = [*dict.fromkeys((settlement.amount - part, part))]
    question = view.ask_if_a_part(ctx.words, ctx.names, settlement, parts)
    minor = int(ctx.choose(f"part:{seen.version}", *question))
    await _confirm_part(ctx, seen, replace(part, minor=minor))


def _part_of(claim: Settlement, figures: Sequence[Money | None]) -> Money | None:
    part = figures[0] if len(figures) == 1 else None
    is_comparable = part is not None and part.currency == claim.amount.currency
    return part if part and is_comparable and 0 < part.minor < claim.amount.minor else None
