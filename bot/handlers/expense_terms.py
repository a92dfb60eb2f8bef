"""From what was typed to an expense's terms: who "everyone" is, and who counts how much."""

from collections.abc import Iterable

from bot.conversation.turn import Turn
from bot.handlers.everyone import everyone_in
from bot.parsing.categories import suggest_category
from bot.parsing.readings import ExpenseReading
from domain.model.expenses import Split, Terms
from domain.model.members import Person
from domain.model.splits import Portion
from domain.service import members, sharing


async def terms_of(turn: Turn, reading: ExpenseReading) -> Terms:
    """Whoever is named as a payer or a sharer joins the group."""
    assert reading.amount is not None
    payers = await enrolled(turn, reading.payers) or (Portion(turn.me.id),)
    trip = turn.group.trip
    return Terms(
        title=reading.title,
        amount=reading.amount,
        day=reading.day or turn.group.day_of(turn.said.sent_at),
        split=await split_of(turn, reading, payers),
        category=reading.category or suggest_category(reading.title, turn.group.language),
        trip_id=trip.id if trip else None,
    )


async def split_of(turn: Turn, reading: ExpenseReading, payers: tuple[Portion[int], ...]) -> Split:
    named = {portion.who: portion for portion in await enrolled(turn, reading.sharers)}
    excluded = [(await members.identify(turn.work, person)).id for person in reading.excluded]
    everyone = reading.everyone or not named
    implied = await everyone_in(turn) if everyone else []
    if reading.with_payer:
        implied += [payer.who for payer in payers]
    sharers = {who: Portion(who) for who in implied if who not in excluded} | named
    return Split(
        payers=payers,
        sharers=await sharing.weighed(turn.work, sharers.values(), reading.period),
        everyone=everyone,
        excluded=tuple(excluded),
        period=reading.period,
        original=reading.original,
    )


async def enrolled(turn: Turn, portions: Iterable[Portion[Person]]) -> tuple[Portion[int], ...]:
    return tuple(
        [
            Portion(
                (await members.enrol(turn.work, portion.who)).id,
                portion.exact_minor,
                portion.percent,
                portion.weight,
                portion.extra_minor,
            )
            for portion in portions
        ]
    )
