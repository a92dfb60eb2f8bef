"""/away."""

from datetime import date, timedelta

from bot.conversation.interruptions import Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.expense_owners import require_may_change
from bot.handlers.members import identified
from bot.parsing.dates import read_period
from bot.parsing.labels import is_just
from bot.parsing.subjects import read_subjects
from bot.parsing.vocabulary import Term
from bot.views import absences as view
from bot.views.screen import Screen
from domain.model.periods import Period
from domain.service import absences, sharing
from domain.service.absences import Withdrawn
from domain.store.absences import during

# Long enough for the quarter's bill that has yet to come.
LISTED_FOR = timedelta(days=120)


@routes.command("away")
async def away(turn: Turn) -> None:
    work = turn.work
    if not turn.said.typed.text:
        known = await during(work, Period(work.today - LISTED_FOR, date.max))
        raise Prompt(view.list_and_ask(turn.words, turn.names, known, work.today))
    people, rest = read_subjects(turn.said.typed, turn.context)
    when = rest.text or turn.said.answers.get("days")
    if not when:
        raise Prompt(view.ask_when(turn.words), "days")
    period = None if is_just(when, turn.context, Term.CLEAR) else read_period(when, turn.context)
    for member in await identified(turn, people):
        turn.reply(await (_mark(turn, member.id, period) if period else _clear(turn, member.id)))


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


async def _mark(turn: Turn, member_id: int, period: Period) -> Screen:
    absence_id, outdated = await absences.mark(turn.work, member_id, period)
    absence = absence_id, member_id, period
    return view.marked(turn.words, turn.names, turn.me.id, absence, outdated, turn.work.today)


async def _clear(turn: Turn, member_id: int) -> Screen:
    removed = await absences.withdraw_unfinished(turn.work, member_id)
    if not removed:
        raise Rejected(view.not_away(turn.words, turn.names, member_id))
    return _withdrawn(turn, removed)


def _withdrawn(turn: Turn, removed: Withdrawn) -> Screen:
    facts = removed.member_id, removed.periods, removed.outdated
    return view.withdrawn(turn.words, turn.names, turn.me.id, *facts, turn.work.today)
