"""/trip."""

from dataclasses import replace

from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.parsing.labels import read_ending, read_trip
from bot.views import trips as view
from domain.model import limits
from domain.model.groups import Trip
from domain.model.text import folded
from domain.service import trips
from domain.store import trips as stored


@routes.command("trip")
async def trip(turn: Turn) -> None:
    if not turn.said.typed.text:
        await list_trips(turn, 0)
    elif await _says_to_end(turn):
        ended = await trips.end(turn.work)
        totals = await stored.totals(turn.work, [ended.id])
        turn.reply(view.ended(turn.words, turn.group, ended, totals.get(ended.id, ())))
    else:
        await _start(turn)


@routes.tap("trips")
async def list_trips(turn: Turn, page: int) -> None:
    found = await stored.of_group(turn.work)
    totals = await stored.totals(turn.work, [each.id for each in found])
    turn.show(view.overview(turn.words, turn.group, found, totals, turn.work.today, page))


@routes.tap("travellers")
async def show_travellers(turn: Turn, trip_id: int, page: int) -> None:
    _running(turn, trip_id)
    turn.show(view.card(turn.words, turn.group, page))


@routes.tap("travels")
async def choose_traveller(turn: Turn, trip_id: int, member_id: int, comes: int, page: int) -> None:
    """The button says what it sets, so a double tap does not flip it back."""
    running = _running(turn, trip_id)
    tapped = {turn.tapped_member(member_id).id}
    at_home = running.stays_home - tapped if comes else running.stays_home | tapped
    await trips.leave_at_home(turn.work, running, at_home)
    turn.show(view.card(turn.words, turn.group, page))


async def _says_to_end(turn: Turn) -> bool:
    """`end` or `end Prague`, whereas `End of term` is a new trip."""
    name = read_ending(turn.said.typed.text, turn.context)
    if not name:
        return name is not None
    named = [each for each in await stored.of_group(turn.work) if folded(each.name) == name]
    if named and named[0].ended_at:
        raise Rejected(view.is_over(turn.words))
    return bool(named)


async def _start(turn: Turn) -> None:
    """Naming the running trip again sets its currency, and keeps its people and its total."""
    name, currency = read_trip(turn.said.typed.text, turn.context)
    if len(name) > limits.NAME_CHARACTERS:
        raise Rejected(view.name_too_long(turn.words, limits.NAME_CHARACTERS))
    running, ended = turn.group.trip, None
    if running and folded(name) in (folded(running.name), currency and folded(currency.code)):
        await trips.change(turn.work, replace(running, currency=currency or running.currency))
    else:
        ended = running and await trips.end(turn.work)
        await trips.start(turn.work, name, currency)
    turn.reply(view.card(turn.words, turn.group, 0, ended))


def _running(turn: Turn, trip_id: int) -> Trip:
    running = turn.group.trip
    if running is None or running.id != trip_id:
        raise Rejected(view.is_over(turn.words))
    return running
