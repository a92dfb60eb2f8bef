"""/guest."""

import re

from markupsafe import Markup

from bot.chat.contexts import Turn
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.routes import routes
from bot.chat.views.screen import lines
from bot.features.merges.handlers.members import guest_called, propose_merge
from bot.features.people.handlers import undo_setup
from bot.features.people.handlers.members import identified, turn_page
from bot.features.people.views import members as view
from bot.language.commands.guests import (
    can_name_a_guest,
    may_be_more_than_a_name,
    read_guest,
    read_guest_names,
)
from bot.language.commands.instructions import Verb
from bot.language.commands.people import read_people
from bot.language.text.typed import Typed
from domain.core.model.members import Member, Newcomer
from domain.payments.service import balances
from domain.people.service import members


@routes.command("guest", exclusive=True)
async def guest(turn: Turn) -> None:
    undoable = await undo_setup.begin(turn)
    reading = read_guest(turn.said.typed, turn.context)
    match reading.verb:
        case Verb.SHOW:
            await turn_page(turn, 0)
        case Verb.UNDO:
            roster = turn.work.roster
            await undo_setup.undo_latest(
                turn, lambda change: any(roster[who].is_guest for who in change.after.standings)
            )
        case Verb.MERGE:
            await propose_merge(turn, reading.guests, reading.other)
        case Verb.RENAME:
            if not (reading.guests.text and reading.other.text):
                raise Rejected(view.guest_usage(turn.words))
            await _rename(turn, guest_called(turn, reading.guests), reading.other)
        case Verb.REMOVE:
            await undo_setup.reply_with_undo(turn, undoable, await _remove(turn, reading.guests))
        case _:
            added = [await members.add_guest(turn.work, g) for g in _named(turn, reading.guests)]
            text = view.guests_added(turn.words, turn.names, added)
            await undo_setup.reply_with_undo(turn, undoable, text)


@routes.edit("guest", exclusive=True)
async def edit_message(turn: Turn) -> None:
    """A guest whose name is corrected keeps their expenses."""
    reading = read_guest(turn.said.typed, turn.context)
    changes = await undo_setup.made_by_edited(turn)
    added = [
        turn.work.roster[who]
        for change in changes
        for who in change.after.standings.keys() - change.before.standings.keys()
    ]
    if reading.verb is Verb.ADD and len(added) == 1 and added[0].is_active:
        [first, *more] = _named(turn, reading.guests)
        if added[0].is_guest and not (more or first.username or first.user_id or added[0].username):
            return await _rename(turn, added[0], reading.guests)
    return await guest(turn)


async def _remove(turn: Turn, typed: Typed) -> Markup:
    people = read_people(typed, turn.context)
    if not people:
        raise Rejected(view.guest_usage(turn.words))
    standing, told = await balances.current(turn.work), []
    for member in await identified(turn, people):
        members.require_guest(member)
        await members.leave(turn.work, member)
        told.append(view.left(turn.words, turn.names, member, turn.me, standing.of(member.id)))
    return lines(*told)


async def _rename(turn: Turn, renamed: Member, typed: Typed) -> None:
    [new, *more] = _named(turn, typed)
    if more or new.username or new.user_id:
        raise Rejected(view.guest_usage(turn.words))
    await members.rename_guest(turn.work, renamed, new.name)
    turn.reply(view.guest_renamed(turn.words, renamed.name, new.name))


def _named(turn: Turn, typed: Typed) -> list[Newcomer]:
    names = read_guest_names(typed.text, turn.context)
    if not names:
        raise Prompt(view.ask_guest_name(turn.words))
    if not all(can_name_a_guest(name, turn.context) for name in names):
        raise Rejected(view.bad_guest_name(turn.words))
    picked = {typed.text[pick.start : pick.end]: pick for pick in typed.picks}
    if doubtful := [
        n for n in names if n not in picked and may_be_more_than_a_name(n, turn.context)
    ]:
        turn.choose("guest", *view.ask_if_a_name(turn.words, doubtful))
    return [
        Newcomer(pick.name, pick.username, pick.user_id)
        if (pick := picked.get(name))
        else _called(name)
        for name in names
    ]


def _called(name: str) -> Newcomer:
    username = re.fullmatch(r"@(\w+)", name, re.ASCII)
    return Newcomer(username[1], username[1]) if username else Newcomer(name)
