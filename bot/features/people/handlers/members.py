"""/join, /leave and /members."""

from collections.abc import Sequence
from datetime import date

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.features.people.handlers import undo_setup
from bot.features.people.views import members as view
from bot.features.people.views.absences import with_offer
from bot.features.setup.handlers.welcome import redraw_welcome
from bot.language.commands.instructions import Verb, after_start, asks_to_see
from bot.language.commands.membership import Joining, read_joining
from bot.language.commands.people import read_leading_people
from domain.core.model.members import Member, Person, Standing
from domain.core.model.periods import Period
from domain.expenses.service import sharing
from domain.payments.service import balances
from domain.people.service import members
from domain.people.store import absences

# Each is told by a mention, and most get a message with an Undo of their own.
MOST_AT_ONCE = 10


@routes.command("join", exclusive=True)
async def join(turn: Turn) -> None:
    reading = await _reading(turn, "add")
    if reading is None:
        return
    undoable = await undo_setup.begin(turn)
    named = await identified(turn, reading.people)
    joined = [
        await (members.join if member.id == turn.me.id else members.bring_in)(turn.work, member)
        for member in named
        if not (reading.day and member.is_active)
    ]
    text = view.joined(turn.words, turn.names, joined, turn.me.id)
    if joined == [turn.me]:
        await undoable.keep()
        turn.reply(text)
    elif joined:
        await undo_setup.reply_with_undo(turn, undoable, text)
    await _state_day(turn, named, reading.day)


@routes.tap("join")
async def join_from_welcome(turn: Turn) -> None:
    undoable = await undo_setup.begin(turn)
    await members.join(turn.work, turn.me)
    await undoable.keep()
    redraw_welcome(turn)
    turn.toast = view.you_are_in(turn.words)


@routes.command("leave", exclusive=True)
async def leave(turn: Turn) -> None:
    if after_start(turn.said.typed, turn.context, Verb.UNDO)[0]:
        return await undo_setup.undo_latest(
            turn, lambda c: Standing.LEFT in c.after.standings.values()
        )
    reading = await _reading(turn, "remove")
    if reading is None:
        return None
    if not reading.people and turn.me.is_active:
        turn.choose("leave", *view.ask_to_leave(turn.words))
    leavers = await identified(turn, reading.people)
    standing = await balances.current(turn.work)
    for leaver in leavers:
        if reading.day and leaver.standing is Standing.LEFT:
            continue
        undoable = await undo_setup.begin(turn)
        await members.leave(turn.work, leaver)
        text = view.left(turn.words, turn.names, leaver, turn.me, standing.of(leaver.id))
        await undo_setup.reply_with_undo(turn, undoable, text)
    return await _state_day(turn, leavers, reading.day)


@routes.tap("unleave")
async def undo_leaving(turn: Turn, member_id: int) -> None:
    """The Undo of /leave on the cards of release 0.1.0."""
    leaver = turn.tapped_member(member_id)
    if not leaver.has_joined:
        raise DeadButton
    member = await members.join(turn.work, leaver, never_left=True)
    turn.show(view.back_in(turn.words, turn.names, member, turn.me))


@routes.command("members", exclusive=True)
async def list_members(turn: Turn) -> None:
    verb, rest = after_start(turn.said.typed, turn.context, Verb.ADD, Verb.REMOVE)
    if verb is Verb.ADD and rest.text and not read_leading_people(rest, turn.context)[0]:
        await undo_setup.hand_to(turn, "/guest", rest)
    elif verb and rest.text:
        await undo_setup.hand_to(turn, "/join" if verb is Verb.ADD else "/leave", rest)
    else:
        await turn_page(turn, 0)


@routes.tap("members")
async def turn_page(turn: Turn, page: int) -> None:
    away = await absences.during(turn.work, Period(turn.work.today, date.max))
    turn.show(view.roster(turn.words, turn.group, away, turn.work.today, page))


async def identified(turn: Turn, people: Sequence[Person]) -> list[Member]:
    """Those who were named, or else the speaker."""
    if len(people) > MOST_AT_ONCE:
        raise Rejected(view.too_many_at_once(turn.words, MOST_AT_ONCE))
    return [await members.identify(turn.work, person) for person in people] or [turn.me]


async def _state_day(turn: Turn, named: Sequence[Member], day: date | None) -> None:
    if day is None:
        return
    for member in (turn.work.roster[each.id] for each in named):
        await members.state_day(turn.work, member, day)
        text = view.moved(turn.words, turn.names, member, day, turn.work.today)
        outdated = await sharing.outdated(turn.work, member.id)
        turn.reply(with_offer(turn.words, Screen(text), member.id, outdated))


async def _reading(turn: Turn, verb: str) -> Joining | None:
    """Who joins or leaves the group. None if it was about something else, which is now answered."""
    if asks_to_see(turn.said.typed, turn.context):
        await turn_page(turn, 0)
        return None
    trip = turn.group.trip
    reading = read_joining(turn.said.typed, turn.context, trip.name if trip else None)
    if reading.has_day and reading.day is None:
        raise Rejected(view.needs_a_past_day(turn.words))
    if reading.team:
        await undo_setup.hand_to(turn, "/team", reading.named, f"{reading.team} {verb}")
    elif reading.is_trip:
        await undo_setup.hand_to(turn, "/trip", reading.named, verb)
    return None if reading.team or reading.is_trip else reading
