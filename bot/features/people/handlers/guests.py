"""/guest."""

import re

from markupsafe import Markup

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.delivery.outbound.screen import lines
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
from domain.people.service import membership


async def guest(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    reading = read_guest(ctx.incoming.typed, ctx.parse_context)
    match reading.verb:
        case Verb.SHOW:
            await turn_page(ctx, 0)
        case Verb.UNDO:
            roster = ctx.tx.roster
            await undo_setup.undo_latest(
                ctx, lambda change: any(roster[who].is_guest for who in change.after.standings)
            )
        case Verb.MERGE:
            await propose_merge(ctx, reading.guests, reading.other)
        case Verb.RENAME:
            if not (reading.guests.text and reading.other.text):
                raise Rejected(view.guest_usage(ctx.words))
            await _rename(ctx, guest_called(ctx, reading.guests), reading.other)
        case Verb.REMOVE:
            await undo_setup.reply_with_undo(ctx, before, await _remove(ctx, reading.guests))
        case _:
            named = _named(ctx, reading.guests)
            added = [await membership.add_guest(ctx.tx, ctx.actor, each) for each in named]
            text = view.guests_added(ctx.words, ctx.names, added)
            await undo_setup.reply_with_undo(ctx, before, text)


async def edit_message(ctx: MemberContext) -> None:
    """A guest whose name is corrected keeps their expenses."""
    reading = read_guest(ctx.incoming.typed, ctx.parse_context)
    changes = await undo_setup.made_by_edited(ctx)
    added = [
        ctx.tx.roster[who]
        for change in changes
        for who in change.after.standings.keys() - change.before.standings.keys()
    ]
    if reading.verb is Verb.ADD and len(added) == 1 and added[0].is_active:
        [first, *more] = _named(ctx, reading.guests)
        if added[0].is_guest and not (more or first.username or first.user_id or added[0].username):
            return await _rename(ctx, added[0], reading.guests)
    return await guest(ctx)


async def _remove(ctx: MemberContext, typed: Typed) -> Markup:
    people = read_people(typed, ctx.parse_context)
    if not people:
        raise Rejected(view.guest_usage(ctx.words))
    nets, told = await balances.current(ctx.tx), []
    for member in await identified(ctx, people):
        await membership.remove_guest(ctx.tx, ctx.actor, member)
        told.append(view.left(ctx.words, ctx.names, member, ctx.me, nets.of(member.id)))
    return lines(*told)


async def _rename(ctx: MemberContext, renamed: Member, typed: Typed) -> None:
    [new, *more] = _named(ctx, typed)
    if more or new.username or new.user_id:
        raise Rejected(view.guest_usage(ctx.words))
    await membership.rename_guest(ctx.tx, ctx.actor, renamed, new.name)
    ctx.reply(view.guest_renamed(ctx.words, renamed.name, new.name))


def _named(ctx: MemberContext, typed: Typed) -> list[Newcomer]:
    names = read_guest_names(typed.text, ctx.parse_context)
    if not names:
        raise Prompt(view.ask_guest_name(ctx.words))
    if not all(can_name_a_guest(name, ctx.parse_context) for name in names):
        raise Rejected(view.bad_guest_name(ctx.words))
    picked = {typed.text[pick.start : pick.end]: pick for pick in typed.picks}
    if doubtful := [
        n for n in names if n not in picked and may_be_more_than_a_name(n, ctx.parse_context)
    ]:
        ctx.choose("guest", *view.ask_if_a_name(ctx.words, doubtful))
    return [
        Newcomer(pick.name, pick.username, pick.user_id)
        if (pick := picked.get(name))
        else _newcomer(name)
        for name in names
    ]


def _newcomer(name: str) -> Newcomer:
    username = re.fullmatch(r"@(\w+)", name, re.ASCII)
    return Newcomer(username[1], username[1]) if username else Newcomer(name)
