"""/trip."""

from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.delivery.outbound import cards
from bot.features.people.handlers import undo_setup
from bot.features.people.views import trips as view
from bot.features.people.views.undo_setup import with_undo
from bot.language.commands.instructions import Verb
from bot.language.commands.trips import TripReading, read_trip
from domain.core.model import limits
from domain.core.model.groups import Trip
from domain.core.model.text import folded
from domain.people.service import trips
from domain.people.service.setup import Undoable
from domain.people.store import trips as stored


@routes.command("trip", exclusive=True)
async def trip(turn: Turn) -> None:
    undoable = await undo_setup.begin(turn)
    reading = _settled(turn, await _read(turn))
    match reading.verb:
        case Verb.SHOW:
            await list_trips(turn, 0)
        case Verb.UNDO:
            await undo_setup.undo_latest(turn, lambda change: change.after.trips)
        case Verb.END:
            await _end(turn, undoable, reading.name)
        case Verb.RESUME:
            await trips.resume(turn.work, reading.name)
            await undo_setup.reply_with_undo(turn, undoable, view.card(turn.words, turn.group, 0))
        case _:
            await undo_setup.reply_with_undo(turn, undoable, await _start_or_change(turn, reading))


@routes.edit("trip", exclusive=True)
async def edit_message(turn: Turn) -> None:
    """A trip that the message started is corrected in place, so that it keeps its expenses."""
    running, reading = turn.group.trip, await _read(turn)
    change = next(iter(await undo_setup.made_by_edited(turn)), None)
    is_new_trip = reading.verb is Verb.CREATE and reading.name and not reading.is_doubtful
    if not (is_new_trip and running and change and running.id == change.started_trip_id):
        return await trip(turn)
    await trips.change(turn.work, replace(running, currency=reading.currency))
    card = await _start_or_change(turn, _settled(turn, replace(reading, verb=Verb.RENAME)))
    return turn.redraw(undo_setup.subject_of(change), lambda _: with_undo(_, card, change.id))


@routes.tap("trips")
async def list_trips(turn: Turn, page: int) -> None:
    found = await stored.of_group(turn.work)
    totals = await stored.totals(turn.work, [each.id for each in found])
    turn.show(view.overview(turn.words, turn.group, found, totals, turn.work.today, page))


@routes.tap("travellers")
async def show_travellers(turn: Turn, trip_id: int, page: int) -> None:
    _running(turn, trip_id)
    card = view.card(turn.words, turn.group, page)
    tapped = await cards.at_message(turn.connection, turn.said.chat_id, turn.said.message_id)
    has_undo = tapped and tapped[1].kind == undo_setup.KIND
    turn.show(with_undo(turn.words, card, tapped[1].id) if tapped and has_undo else card)


@routes.tap("travels", exclusive=True)
async def choose_traveller(turn: Turn, trip_id: int, member_id: int, comes: int, page: int) -> None:
    """The button says what it sets, so a double tap does not flip it back."""
    running = _running(turn, trip_id)
    tapped = {turn.tapped_member(member_id).id}
    at_home = running.stays_home - tapped if comes else running.stays_home | tapped
    await trips.leave_at_home(turn.work, running, at_home)
    await show_travellers(turn, trip_id, page)


async def _read(turn: Turn) -> TripReading:
    names = [each.name for each in await stored.of_group(turn.work)]
    return read_trip(turn.said.typed, turn.context, names)


def _settled(turn: Turn, reading: TripReading) -> TripReading:
    """A word that is not known may still be an instruction, and must not end a trip unasked."""
    running = turn.group.trip
    if len(reading.name) > limits.NAME_CHARACTERS:
        raise Rejected(view.name_too_long(turn.words, limits.NAME_CHARACTERS))
    if reading.verb in (Verb.CREATE, Verb.RENAME) and not (reading.name or reading.currency):
        raise Rejected(view.usage(turn.words))
    if running and folded(reading.name) == folded(running.name) and reading.verb is Verb.CREATE:
        return replace(reading, verb=Verb.CHANGE, name="")
    is_about_running = running and folded(reading.name).startswith(f"{folded(running.name)} ")
    is_just_words = (reading.name.islower() or is_about_running) and not reading.currency
    if not (reading.is_doubtful or (running and is_just_words and reading.verb is Verb.CREATE)):
        return reading
    answer = turn.choose("trip", *view.ask_what_is_meant(turn.words, running, reading.name))
    if answer == view.END:
        return TripReading(Verb.END)
    verbs = {view.START: Verb.CREATE, view.RENAME: Verb.RENAME, view.SHOW: Verb.SHOW}
    return replace(reading, verb=verbs[answer])


async def _end(turn: Turn, undoable: Undoable, name: str) -> None:
    if name and not (turn.group.trip and folded(turn.group.trip.name) == name):
        raise Rejected(view.is_over(turn.words))
    ended = await trips.end(turn.work)
    totals = (await stored.totals(turn.work, [ended.id])).get(ended.id, ())
    await undo_setup.reply_with_undo(
        turn, undoable, view.ended(turn.words, turn.group, ended, totals)
    )


async def _start_or_change(turn: Turn, reading: TripReading) -> Screen:
    """With no trip on, a lone currency starts one of that name."""
    work, currency, ended = turn.work, reading.currency, None
    if reading.verb is Verb.CREATE or (currency and not turn.group.trip):
        ended = turn.group.trip and await trips.end(work)
        await trips.start(work, reading.name or (currency.code if currency else ""), currency)
    else:
        running = trips.running(work)
        name, currency = reading.name or running.name, currency or running.currency
        await trips.change(work, replace(running, name=name, currency=currency))
    if reading.travellers:
        await trips.choose_travellers(work, reading.travellers)
    return view.card(turn.words, turn.group, 0, ended)


def _running(turn: Turn, trip_id: int) -> Trip:
    running = turn.group.trip
    if running is None or running.id != trip_id:
        raise Rejected(view.is_over(turn.words))
    return running
