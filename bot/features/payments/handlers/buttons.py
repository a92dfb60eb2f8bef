"""The buttons of a settlement's card. Each carries the version that it was drawn for."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.views import questions as view
from bot.language.values.amounts import read_money
from domain.core.model.actors import Role
from domain.core.model.money import Money
from domain.payments.model.refusals import MoreThanClaimed, NoSuchStep, StaleCard
from domain.payments.model.settlements import Settlement, State
from domain.payments.service import expired_claims, steps
from domain.payments.service.pair import find
from domain.payments.service.steps import SeenVersion


async def mark_paid(ctx: MemberContext, settlement_id: int, version: int) -> None:
    shown = await find(ctx.tx, settlement_id)
    if (shown.state, shown.version) == (State.MARKED_PAID, version):
        raise NoSuchStep
    await _take_step(ctx, SeenVersion(settlement_id, version), State.MARKED_PAID)


async def one_more_payment(ctx: MemberContext, settlement_id: int, version: int) -> None:
    shown = await find(ctx.tx, settlement_id)
    async with guarded(ctx, State.MARKED_PAID, shown.amount) as attempt:
        await steps.add_payment(
            ctx.tx,
            ctx.actor,
            SeenVersion(settlement_id, version),
            attempt.amount or shown.amount,
            clarifier(ctx),
            excess_agreed=attempt.excess_agreed,
        )


async def confirm(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.CONFIRMED)


async def confirm_a_part(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    shown = await _for_recipient(ctx, seen, State.MARKED_PAID, State.DISPUTED)
    if "part" not in ctx.incoming.answers:
        raise Prompt(view.how_much_arrived(ctx.words, shown), "part")
    context = replace(ctx.parse_context, currency=shown.amount.currency)
    arrived = read_money(ctx.incoming.answers["part"], context)
    if shown.amount < arrived:
        raise MoreThanClaimed(shown.amount)
    await _take_step(ctx, seen, State.CONFIRMED, arrived)


async def add_note(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen = SeenVersion(settlement_id, version)
    if "note" not in ctx.incoming.answers:
        shown = await _for_recipient(ctx, seen, State.DISPUTED)
        raise Prompt(view.ask_for_note(ctx.words, ctx.names, shown), "note")
    await steps.add_note(ctx.tx, ctx.me.id, seen, ctx.incoming.answers["note"])


async def dispute(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.DISPUTED)


async def cancel(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await _take_step(ctx, SeenVersion(settlement_id, version), State.CANCELLED)


async def undo(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await steps.undo(ctx.tx, ctx.actor, SeenVersion(settlement_id, version))


async def received_after_all(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen, clarify = SeenVersion(settlement_id, version), clarifier(ctx)
    async with guarded(ctx, State.CONFIRMED) as attempt:
        await expired_claims.receive(
            ctx.tx, ctx.actor, seen, clarify, attempt.amount, excess_agreed=attempt.excess_agreed
        )


async def it_never_came(ctx: MemberContext, settlement_id: int, version: int) -> None:
    await expired_claims.deny(ctx.tx, ctx.actor, SeenVersion(settlement_id, version))


async def ask_again(ctx: MemberContext, settlement_id: int, version: int) -> None:
    seen, clarify = SeenVersion(settlement_id, version), clarifier(ctx)
    async with guarded(ctx, State.MARKED_PAID) as attempt:
        await expired_claims.ask_again(
            ctx.tx, ctx.actor, seen, clarify, attempt.amount, excess_agreed=attempt.excess_agreed
        )


async def _for_recipient(ctx: MemberContext, seen: SeenVersion, *states: State) -> Settlement:
    """Only so that nobody is asked in vain. The step checks all this again, under its locks."""
    shown = await find(ctx.tx, seen.settlement_id)
    if shown.version != seen.version or shown.state not in states:
        raise StaleCard
    shown.require_role({Role.RECIPIENT}, ctx.me.id, ctx.tx.roster)
    return shown


async def _take_step(
    ctx: MemberContext, seen: SeenVersion, to: State, amount: Money | None = None
) -> None:
    async with guarded(ctx, to, amount) as attempt:
        await steps.take(
            ctx.tx,
            ctx.actor,
            seen,
            to,
            clarifier(ctx),
            attempt.amount,
            excess_agreed=attempt.excess_agreed,
        )
