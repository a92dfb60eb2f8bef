"""/trip."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.delivery.outbound import cards
from bot.delivery.outbound.screen import Screen
from bot.features.people.handlers import undo_setup
from bot.features.people.views import trips as view
from bot.features.people.views.undo_setup import with_undo
from bot.language.commands.instructions import Verb
from bot.language.commands.trips import TripReading, read_trip
from domain.core.model import limits
from domain.core.model.groups import Trip
from domain.core.model.text import folded
from domain.expenses.store import expenses
from domain.people.service import trips
from domain.people.store import trips as stored
from domain.setup.service import Undoable


async def trip(ctx: MemberContext) -> None:
    undoable = await undo_setup.begin(ctx)
    reading = _settled(ctx, await _read(ctx))
    match reading.verb:
        case Verb.SHOW:
            await list_trips(ctx, 0)
        case Verb.UNDO:
            await undo_setup.undo_latest(ctx, lambda change: change.after.trips)
        case Verb.END:
            await _end(ctx, undoable, reading.name)
        case Verb.RESUME:
            await trips.resume(ctx.tx, reading.name)
            await undo_setup.reply_with_undo(ctx, undoable, view.card(ctx.words, ctx.group, 0))
        case _:
            await undo_setup.reply_with_undo(ctx, undoable, await _start_or_change(ctx, reading))


async def edit_message(ctx: MemberContext) -> None:
    """A trip that the message started is corrected in place, so that it keeps its expenses."""
    running, reading = ctx.group.trip, await _read(ctx)
    change = next(iter(await undo_setup.made_by_edited(ctx)), None)
    is_new_trip = reading.verb is Verb.CREATE and reading.name and not reading.is_doubtful
    if not (is_new_trip and running and change and running.id == change.started_trip_id):
        return await trip(ctx)
    await trips.change(ctx.tx, replace(running, currency=reading.currency))
    card = await _start_or_change(ctx, _settled(ctx, replace(reading, verb=Verb.RENAME)))
    return ctx.redraw(undo_setup.subject_of(change), lambda _: with_undo(_, card, change.id))


async def list_trips(ctx: MemberContext, page: int) -> None:
    found = await stored.of_group(ctx.tx)
    totals = await expenses.trip_totals(ctx.tx, [each.id for each in found])
    ctx.show(view.overview(ctx.words, ctx.group, found, totals, ctx.tx.today, page))


async def show_travellers(ctx: MemberContext, trip_id: int, page: int) -> None:
    _running(ctx, trip_id)
    card = view.card(ctx.words, ctx.group, page)
    tapped = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    has_undo = tapped and tapped[1].kind == undo_setup.KIND
    ctx.show(with_undo(ctx.words, card, tapped[1].id) if tapped and has_undo else card)


async def choose_traveller(
    ctx: MemberContext, trip_id: int, member_id: int, comes: int, page: int
) -> None:
    """The button says what it sets, so a double tap does not flip it back."""
    running = _running(ctx, trip_id)
    tapped = {ctx.tapped_member(member_id).id}
    at_home = running.stays_home - tapped if comes else running.stays_home | tapped
    await trips.leave_at_home(ctx.tx, running, at_home)
    await show_travellers(ctx, trip_id, page)


async def _read(ctx: MemberContext) -> TripReading:
    names = [each.name for each in await stored.of_group(ctx.tx)]
    return read_trip(ctx.incoming.typed, ctx.parse_context, names)


def _settled(ctx: MemberContext, reading: TripReading) -> TripReading:
    """A word that is not known may still be an instruction, and must not end a trip unasked."""
    running = ctx.group.trip
    if len(reading.name) > limits.NAME_CHARACTERS:
        raise Rejected(view.name_too_long(ctx.words, limits.NAME_CHARACTERS))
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


async def _end(ctx: MemberContext, undoable: Undoable, name: str) -> None:
    if name and not (ctx.group.trip and folded(ctx.group.trip.name) == name):
        raise Rejected(view.is_over(ctx.words))
    ended = await trips.end(ctx.tx)
    totals = (await expenses.trip_totals(ctx.tx, [ended.id])).get(ended.id, ())
    await undo_setup.reply_with_undo(ctx, undoable, view.ended(ctx.words, ctx.group, ended, totals))


async def _start_or_change(ctx: MemberContext, reading: TripReading) -> Screen:
    """With no trip on, a lone currency starts one of that name."""
    tx, currency, ended = ctx.tx, reading.currency, None
    if reading.verb is Verb.CREATE or (currency and not ctx.group.trip):
        ended = ctx.group.trip and await trips.end(tx)
        await trips.start(tx, reading.name or (currency.code if currency else ""), currency)
    else:
        running = trips.running(tx)
        name, currency = reading.name or running.name, currency or running.currency
        await trips.change(tx, replace(running, name=name, currency=currency))
    if reading.travellers:
        await trips.choose_travellers(tx, reading.travellers)
    return view.card(ctx.words, ctx.group, 0, ended)


def _running(ctx: MemberContext, trip_id: int) -> Trip:
    running = ctx.group.trip
    if running is None or running.id != trip_id:
        raise Rejected(view.is_over(ctx.words))
    return running
