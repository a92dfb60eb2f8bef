"""/trip."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.chat.running import run_as_command
from bot.delivery.outbound import cards
from bot.delivery.outbound.screen import Screen
from bot.features.people.handlers import undo_setup
from bot.features.people.views import trips as view
from bot.features.people.views.undo_setup import with_undo
from bot.language.commands.bookings import read_bookings
from bot.language.commands.instructions import Verb
from bot.language.commands.trips import TripReading, read_trip
from bot.language.text.unreadable import UnknownPerson
from domain.core.model.groups import Trip
from domain.core.model.text import folded
from domain.expenses.service import bookings
from domain.people.service import trips
from domain.setup import service as setup

# The expenses feature handles it, and may not be imported here.
BOOKINGS = "trip bookings"


async def trip(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    if (read := await _read(ctx)) is None:
        return await run_as_command(ctx, BOOKINGS, ctx.incoming.typed)
    reading = _confirmed(ctx, read)
    match reading.verb:
        case Verb.SHOW:
            await list_trips(ctx, 0)
        case Verb.UNDO:
            await undo_setup.undo_latest(ctx, lambda change: change.after.trips)
        case Verb.END:
            ended = await trips.end(ctx.tx, ctx.actor, reading.name)
            costs = (await setup.trip_costs(ctx.tx)).get(ended.id, ())
            text = view.ended(ctx.words, ctx.group, ended, costs)
            await undo_setup.reply_with_undo(ctx, before, text)
        case Verb.RESUME:
            await trips.resume(ctx.tx, ctx.actor, reading.name)
            await undo_setup.reply_with_undo(ctx, before, await _card(ctx))
        case _:
            await undo_setup.reply_with_undo(ctx, before, await _start_or_change(ctx, reading))
    return None


async def edit_message(ctx: MemberContext) -> None:
    """A trip that the message started is corrected in place, so that it keeps its expenses."""
    running, reading = ctx.group.trip, await _read(ctx)
    change = next(iter(await undo_setup.made_by_edited(ctx)), None)
    is_new_trip = (
        reading and reading.verb is Verb.CREATE and reading.name and not reading.is_doubtful
    )
    if not (
        reading and is_new_trip and running and change and running.id == change.started_trip_id
    ):
        return await trip(ctx)
    await trips.change(ctx.tx, ctx.actor, reading.name, reading.currency, reading.travellers)
    card = await _card(ctx)
    return ctx.redraw(undo_setup.subject_of(change), lambda _: with_undo(_, card, change.id))


async def list_trips(ctx: MemberContext, page: int) -> None:
    found, costs = await trips.of_group(ctx.tx), await setup.trip_costs(ctx.tx)
    ctx.show(view.overview(ctx.words, ctx.group, found, costs, ctx.tx.today, page))


async def show_travellers(ctx: MemberContext, trip_id: int, page: int) -> None:
    trips.running(ctx.tx, trip_id)
    card = await _card(ctx, page)
    tapped = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    has_undo = tapped and tapped[1].kind == undo_setup.KIND
    ctx.show(with_undo(ctx.words, card, tapped[1].id) if tapped and has_undo else card)


async def choose_traveller(
    ctx: MemberContext, trip_id: int, member_id: int, comes: int, page: int
) -> None:
    """The button says what it sets, so a double tap does not flip it back."""
    member = ctx.tapped_member(member_id)
    await trips.set_travelling(ctx.tx, ctx.actor, trip_id, member.id, bool(comes))
    ctx.toast = view.from_now_on(ctx.words)
    await show_travellers(ctx, trip_id, page)


async def _read(ctx: MemberContext) -> TripReading | None:
    """None if it is about the trip's expenses, as `add #3` and `add flights` are."""
    typed, names = ctx.incoming.typed, [each.name for each in await trips.of_group(ctx.tx)]
    said = read_bookings(typed, ctx.parse_context, names)
    if not said.words:
        is_named = said.numbers or await ctx.replied_subject("expense")
        if said.says_bookings or (is_named and (said.has_verb or "#" in typed.text)):
            return None
    try:
        return read_trip(typed, ctx.parse_context, names)
    except UnknownPerson:
        if said.has_verb and names:
            return None
        raise


def _confirmed(ctx: MemberContext, reading: TripReading) -> TripReading:
    """Ask before taking unknown words for a new trip's name, which would end the running one."""
    running = ctx.group.trip
    trips.require_valid_name(reading.name)
    if reading.verb in (Verb.CREATE, Verb.RENAME) and not (reading.name or reading.currency):
        raise Rejected(view.usage(ctx.words))
    if running and folded(reading.name) == folded(running.name) and reading.verb is Verb.CREATE:
        return replace(reading, verb=Verb.CHANGE, name="")
    is_about_running = running and folded(reading.name).startswith(f"{folded(running.name)} ")
    is_just_words = (reading.name.islower() or is_about_running) and not reading.currency
    if not (reading.is_doubtful or (running and is_just_words and reading.verb is Verb.CREATE)):
        return reading
    answer = ctx.choose("trip", *view.ask_what_is_meant(ctx.words, running, reading.name))
    if answer == view.END:
        return TripReading(Verb.END)
    verbs = {view.START: Verb.CREATE, view.RENAME: Verb.RENAME, view.SHOW: Verb.SHOW}
    return replace(reading, verb=verbs[answer])


async def _start_or_change(ctx: MemberContext, reading: TripReading) -> Screen:
    """With no trip running, a currency alone starts one of that name."""
    name, currency, ended = reading.name, reading.currency, None
    if reading.verb is Verb.CREATE or (currency and not ctx.group.trip):
        name = name or (currency.code if currency else "")
        ended = await trips.start(ctx.tx, ctx.actor, name, currency, reading.travellers)
    else:
        currency = currency or trips.running(ctx.tx).currency
        await trips.change(ctx.tx, ctx.actor, name, currency, reading.travellers)
    return await _card(ctx, ended=ended)


async def _card(ctx: MemberContext, page: int = 0, ended: Trip | None = None) -> Screen:
    earlier = await bookings.possible(ctx.tx, trips.running(ctx.tx))
    return view.card(ctx.words, ctx.group, page, ended, may_have_bookings=bool(earlier))
