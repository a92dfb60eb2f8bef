"""The Undo of /trip, /guest, /team, /weight, /away and /leave, which also applies their edits."""

from collections.abc import Callable
from dataclasses import replace

from markupsafe import Markup

from bot.chat.contexts import Turn
from bot.chat.routes import routes
from bot.chat.running import run_again
from bot.chat.views.screen import Screen
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.card_replies import refuse_correction
from bot.features.expenses.handlers.interpreting import prefixed
from bot.features.expenses.views import corrections
from bot.features.people.views import undo_setup as view
from bot.features.people.views.absences import with_offer
from bot.language.commands.requests import Ask, says
from bot.language.text.typed import Typed
from domain.expenses.service import sharing
from domain.people.model.setup import SetupChange
from domain.people.service import setup
from domain.people.service.setup import Undoable
from domain.people.store import trips

KIND = "change"


async def begin(turn: Turn) -> Undoable:
    """An edited message starts from how things were before it."""
    for change in await made_by_edited(turn):
        await setup.undo(turn.work, change, turn.me.id)
        turn.redraw(subject_of(change), lambda _: Screen(view.replaced_by_edit(_)))
    return await setup.begin(turn.work, turn.me.id, turn.said.origin)


async def made_by_edited(turn: Turn) -> list[SetupChange]:
    return await setup.made_by_message(turn.work, turn.said.origin) if turn.said.is_edit else []


async def reply_with_undo(turn: Turn, undoable: Undoable, screen: Screen | Markup) -> None:
    if change := await undoable.keep():
        turn.reply(view.with_undo(turn.words, screen, change.id), subject=subject_of(change))
    else:
        turn.reply(screen)


async def hand_to(turn: Turn, command: str, typed: Typed, first_word: str = "") -> None:
    """For what belongs to another command, as `/members add Gus` does."""
    whole = prefixed(first_word, typed) if first_word else typed
    await run_again(turn, replace(turn.said, route=command, typed=whole))


@routes.tap("undo_change", exclusive=True)
async def undo_by_button(turn: Turn, change_id: int) -> None:
    await undo(turn, await setup.find(turn.work, change_id))


@routes.reply_to(KIND, exclusive=True)
async def reply_to_change(turn: Turn, change_id: int) -> None:
    if says(turn.said.typed, turn.words.language, Ask.UNDO):
        await undo_by_button(turn, change_id)
    else:
        refuse_correction(turn, corrections.setup_needs_an_edit(turn.words))


async def undo_latest(turn: Turn, is_wanted: Callable[[SetupChange], object]) -> None:
    await undo(turn, await setup.latest(turn.work, is_wanted))


async def undo(turn: Turn, change: SetupChange) -> None:
    """A redraw notifies nobody, so anyone else whom it changes gets a new message."""
    await setup.undo(turn.work, change, turn.me.id)
    started = change.started_trip_id
    has_expenses = bool(started and await trips.totals(turn.work, [started]))
    facts = (turn.group, change, turn.me.id, turn.work.today, has_expenses)
    screen = Screen(view.undone(turn.words, *facts))
    for member_id in change.absent_ids:
        outdated = await sharing.outdated(turn.work, member_id)
        screen = with_offer(turn.words, screen, member_id, outdated)

    others = (turn.work.roster[each] for each in change.member_ids - {turn.me.id})
    if turn.tapped_message_id is None or any(not member.is_guest for member in others):
        turn.reply(screen)
        screen = Screen(view.undone_by(turn.words, turn.names(turn.me.id)))
    turn.redraw(subject_of(change), lambda _: screen)


def subject_of(change: SetupChange) -> Subject:
    return Subject(KIND, change.id)
