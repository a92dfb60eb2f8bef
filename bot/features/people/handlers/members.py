"""/join, /leave, /members, /guest and /weight."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction

from markupsafe import Markup

from bot.chat import running
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.membership import redraw_welcome
from bot.delivery.outbound.screen import Screen, lines
from bot.features.people.handlers import undo_setup
from bot.features.people.views import members as view
from bot.language.commands.guests import (
    can_name_a_guest,
    may_be_more_than_a_name,
    read_guest,
    read_guest_names,
)
from bot.language.commands.instructions import Verb, after_start, asks_to_see, tidied
from bot.language.commands.membership import Joining, read_joining
from bot.language.commands.people import read_leading_people, read_people
from bot.language.commands.weights import Weight, read_weights
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import is_just
from domain.core.model.members import Member, Newcomer, Person, Standing
from domain.core.model.text import folded
from domain.merges.service import members as merges
from domain.payments.service import balances
from domain.people.model.members import weights_for_parts
from domain.people.model.refusals import BadWeight
from domain.people.service import absences, membership
from domain.setup import service as setup

# Each of them is mentioned, most in a message of their own.
MOST_AT_ONCE = 10


async def join(ctx: MemberContext) -> None:
    reading = await _read_joining(ctx, "add")
    if reading is None:
        return
    before = await undo_setup.begin(ctx)
    named = await named_or_speaker(ctx, reading.people)
    joined = [
        await membership.join(ctx.tx, ctx.actor, member)
        for member in named
        if not (reading.day and member.is_active)
    ]
    text = view.joined(ctx.words, ctx.names, joined, ctx.me.id)
    if joined == [ctx.me]:
        await undo_setup.record(ctx, before)
        ctx.reply(text)
    elif joined:
        await undo_setup.reply_with_undo(ctx, before, text)
    await _set_moving_day(ctx, named, reading.day)


async def join_from_welcome(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    await membership.join(ctx.tx, ctx.actor, ctx.me)
    await undo_setup.record(ctx, before)
    redraw_welcome(ctx)
    ctx.toast = view.you_are_in(ctx.words)


async def leave(ctx: MemberContext) -> None:
    if after_start(ctx.incoming.typed, ctx.parse_context, Verb.UNDO)[0]:
        return await undo_setup.undo_latest(
            ctx, lambda c: Standing.LEFT in c.after.standings.values()
        )
    reading = await _read_joining(ctx, "remove")
    if reading is None:
        return None
    if not reading.people and ctx.me.is_active:
        ctx.choose("leave", *view.ask_to_leave(ctx.words))
    leavers = await named_or_speaker(ctx, reading.people)
    nets = await balances.current(ctx.tx)
    for leaver in leavers:
        if reading.day and leaver.standing is Standing.LEFT:
            continue
        before = await setup.snapshot(ctx.tx)
        await membership.leave(ctx.tx, ctx.actor, leaver)
        text = view.left(ctx.words, ctx.names, leaver, ctx.me, nets.of(leaver.id))
        await undo_setup.reply_with_undo(ctx, before, text)
    return await _set_moving_day(ctx, leavers, reading.day)


async def undo_leaving(ctx: MemberContext, member_id: int) -> None:
    """The Undo of /leave on the cards of release 0.1.0."""
    leaver = ctx.tapped_member(member_id)
    if not leaver.has_joined:
        raise DeadButton
    member = await membership.undo_leaving(ctx.tx, ctx.actor, leaver)
    ctx.show(view.back_in(ctx.words, ctx.names, member, ctx.me))


async def list_members(ctx: MemberContext) -> None:
    verb, rest = after_start(ctx.incoming.typed, ctx.parse_context, Verb.ADD, Verb.REMOVE)
    if verb is Verb.ADD and rest.text and not read_leading_people(rest, ctx.parse_context)[0]:
        await running.run_as_command(ctx, "/guest", rest)
    elif verb and rest.text:
        await running.run_as_command(ctx, "/join" if verb is Verb.ADD else "/leave", rest)
    else:
        await show_members(ctx, 0)


async def show_members(ctx: MemberContext, page: int) -> None:
    away = await absences.since(ctx.tx, ctx.tx.today)
    ctx.show(view.roster(ctx.words, ctx.group, away, ctx.tx.today, page))


async def named_or_speaker(ctx: MemberContext, people: Sequence[Person]) -> list[Member]:
    """Those who were named, or else the speaker."""
    if len(people) > MOST_AT_ONCE:
        raise Rejected(view.too_many_at_once(ctx.words, MOST_AT_ONCE))
    return await membership.identify(ctx.tx, ctx.actor, *people) or [ctx.me]


async def _set_moving_day(ctx: MemberContext, named: Sequence[Member], day: date | None) -> None:
    if day is None:
        return
    for member in (ctx.tx.roster[each.id] for each in named):
        await membership.set_moving_day(ctx.tx, ctx.actor, member, day)
        text = view.moved(ctx.words, ctx.names, member, day, ctx.tx.today)
        ctx.reply(await undo_setup.offering_recount(ctx, Screen(text), member.id))


async def _read_joining(ctx: MemberContext, verb: str) -> Joining | None:
    """Who joins or leaves the group. None if the text asked for something else, now answered."""
    if asks_to_see(ctx.incoming.typed, ctx.parse_context):
        await show_members(ctx, 0)
        return None
    trip = ctx.group.trip
    reading = read_joining(ctx.incoming.typed, ctx.parse_context, trip.name if trip else None)
    if reading.has_day and reading.day is None:
        raise Rejected(view.needs_a_past_day(ctx.words))
    if reading.team:
        await running.run_as_command(ctx, "/team", reading.named, f"{reading.team} {verb}")
    elif reading.is_trip:
        await running.run_as_command(ctx, "/trip", reading.named, verb)
    return None if reading.team or reading.is_trip else reading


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
    nets, told = await balances.current(ctx.tx), []
    for member in await named_or_speaker(ctx, people):
        await membership.remove_guest(ctx.tx, ctx.actor, member)
        told.append(view.left(ctx.words, ctx.names, member, ctx.me, nets.of(member.id)))
    return lines(*told)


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


async def set_weights(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    typed = tidied(ctx.incoming.typed, ctx.parse_context)
    if asks_to_see(typed, ctx.parse_context):
        return await show_members(ctx, 0)
    if is_just(typed.text, ctx.parse_context, Verb.UNDO):
        return await undo_setup.undo_latest(ctx, lambda change: change.weighed_ids)

    stated = _read_weights(ctx, typed)
    if len(stated) > MOST_AT_ONCE and set(stated) != set(ctx.tx.roster.active):
        raise Rejected(view.too_many_at_once(ctx.words, MOST_AT_ONCE))
    named = await membership.identify(ctx.tx, ctx.actor, *stated)
    by_id = {member.id: each for member, each in zip(named, stated.values(), strict=True)}
    weighed = await membership.set_weights(ctx.tx, ctx.actor, _as_weights(ctx, by_id))
    has_percent = any(each.is_percent for each in stated.values())
    text = view.weights_set(ctx.words, ctx.group, weighed, with_parts=has_percent)
    return await undo_setup.reply_with_undo(ctx, before, text)


def _read_weights(ctx: MemberContext, typed: Typed) -> dict[Person, Weight]:
    reading = read_weights(typed, ctx.parse_context)
    if reading.weights:
        return reading.weights
    if not reading.waiting:
        raise Prompt(view.ask_who_and_weight(ctx.words))
    if "weight" not in ctx.incoming.answers:
        raise Prompt(view.ask_weight(ctx.words), "weight")
    whole = Typed(f"{typed.text} {ctx.incoming.answers['weight']}", typed.picks)
    if stated := read_weights(whole, ctx.parse_context).weights:
        return stated
    raise BadWeight


def _as_weights(ctx: MemberContext, stated: dict[int, Weight]) -> dict[int, Fraction]:
    """Between two people, `60%` is of every expense. Among more, it may mean a weight of 0.6."""
    of_a_person = {who: each.value for who, each in stated.items()}
    if not all(each.is_percent for each in stated.values()):
        return of_a_person
    active = ctx.tx.roster.active
    of_expenses = weights_for_parts(of_a_person, active)
    # Half of every expense is what one of two has anyway.
    changes_anything = of_expenses != {who: ctx.tx.roster[who].weight for who in stated}
    if of_expenses and (sum(of_a_person.values()) == 1 or (len(active) == 2 and changes_anything)):
        return of_expenses
    if not all(0 < part < 1 for part in of_a_person.values()):
        return of_a_person
    question = view.ask_percent_of_what(
        ctx.words, ctx.names, of_a_person, may_be_of_expenses=bool(of_expenses)
    )
    return of_expenses if ctx.choose("percent", *question) == view.OF_EXPENSES else of_a_person
