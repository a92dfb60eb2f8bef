"""/guest."""

import re

from markupsafe import Markup

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.features.people.handlers import undo_setup
from bot.features.people.handlers.members import named_or_speaker, show_members
from bot.features.people.views import guests as view
from bot.features.people.views.members import left
from bot.language.commands.guests import (
    can_name_a_guest,
    may_be_more_than_a_name,
    read_guest,
    read_guest_names,
)
from bot.language.commands.instructions import Verb
from bot.language.commands.people import read_people
from bot.language.text.typed import Typed
from domain.core.model.members import Member, Newcomer, Person
from domain.core.model.text import folded
from domain.merges.service import members as merges
from domain.payments.service import balances
from domain.people.service import membership


async def guest(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    reading = read_guest(ctx.incoming.typed, ctx.parse_context)
    match reading.verb:
        case Verb.SHOW:
            await show_members(ctx, 0)
        case Verb.UNDO:
            roster = ctx.tx.roster
            await undo_setup.undo_latest(
                ctx, lambda change: any(roster[who].is_guest for who in change.after.standings)
            )
        case Verb.MERGE:
            merged = _guest_called(ctx, reading.guests)
            [member] = await membership.identify(ctx.tx, ctx.actor, _one_person(ctx, reading.other))
            await merges.propose(ctx.tx, ctx.actor, merged, member)
        case Verb.RENAME:
            if not (reading.guests.text and reading.other.text):
                raise Rejected(view.guest_usage(ctx.words))
            await _rename_guest(ctx, _guest_called(ctx, reading.guests), reading.other)
        case Verb.REMOVE:
            await undo_setup.reply_with_undo(ctx, before, await _remove_guests(ctx, reading.guests))
        case _:
            named = _named_guests(ctx, reading.guests)
            added = [await membership.add_guest(ctx.tx, ctx.actor, each) for each in named]
            text = view.guests_added(ctx.words, ctx.names, added)
            await undo_setup.reply_with_undo(ctx, before, text)


async def edit_guest(ctx: MemberContext) -> None:
    """A guest whose name is corrected keeps their expenses."""
    reading = read_guest(ctx.incoming.typed, ctx.parse_context)
    changes = await undo_setup.made_by_edited(ctx)
    added = [
        ctx.tx.roster[who]
        for change in changes
        for who in change.after.standings.keys() - change.before.standings.keys()
    ]
    if reading.verb is Verb.ADD and len(added) == 1 and added[0].is_active:
        [first, *more] = _named_guests(ctx, reading.guests)
        if added[0].is_guest and not (more or first.username or first.user_id or added[0].username):
            return await _rename_guest(ctx, added[0], reading.guests)
    return await guest(ctx)


async def _remove_guests(ctx: MemberContext, typed: Typed) -> Markup:
    people = read_people(typed, ctx.parse_context)
    if not people:
        raise Rejected(view.guest_usage(ctx.words))
    nets, guests = await balances.current(ctx.tx), await named_or_speaker(ctx, people)
    for each in guests:
        await membership.remove_guest(ctx.tx, ctx.actor, each)
    return left(ctx.words, ctx.names, guests, ctx.me, nets.of)


async def _rename_guest(ctx: MemberContext, renamed: Member, typed: Typed) -> None:
    [new, *more] = _named_guests(ctx, typed)
    if more or new.username or new.user_id:
        raise Rejected(view.guest_usage(ctx.words))
    await membership.rename_guest(ctx.tx, ctx.actor, renamed, new.name)
    ctx.reply(view.guest_renamed(ctx.words, renamed.name, new.name))


def _named_guests(ctx: MemberContext, typed: Typed) -> list[Newcomer]:
    names = read_guest_names(typed.text, ctx.parse_context)
    if not names:
        raise Prompt(view.ask_guest_name(ctx.words))
    if not all(can_name_a_guest(name, ctx.parse_context) for name in names):
        raise Rejected(view.bad_guest_name(ctx.words))
    picked = {typed.text[pick.start : pick.end]: pick for pick in typed.picks}
    spelt = [name for name in names if name not in picked]
    if doubtful := [name for name in spelt if may_be_more_than_a_name(name, ctx.parse_context)]:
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


def _guest_called(ctx: MemberContext, typed: Typed) -> Member:
    """A member often has the same name, but here only the guest can be meant."""
    guests = (member for member in ctx.tx.roster if member.is_guest and member.has_joined)
    exact = next((guest for guest in guests if folded(guest.name) == folded(typed.text)), None)
    guest = exact or _one_person(ctx, typed)
    if not isinstance(guest, Member):
        raise Rejected(view.merge_usage(ctx.words))
    return guest


def _one_person(ctx: MemberContext, typed: Typed) -> Person:
    people = read_people(typed, ctx.parse_context)
    if len(people) != 1:
        raise Rejected(view.merge_usage(ctx.words))
    return people[0]
