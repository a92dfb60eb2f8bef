"""/join, /leave, /members and /guest."""

import re

from bot.conversation.interruptions import Prompt
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.welcome import redraw_welcome
from bot.parsing.people import read_people
from bot.views import members as view
from bot.views.screen import lines
from domain.model.members import Newcomer
from domain.model.text import one_line
from domain.service import balances, members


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
    if turn.said.typed.text:
        people = read_people(turn.said.typed, turn.context)
        leavers = [await members.identify(turn.work, person) for person in people]
    else:
        leavers = [turn.me]
        if turn.me.is_active:
            turn.choose("leave", *view.ask_to_leave(turn.words))
    for leaver in leavers:
        await members.leave(turn.work, leaver)
    standing = await balances.current(turn.work)
    turn.reply(
        lines(*(view.left(turn.words, turn.names, each, standing.of(each.id)) for each in leavers))
    )


@routes.command("members")
async def list_members(turn: Turn) -> None:
    await turn_page(turn, 0)


@routes.tap("members")
async def turn_page(turn: Turn, page: int) -> None:
    turn.show(view.roster(turn.words, turn.names, page))


@routes.command("guest")
async def add_guests(turn: Turn) -> None:
    names = [name for part in re.split("[,\n]", turn.said.typed.text) if (name := one_line(part))]
    if not names:
        raise Prompt(view.ask_guest_name(turn.words))
    guests = [await members.add_guest(turn.work, _guest_called(name)) for name in names]
    turn.reply(view.guests_added(turn.words, turn.names, guests))


def _guest_called(name: str) -> Newcomer:
    username = re.fullmatch(r"@(\w+)", name, re.ASCII)
    return Newcomer(username[1], username[1]) if username else Newcomer(name)
