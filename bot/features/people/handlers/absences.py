"""/away."""

from dataclasses import replace
from datetime import timedelta

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.delivery.outbound.screen import Screen, lines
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

# Long enough for the quarter's bill that has yet to come.
LISTED_FOR = timedelta(days=120)

# A new absence, or the days that no longer are one.
_Outcome = absences.Marked | list[Period]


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
    named = await named_or_speaker(ctx, reading.people)
    outcomes = {member.id: await _apply(ctx, member.id, reading) for member in named}
    return await _tell(ctx, before, outcomes)


async def undo(ctx: MemberContext, absence_id: int) -> None:
    removed = await absences.withdraw(ctx.tx, ctx.actor, absence_id)
    if not removed:
        raise Rejected(view.already_withdrawn(ctx.words))
    member_id, period = removed
    text = view.withdrawn(ctx.words, ctx.names, ctx.me.id, [member_id], [period], ctx.tx.today)
    ctx.show(await undo_setup.offering_recount(ctx, Screen(text), [member_id]))


async def share_again(ctx: MemberContext, member_id: int) -> None:
    shared = await sharing.share_again(ctx.tx, ctx.actor, ctx.tapped_member(member_id).id)
    if not shared:
        raise Rejected(view.nothing_outdated(ctx.words))
    ctx.toast = view.shared_again(ctx.words, shared)


async def _apply(ctx: MemberContext, member_id: int, reading: AbsenceReading) -> _Outcome:
    tx, days = ctx.tx, reading.days
    if reading.change is AbsenceChange.MARK:
        if days is None:
            raise Rejected(view.ask_when(ctx.words))
        return absences.Marked(await absences.mark(tx, ctx.actor, member_id, days), days)
    outcome: _Outcome
    if reading.change is AbsenceChange.RETURN:
        back_on = days.first if days else tx.today
        outcome = await absences.come_back(tx, ctx.actor, member_id, back_on)
        days = Period(back_on, back_on)
    else:
        outcome = await absences.withdraw_days(tx, ctx.actor, member_id, days)
    if not outcome:
        raise Rejected(view.not_away(ctx.words, ctx.names, member_id, days, tx.today))
    return outcome


async def _tell(ctx: MemberContext, before: Setup, outcomes: dict[int, _Outcome]) -> None:
    marked: dict[Period, list[int]] = {}
    withdrawn: dict[tuple[Period, ...], list[int]] = {}
    for member_id, outcome in outcomes.items():
        if isinstance(outcome, absences.Marked):
            marked.setdefault(outcome.period, []).append(member_id)
        else:
            withdrawn.setdefault(tuple(outcome), []).append(member_id)
    _, who, by_id, today = ctx.words, ctx.names, ctx.me.id, ctx.tx.today
    text = lines(
        *(view.withdrawn(_, who, by_id, ids, days, today) for days, ids in withdrawn.items()),
        *(view.marked(_, who, by_id, ids, days, today) for days, ids in marked.items()),
    )
    screen = Screen(text, hints=view.where_it_counts(_) if marked else {})
    change = await undo_setup.record(ctx, before)
    match [*outcomes.values()]:
        # This Undo names the absence, since marking the same days again records no change.
        case [absences.Marked(absence_id, _days)]:
            card = view.with_undo(_, screen, absence_id)
            card = await undo_setup.offering_recount(ctx, card, outcomes)
            ctx.reply(card, subject=change and undo_setup.subject_of(change))
        case _other:
            card = await undo_setup.offering_recount(ctx, screen, outcomes)
            undo_setup.reply(ctx, card, change)
