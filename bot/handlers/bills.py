"""/bill: each friend taps what they had, and the payer closes it into one expense."""

from collections.abc import Iterable
from dataclasses import replace

from bot.conversation.interruptions import DeadButton, Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.delivery.cards import Subject
from bot.handlers.awaiting_currency import keep_until_currency
from bot.handlers.everyone import everyone_in
from bot.handlers.expense_terms import category_of, enrolled
from bot.handlers.message_edits import close_question, is_waiting_unchanged
from bot.parsing.bill import read_bill
from bot.parsing.people import read_people
from bot.parsing.unreadable import NoCurrency
from bot.views import bills as view
from domain.model.bills import Bill, Item
from domain.model.members import Person
from domain.model.money import Currency
from domain.model.splits import Portion
from domain.service import bills, members
from domain.store import bills as stored


@routes.command("bill")
async def open_bill(turn: Turn) -> None:
    if not turn.said.typed.text:
        raise Prompt(view.ask_items(turn.words))
    # It may turn out that the trip is over, and its currency with it.
    if turn.group.trip:
        await everyone_in(turn)
    try:
        bill = await _read(turn, turn.group.spending_currency)
    except NoCurrency:
        return await keep_until_currency(turn)
    if bill_id := await bills.create(turn.work, turn.said.origin, bill):
        card = view.card(turn.words, turn.names, bill_id, bill)
        turn.reply(card, subject=Subject("bill", bill_id))
    return None


@routes.edit("bill")
async def edit_bill(turn: Turn) -> None:
    bill_id = await stored.id_of(turn.work, turn.said.origin)
    earlier = await stored.lock(turn.work, bill_id) if bill_id else None
    if bill_id and earlier:
        edited = await _read(turn, earlier.currency)
        if saved := await bills.edit(turn.work, bill_id, earlier, edited):
            _redraw(turn, bill_id, saved)
        await close_question(turn)
    elif turn.said.typed.text and not await is_waiting_unchanged(turn):
        await open_bill(turn)
        if await stored.id_of(turn.work, turn.said.origin):
            await close_question(turn)


@routes.tap("had")
async def i_had_this(turn: Turn, bill_id: int, version: int, place: int) -> None:
    bill = await bills.take(turn.work, bill_id, version)
    if not 0 <= place < len(bill.items):
        raise DeadButton
    bill = await bills.toggle(turn.work, bill_id, bill, place, turn.me)
    _redraw(turn, bill_id, bill, place // view.ITEMS_A_PAGE)
    turn.toast = view.noted(turn.words, bill, place, turn.me.id)


@routes.reply_to("bill")
async def assign(turn: Turn, bill_id: int) -> None:
    """`2 @ben Gus`. Any other reply is the friends' own talk."""
    word, rest = turn.said.typed.first_word()
    if not (word := word.rstrip(".:")).isdecimal() or len(word) > 2 or not rest.text:
        return
    bill, place = await stored.lock(turn.work, bill_id), int(word) - 1
    if bill and bill.is_open and 0 <= place < len(bill.items) and _is_mine(turn, bill):
        had_by = await _enrolled(turn, read_people(rest, turn.context))
        bill = await bills.assign(turn.work, bill_id, bill, place, had_by)
        _redraw(turn, bill_id, bill, place // view.ITEMS_A_PAGE)


@routes.tap("bill_page")
async def turn_page(turn: Turn, bill_id: int, page: int) -> None:
    bill = await stored.lock(turn.work, bill_id)
    if bill is None:
        raise DeadButton
    _redraw(turn, bill_id, bill, page)


@routes.tap("bill_close")
async def close(turn: Turn, bill_id: int, version: int) -> None:
    tapped = bill = await _take_mine(turn, bill_id, version)
    everyone = tuple(member.id for member in turn.group.everyone)
    groups = {view.EVERYONE: everyone, view.ALL_DINERS: tapped.diners}
    for place in tapped.unclaimed:
        question = view.ask_who_had(turn.words, turn.names, tapped, place, everyone)
        answer = turn.choose(f"item {place}", *question)
        bill = bill.assigned(place, groups[answer] if answer in groups else (int(answer),))
    _redraw(turn, bill_id, await bills.close(turn.work, turn.me.id, bill_id, bill))


@routes.tap("bill_drop")
async def discard(turn: Turn, bill_id: int, version: int) -> None:
    bill = await _take_mine(turn, bill_id, version)
    if bill.diners:
        turn.choose("discard", *view.ask_to_discard(turn.words))
    _redraw(turn, bill_id, await bills.discard(turn.work, bill_id, bill))


async def _read(turn: Turn, currency: Currency | None) -> Bill:
    reading = read_bill(turn.said.typed, replace(turn.context, currency=currency))
    heading, trip = reading.heading, turn.group.trip
    await members.enrol(turn.work, turn.me)
    items = [Item(i.name, i.minor, await _enrolled(turn, i.had_by)) for i in reading.items]
    return Bill(
        title=heading.title,
        currency=reading.currency,
        day=heading.day or turn.group.day_of(turn.said.sent_at),
        items=tuple(items),
        extras=reading.extras,
        author_id=turn.me.id,
        payers=await enrolled(turn, heading.payers) or (Portion(turn.me.id),),
        category=category_of(turn, heading),
        trip_id=trip.id if trip else None,
    )


async def _enrolled(turn: Turn, people: Iterable[Person]) -> tuple[int, ...]:
    return tuple(sorted({(await members.enrol(turn.work, person)).id for person in people}))


def _is_mine(turn: Turn, bill: Bill) -> bool:
    owners = (bill.author_id, *(payer.who for payer in bill.payers))
    return turn.work.roster.is_among(turn.me.id, owners)


async def _take_mine(turn: Turn, bill_id: int, version: int) -> Bill:
    bill = await bills.take(turn.work, bill_id, version)
    if not _is_mine(turn, bill) and not turn.is_admin():
        raise Rejected(view.not_your_bill(turn.words))
    return bill


def _redraw(turn: Turn, bill_id: int, bill: Bill, page: int = 0) -> None:
    turn.redraw(Subject("bill", bill_id), lambda _: view.card(_, turn.names, bill_id, bill, page))
