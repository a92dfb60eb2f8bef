"""/away."""

from dataclasses import replace
from datetime import date, timedelta

from bot.chat.contexts import Turn
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.features.expenses.handlers.owners import require_may_change
from bot.features.people.handlers import undo_setup
from bot.features.people.handlers.members import identified
from bot.features.people.views import absences as view
from bot.language.commands.absences import AbsenceReading, Change, read_absence
from bot.language.commands.instructions import Verb, asks_to_see
from bot.language.text.labels import is_just
from bot.language.text.typed import Typed
from domain.core.model.periods import Period
from domain.expenses.service import sharing
from domain.people.service import absences
from domain.people.service.absences import Withdrawn
from domain.people.service.setup import Undoable
from domain.people.store.absences import during

# Long enough for the quarter's bill that has yet to come.
LISTED_FOR = timedelta(days=120)


@routes.command("away", exclusive=True)
@routes.edit("away", exclusive=True)
async def away(turn: Turn) -> None:
    work, typed = turn.work, turn.said.typed
    undoable = await undo_setup.begin(turn)
    if not typed.text or asks_to_see(typed, turn.context):
        known = await during(work, Period(work.today - LISTED_FOR, date.max))
        raise Prompt(view.list_and_ask(turn.words, turn.names, known, work.today))
    if is_just(typed.text, turn.context, Verb.UNDO):
        return await undo_setup.undo_latest(turn, lambda change: change.absent_ids)

    reading = read_absence(typed, turn.context)
    if reading.change is Change.MARK and reading.days is None:
        if "days" not in turn.said.answers:
            raise Prompt(view.ask_when(turn.words), "days")
        answer = read_absence(Typed(turn.said.answers["days"]), turn.context)
        reading = replace(answer, people=reading.people or answer.people)
    for member in await identified(turn, reading.people):
        await _apply(turn, undoable, member.id, reading)
        undoable = await undoable.next()
    return None


@routes.tap("unaway")
async def undo(turn: Turn, absence_id: int) -> None:
    removed = await absences.withdraw(turn.work, absence_id)
    if not removed:
        raise Rejected(view.already_withdrawn(turn.words))
    turn.show(_withdrawn(turn, removed))


@routes.tap("recount")
async def share_again(turn: Turn, member_id: int) -> None:
    """It is an edit: the same people may make it, and whoever loses by it is told."""
    outdated = await sharing.outdated(turn.work, turn.tapped_member(member_id).id)
    if not outdated:
        raise Rejected(view.nothing_outdated(turn.words))
    allowed, refusals = [], []
    for expense in outdated:
        try:
            require_may_change(turn, expense)
            allowed.append(expense)
        except Rejected as refusal:
            refusals.append(refusal)
    if not allowed:
        raise refusals[0]
    await sharing.share_again(turn.work, turn.act, allowed)
    turn.toast = view.shared_again(turn.words, allowed)


async def _apply(turn: Turn, undoable: Undoable, member_id: int, reading: AbsenceReading) -> None:
    """Days that are already spent away stay, unless they are named."""
    work, days = turn.work, reading.days
    if reading.change is Change.MARK:
        if days is None:
            raise Rejected(view.ask_when(turn.words))
        return await _mark(turn, undoable, member_id, days)
    if reading.change is Change.RETURN:
        back_on = days.first if days else work.today
        absence = await absences.covering(work, member_id, back_on)
        if absence is None and back_on > work.today:
            until_then = Period(work.today, back_on - timedelta(days=1))
            return await _mark(turn, undoable, member_id, until_then)
        days = Period(back_on, absence.last if absence else back_on)
    removed = await absences.withdraw_days(work, member_id, days or Period(work.today, date.max))
    if not removed:
        raise Rejected(view.not_away(turn.words, turn.names, member_id, days, work.today))
    return await undo_setup.reply_with_undo(turn, undoable, _withdrawn(turn, removed))


async def _mark(turn: Turn, undoable: Undoable, member_id: int, period: Period) -> None:
    """Its Undo names the absence, so that it also works where the same days were said before."""
    absence_id, outdated = await absences.mark(turn.work, member_id, period)
    absence = absence_id, member_id, period
    card = view.marked(turn.words, turn.names, turn.me.id, absence, outdated, turn.work.today)
    change = await undoable.keep()
    turn.reply(card, subject=change and undo_setup.subject_of(change))


def _withdrawn(turn: Turn, removed: Withdrawn) -> Screen:
    facts = removed.member_id, removed.periods, removed.outdated
    return view.withdrawn(turn.words, turn.names, turn.me.id, *facts, turn.work.today)
