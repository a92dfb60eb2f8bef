"""/join, /leave and /members."""

from collections.abc import Sequence
from datetime import date

from markupsafe import Markup

from bot.chat import running
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.membership import redraw_welcome
from bot.delivery.outbound.screen import Screen, lines
from bot.features.people.handlers import undo_setup
from bot.features.people.views import members as view
from bot.language.commands.instructions import Verb, after_start, asks_to_see
from bot.language.commands.membership import Joining, read_joining
from bot.language.commands.people import read_leading_people
from domain.core.model.members import Member, Person, Standing
from domain.payments.service import balances
from domain.people.model.setup import SetupChange
from domain.people.service import absences, membership
from domain.setup import service as setup

# Each of them is mentioned.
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
    change = await undo_setup.record(ctx, before) if joined else None
    text = view.joined(ctx.words, ctx.names, joined, ctx.me.id) if joined else None
    await _answer(ctx, text, None if joined == [ctx.me] else change, named, reading.day)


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
    named = await named_or_speaker(ctx, reading.people)
    leavers = [each for each in named if not (reading.day and each.standing is Standing.LEFT)]
    nets, before = await balances.current(ctx.tx), await setup.snapshot(ctx.tx)
    for leaver in leavers:
        await membership.leave(ctx.tx, ctx.actor, leaver)
    change = await undo_setup.record(ctx, before) if leavers else None
    text = view.left(ctx.words, ctx.names, leavers, ctx.me, nets.of) if leavers else None
    return await _answer(ctx, text, change, named, reading.day)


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


async def _answer(
    ctx: MemberContext,
    text: Markup | None,
    to_undo: SetupChange | None,
    named: Sequence[Member],
    day: date | None,
) -> None:
    """One message says who has joined or left, and sets the day on which they moved."""
    screen = Screen(lines(text))
    if day:
        movers = [ctx.tx.roster[each.id] for each in named]
        for mover in movers:
            await membership.set_moving_day(ctx.tx, ctx.actor, mover, day)
        screen = Screen(lines(text, view.moved(ctx.words, ctx.names, movers, day, ctx.tx.today)))
        screen = await undo_setup.offering_recount(ctx, screen, [each.id for each in movers])
    undo_setup.reply(ctx, screen, to_undo)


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
