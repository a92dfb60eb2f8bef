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
from domain.core.model.text import folded
from domain.people.service import trips
from domain.setup import service as setup


async def trip(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    reading = _confirmed(ctx, await _read(ctx))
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
            await undo_setup.reply_with_undo(ctx, before, view.card(ctx.words, ctx.group, 0))
        case _:
            await undo_setup.reply_with_undo(ctx, before, await _start_or_change(ctx, reading))


async def edit_message(ctx: MemberContext) -> None:
    """A trip that the message started is corrected in place, so that it keeps its expenses."""
    running, reading = ctx.group.trip, await _read(ctx)
    change = next(iter(await undo_setup.made_by_edited(ctx)), None)
    is_new_trip = reading.verb is Verb.CREATE and reading.name and not reading.is_doubtful
    if not (is_new_trip and running and change and running.id == change.started_trip_id):
        return await trip(ctx)
    await trips.change(ctx.tx, ctx.actor, reading.name, reading.currency, reading.travellers)
    card = view.card(ctx.words, ctx.group, 0)
    return ctx.redraw(undo_setup.subject_of(change), lambda _: with_undo(_, card, change.id))


async def list_trips(ctx: MemberContext, page: int) -> None:
    found, costs = await trips.of_group(ctx.tx), await setup.trip_costs(ctx.tx)
    ctx.show(view.overview(ctx.words, ctx.group, found, costs, ctx.tx.today, page))


async def show_travellers(ctx: MemberContext, trip_id: int, page: int) -> None:
    trips.running(ctx.tx, trip_id)
    card = view.card(ctx.words, ctx.group, page)
    tapped = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    has_undo = tapped and tapped[1].kind == undo_setup.KIND
    ctx.show(with_undo(ctx.words, card, tapped[1].id) if tapped and has_undo else card)


async def choose_traveller(
    ctx: MemberContext, trip_id: int, member_id: int, comes: int, page: int
) -> None:
    """The button says what it sets, so a double tap does not flip it back."""
    member = ctx.tapped_member(member_id)
    await trips.set_travelling(ctx.tx, ctx.actor, trip_id, member.id, bool(comes))
    await show_travellers(ctx, trip_id, page)


async def _read(ctx: MemberContext) -> TripReading:
    names = [each.name for each in await trips.of_group(ctx.tx)]
    return read_trip(ctx.incoming.typed, ctx.parse_context, names)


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
    return view.card(ctx.words, ctx.group, 0, ended)
