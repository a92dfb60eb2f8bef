"""/join, /leave, /members, /weight and /guest."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction

from bot.conversation.interruptions import DeadButton, Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.merges import propose_merge
from bot.handlers.welcome import redraw_welcome
from bot.parsing.amounts import read_number
from bot.parsing.labels import can_name_a_guest, read_guest_names
from bot.parsing.people import read_people
from bot.parsing.subjects import read_subjects
from bot.views import members as view
from domain.model.members import Member, Newcomer, Person
from domain.model.periods import Period
from domain.service import balances, members
from domain.store import absences

# Each is told by a mention, and most get a message with an Undo of their own.
MOST_AT_ONCE = 10


@routes.command("join")
async def join(turn: Turn) -> None:
    await members.join(turn.work, turn.me)
    turn.reply(view.joined(turn.words, turn.names, turn.me))


@routes.tap("join")
async def join_from_welcome(turn: Turn) -> None:
    await members.join(turn.work, turn.me)
    redraw_welcome(turn)
    turn.toast = view.you_are_in(turn.words)


@routes.command("leave")
async def leave(turn: Turn) -> None:
    people = read_people(turn.said.typed, turn.context)
    if not people and turn.me.is_active:
        turn.choose("leave", *view.ask_to_leave(turn.words))
    leavers = await identified(turn, people)
    standing = await balances.current(turn.work)
    for leaver in leavers:
        await members.leave(turn.work, leaver)
        turn.reply(view.left(turn.words, turn.names, leaver, turn.me, standing.of(leaver.id)))


@routes.tap("unleave")
async def undo_leaving(turn: Turn, member_id: int) -> None:
    leaver = turn.tapped_member(member_id)
    if not leaver.has_joined:
        raise DeadButton
    member = await members.join(turn.work, leaver)
    turn.show(view.back_in(turn.words, turn.names, member, turn.me))


@routes.command("weight")
async def set_weight(turn: Turn) -> None:
    people, rest = read_subjects(turn.said.typed, turn.context)
    figure = rest.text or turn.said.answers.get("weight")
    if not figure and people:
        raise Prompt(view.ask_weight(turn.words), "weight")
    if not figure:
        raise Prompt(view.ask_who_and_weight(turn.words))
    weight = Fraction(read_number(figure.strip("xX×х*= "), turn.context))
    named = await identified(turn, people)
    weighed = [await members.set_weight(turn.work, member, weight) for member in named]
    turn.reply(view.weight_set(turn.words, turn.names, weighed))


@routes.command("members")
async def list_members(turn: Turn) -> None:
    await turn_page(turn, 0)


@routes.tap("members")
async def turn_page(turn: Turn, page: int) -> None:
    away = await absences.during(turn.work, Period(turn.work.today, date.max))
    turn.show(view.roster(turn.words, turn.group, away, turn.work.today, page))


@routes.command("guest")
async def add_guests(turn: Turn) -> None:
    if "=" in turn.said.typed.text:
        return await propose_merge(turn)
    names = read_guest_names(turn.said.typed.text, turn.context)
    if not names:
        raise Prompt(view.ask_guest_name(turn.words))
    if not all(can_name_a_guest(name, turn.context) for name in names):
        raise Rejected(view.bad_guest_name(turn.words))
    guests = [await members.add_guest(turn.work, _guest_called(name)) for name in names]
    return turn.reply(view.guests_added(turn.words, turn.names, guests))


async def identified(turn: Turn, people: Sequence[Person]) -> list[Member]:
    """Those who were named, or else the speaker."""
    if len(people) > MOST_AT_ONCE:
        raise Rejected(view.too_many_at_once(turn.words, MOST_AT_ONCE))
    return [await members.identify(turn.work, person) for person in people] or [turn.me]


def _guest_called(name: str) -> Newcomer:
    username = re.fullmatch(r"@(\w+)", name, re.ASCII)
    return Newcomer(username[1], username[1]) if username else Newcomer(name)
