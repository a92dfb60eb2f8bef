"""/join, /leave and /members."""

from collections.abc import Sequence
from datetime import date

from bot.chat import running
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.membership import redraw_welcome
from bot.delivery.outbound.screen import Screen
from bot.features.people.handlers import undo_setup
from bot.features.people.views import members as view
from bot.language.commands.instructions import Verb, after_start, asks_to_see
from bot.language.commands.membership import Joining, read_joining
from bot.language.commands.people import read_leading_people
from domain.core.model.members import Member, Person, Standing
from domain.payments.service import balances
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
