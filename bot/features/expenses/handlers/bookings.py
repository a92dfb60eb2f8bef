"""Putting earlier expenses on a trip: by `/trip add`, by buttons, or by a word about one card."""

from collections.abc import Sequence

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.features.expenses.handlers.cards import replied_expenses
from bot.features.expenses.handlers.choosing import all_or_one_of
from bot.features.expenses.views import bookings as view
from bot.language.commands.bookings import BookingsReading, read_bookings, says_trip
from bot.language.text.tokens import keys_of
from bot.language.text.typed import Typed
from domain.core.model.groups import Trip
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense
from domain.expenses.service import bookings
from domain.people.model.refusals import NoTrip
from domain.people.service import trips
from domain.setup import service as setup


async def by_command(ctx: MemberContext) -> None:
    """Words that fit several expenses offer those, and no words offer all."""
    reading, trip = await _read(ctx, ctx.incoming.typed)
    if trip is None:
        raise NoTrip
    numbers = [*reading.numbers]
    if reading.words:
        offered = await bookings.possible(ctx.tx, trip)
        wanted = set(keys_of(" ".join(reading.words)))
        fitting = [each for each in offered if wanted.intersection(keys_of(each.terms.title))]
        if not fitting:
            raise Rejected(view.nothing_fits(ctx.words, " ".join(reading.words)))
        if len(fitting) > 1 or numbers:
            return await offer(ctx, trip.id)
        numbers = [fitting[0].number]
    if not numbers:
        numbers = [each.number for each in all_or_one_of(ctx, await replied_expenses(ctx))]
    if not numbers:
        return await offer(ctx, trip.id)
    await _put(ctx, numbers, trip, is_on=reading.is_on)
    text = view.moved(ctx.words, trip, numbers, await _totals(ctx, trip), is_on=reading.is_on)
    return ctx.reply(text)


async def puts_on_trip(ctx: MemberContext, listed: Sequence[Expense], typed: Typed) -> bool:
    """Does so if that is all that a correction says, as `it is for the trip` does."""
    if not says_trip(typed, ctx.parse_context, ctx.group.trip.name if ctx.group.trip else None):
        return False
    reading, trip = await _read(ctx, typed)
    if trip is None or reading.words or reading.numbers or "?" in typed.text:
        return False
    numbers = [each.number for each in all_or_one_of(ctx, listed)]
    if not await _put(ctx, numbers, trip, is_on=reading.is_on):
        totals = await _totals(ctx, trip)
        ctx.reply(view.moved(ctx.words, trip, numbers, totals, is_on=reading.is_on), is_aside=True)
    return True


async def offer(ctx: MemberContext, trip_id: int) -> None:
    trip = await _find(ctx, trip_id)
    offered = await bookings.possible(ctx.tx, trip)
    ctx.reply(view.picker(ctx.words, trip, offered, await _totals(ctx, trip), 0))


async def turn_page(ctx: MemberContext, trip_id: int, page: int) -> None:
    trip = await _find(ctx, trip_id)
    offered = await bookings.possible(ctx.tx, trip)
    ctx.show(view.picker(ctx.words, trip, offered, await _totals(ctx, trip), page))


async def tick(ctx: MemberContext, trip_id: int, number: int, is_on: int, page: int) -> None:
    await _put(ctx, [number], await _find(ctx, trip_id), is_on=bool(is_on))
    await turn_page(ctx, trip_id, page)


async def _put(ctx: MemberContext, numbers: list[int], trip: Trip, *, is_on: bool) -> list[int]:
    return (await bookings.put_on_trip(ctx.tx, ctx.actor, numbers, trip.id, is_on)).value


async def _read(ctx: MemberContext, typed: Typed) -> tuple[BookingsReading, Trip | None]:
    known = await trips.of_group(ctx.tx)
    reading = read_bookings(typed, ctx.parse_context, (each.name for each in known))
    if reading.trip_name is None and ctx.group.trip:
        return reading, ctx.group.trip
    return reading, next((each for each in known if reading.trip_name in (None, each.name)), None)


async def _find(ctx: MemberContext, trip_id: int) -> Trip:
    for trip in await trips.of_group(ctx.tx):
        if trip.id == trip_id:
            return trip
    raise DeadButton


async def _totals(ctx: MemberContext, trip: Trip) -> Sequence[Money]:
    return (await setup.trip_costs(ctx.tx)).get(trip.id, ())
