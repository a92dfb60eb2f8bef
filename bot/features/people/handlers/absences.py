"""/away."""

from dataclasses import replace
from datetime import timedelta

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.delivery.outbound.screen import Screen
from bot.features.people.handlers import undo_setup
from bot.features.people.handlers.members import named_or_speaker
from bot.features.people.views import absences as view
from bot.language.commands.absences import AbsenceChange, AbsenceReading, read_absence
from bot.language.commands.instructions import Verb, asks_to_see
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import is_just
from domain.core.model.periods import Period
from domain.expenses.service import sharing
from domain.people.model.setup import Setup
from domain.people.service import absences
from domain.setup import service as setup

# Long enough for the quarter's bill that has yet to come.
LISTED_FOR = timedelta(days=120)


async def away(ctx: MemberContext) -> None:
    tx, typed = ctx.tx, ctx.incoming.typed
    before = await undo_setup.begin(ctx)
    if not typed.text or asks_to_see(typed, ctx.parse_context):
        known = await absences.since(tx, tx.today - LISTED_FOR)
        raise Prompt(view.list_and_ask(ctx.words, ctx.names, known, tx.today))
    if is_just(typed.text, ctx.parse_context, Verb.UNDO):
        return await undo_setup.undo_latest(ctx, lambda change: change.absent_ids)

    reading = read_absence(typed, ctx.parse_context)
    if reading.change is AbsenceChange.MARK and reading.days is None:
        if "days" not in ctx.incoming.answers:
            raise Prompt(view.ask_when(ctx.words), "days")
        answer = read_absence(Typed(ctx.incoming.answers["days"]), ctx.parse_context)
        reading = replace(answer, people=reading.people or answer.people)
    for member in await named_or_speaker(ctx, reading.people):
        await _apply(ctx, before, member.id, reading)
        before = await setup.snapshot(tx)
    return None


async def undo(ctx: MemberContext, absence_id: int) -> None:
    removed = await absences.withdraw(ctx.tx, ctx.actor, absence_id)
    if not removed:
        raise Rejected(view.already_withdrawn(ctx.words))
    member_id, period = removed
    ctx.show(await _withdrawn(ctx, member_id, [period]))


async def share_again(ctx: MemberContext, member_id: int) -> None:
    shared = await sharing.share_again(ctx.tx, ctx.actor, ctx.tapped_member(member_id).id)
    if not shared:
        raise Rejected(view.nothing_outdated(ctx.words))
    ctx.toast = view.shared_again(ctx.words, shared)


async def _apply(
    ctx: MemberContext, before: Setup, member_id: int, reading: AbsenceReading
) -> None:
    tx, days = ctx.tx, reading.days
    if reading.change is AbsenceChange.MARK:
        if days is None:
            raise Rejected(view.ask_when(ctx.words))
        absence_id = await absences.mark(tx, ctx.actor, member_id, days)
        return await _tell_marked(ctx, before, member_id, absence_id, days)
    if reading.change is AbsenceChange.RETURN:
        back_on = days.first if days else tx.today
        result = await absences.come_back(tx, ctx.actor, member_id, back_on)
        if isinstance(result, absences.Marked):
            return await _tell_marked(ctx, before, member_id, *result)
        days, removed = Period(back_on, back_on), result
    else:
        removed = await absences.withdraw_days(tx, ctx.actor, member_id, days)
    if not removed:
        raise Rejected(view.not_away(ctx.words, ctx.names, member_id, days, tx.today))
    return await undo_setup.reply_with_undo(ctx, before, await _withdrawn(ctx, member_id, removed))


async def _tell_marked(
    ctx: MemberContext, before: Setup, member_id: int, absence_id: int, period: Period
) -> None:
    """Its Undo names the absence, since marking the same days again records no change."""
    card = view.marked(ctx.words, ctx.names, ctx.me.id, absence_id, member_id, period, ctx.tx.today)
    card = await undo_setup.offering_recount(ctx, card, member_id)
    change = await undo_setup.record(ctx, before)
    ctx.reply(card, subject=change and undo_setup.subject_of(change))


async def _withdrawn(ctx: MemberContext, member_id: int, periods: list[Period]) -> Screen:
    text = view.withdrawn(ctx.words, ctx.names, ctx.me.id, member_id, periods, ctx.tx.today)
    return await undo_setup.offering_recount(ctx, Screen(text), member_id)
