"""The buttons of a settlement's card. Each carries the version that it was drawn for."""

from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import Prompt
from bot.chat.routes import routes
from bot.features.payments.handlers.questions import clarifier, guarded
from bot.features.payments.views import questions as view
from bot.language.values.amounts import read_money
from domain.core.model.money import Money
from domain.core.model.roles import Role
from domain.payments.model.refusals import MoreThanClaimed, NoSuchStep, StaleCard
from domain.payments.model.settlements import Settlement, State
from domain.payments.service import disputes, expired_claims, steps
from domain.payments.service.pair import find
from domain.payments.service.steps import Seen


@routes.tap("pay", anywhere=True)
async def mark_paid(turn: Turn, settlement_id: int, version: int) -> None:
    shown = await find(turn.work, settlement_id)
    if (shown.state, shown.version) == (State.MARKED_PAID, version):
        raise NoSuchStep
    await _take_step(turn, Seen(settlement_id, version), State.MARKED_PAID)


@routes.tap("one_more", anywhere=True)
async def one_more_payment(turn: Turn, settlement_id: int, version: int) -> None:
    shown = await find(turn.work, settlement_id)
    async with guarded(turn, State.MARKED_PAID, shown.amount) as attempt:
        await steps.add_payment(
            turn.work,
            turn.act,
            Seen(settlement_id, version),
            attempt.amount or shown.amount,
            clarifier(turn),
            excess_agreed=attempt.excess_agreed,
        )


@routes.tap("confirm", anywhere=True)
async def confirm(turn: Turn, settlement_id: int, version: int) -> None:
    await _take_step(turn, Seen(settlement_id, version), State.CONFIRMED)


@routes.tap("part", anywhere=True)
async def confirm_a_part(turn: Turn, settlement_id: int, version: int) -> None:
    seen = Seen(settlement_id, version)
    shown = await _for_recipient(turn, seen, State.MARKED_PAID, State.DISPUTED)
    if "part" not in turn.said.answers:
        raise Prompt(view.how_much_arrived(turn.words, shown), "part")
    context = replace(turn.context, currency=shown.amount.currency)
    arrived = read_money(turn.said.answers["part"], context)
    if shown.amount < arrived:
        raise MoreThanClaimed(shown.amount)
    await _take_step(turn, seen, State.CONFIRMED, arrived)


@routes.tap("note", anywhere=True)
async def add_note(turn: Turn, settlement_id: int, version: int) -> None:
    seen = Seen(settlement_id, version)
    if "note" not in turn.said.answers:
        shown = await _for_recipient(turn, seen, State.DISPUTED)
        raise Prompt(view.ask_for_note(turn.words, turn.names, shown), "note")
    await disputes.add_note(turn.work, turn.me.id, seen, turn.said.answers["note"])


@routes.tap("dispute", anywhere=True)
async def dispute(turn: Turn, settlement_id: int, version: int) -> None:
    await _take_step(turn, Seen(settlement_id, version), State.DISPUTED)


@routes.tap("cancel", anywhere=True)
async def cancel(turn: Turn, settlement_id: int, version: int) -> None:
    await _take_step(turn, Seen(settlement_id, version), State.CANCELLED)


@routes.tap("undo", anywhere=True)
async def undo(turn: Turn, settlement_id: int, version: int) -> None:
    await steps.undo(turn.work, turn.act, Seen(settlement_id, version))


@routes.tap("late", anywhere=True)
async def received_after_all(turn: Turn, settlement_id: int, version: int) -> None:
    seen, clarify = Seen(settlement_id, version), clarifier(turn)
    async with guarded(turn, State.CONFIRMED) as attempt:
        await expired_claims.receive(
            turn.work, turn.act, seen, clarify, attempt.amount, excess_agreed=attempt.excess_agreed
        )


@routes.tap("never_came", anywhere=True)
async def it_never_came(turn: Turn, settlement_id: int, version: int) -> None:
    await expired_claims.deny(turn.work, turn.act, Seen(settlement_id, version))


@routes.tap("claim_again", anywhere=True)
async def ask_again(turn: Turn, settlement_id: int, version: int) -> None:
    seen, clarify = Seen(settlement_id, version), clarifier(turn)
    async with guarded(turn, State.MARKED_PAID) as attempt:
        await expired_claims.ask_again(
            turn.work, turn.act, seen, clarify, attempt.amount, excess_agreed=attempt.excess_agreed
        )


async def _for_recipient(turn: Turn, seen: Seen, *states: State) -> Settlement:
    """Only so that nobody is asked in vain. The step checks all this again, under its locks."""
    shown = await find(turn.work, seen.settlement_id)
    if shown.version != seen.version or shown.state not in states:
        raise StaleCard
    shown.require_role({Role.RECIPIENT}, turn.me.id, turn.work.roster)
    return shown


async def _take_step(turn: Turn, seen: Seen, to: State, amount: Money | None = None) -> None:
    async with guarded(turn, to, amount) as attempt:
        await steps.take(
            turn.work,
            turn.act,
            seen,
            to,
            clarifier(turn),
            attempt.amount,
            excess_agreed=attempt.excess_agreed,
        )
