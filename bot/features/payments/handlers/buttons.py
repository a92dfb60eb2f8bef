"""The buttons of a settlement's card. Each carries the version that it was drawn for."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.views import questions as view
from bot.language.values.amounts import read_money
from domain.payments.model.settlements import State
from domain.payments.service import expired_claims, steps
from domain.payments.service.steps import SeenVersion


async def mark_paid(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.MARKED_PAID)


async def one_more_payment(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await steps.add_payment(ctx.tx, ctx.actor, seen, attempt, clarify=clarifier(ctx))


async def confirm(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.CONFIRMED)


async def confirm_a_part(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    shown = await steps.claim_to_confirm(ctx.tx, ctx.actor, seen)
    if "part" not in ctx.incoming.answers:
        raise Prompt(view.how_much_arrived(ctx.words, shown), "part")
    context = replace(ctx.parse_context, currency=shown.amount.currency)
    arrived = read_money(ctx.incoming.answers["part"], context)
    async with guarded(ctx, State.CONFIRMED, arrived) as attempt:
        await steps.confirm_part(ctx.tx, ctx.actor, seen, attempt, clarify=clarifier(ctx))


async def add_note(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    if "note" not in ctx.incoming.answers:
        shown = await steps.dispute_to_explain(ctx.tx, ctx.actor, seen)
        raise Prompt(view.ask_for_note(ctx.words, ctx.names, shown), "note")
    await steps.add_note(ctx.tx, ctx.actor, seen, ctx.incoming.answers["note"])


async def dispute(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.DISPUTED)


async def cancel(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.CANCELLED)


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


async def _take_step(ctx: MemberContext, seen: SeenVersion, to: State) -> None:
    async with guarded(ctx, to) as attempt:
        await steps.take(ctx.tx, ctx.actor, seen, to, attempt, clarify=clarifier(ctx))
