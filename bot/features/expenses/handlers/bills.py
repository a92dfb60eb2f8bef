"""/bill: each friend taps what they had, and the payer closes it into one expense."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.chat.contexts import Occasion, Turn
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.routes import routes
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.awaiting_currency import keep_until_currency
from bot.features.expenses.handlers.card_replies import refuse_correction, reply_to_expense
from bot.features.expenses.handlers.everyone import everyone_in
from bot.features.expenses.handlers.terms import category_of, enrolled
from bot.features.expenses.views import bills as view
from bot.features.expenses.views import corrections
from bot.features.setup.handlers.restores import BooksRestored
from bot.language.commands.bill import lines_of, read_bill
from bot.language.commands.bill_lines import Role
from bot.language.commands.instructions import Verb
from bot.language.commands.people import read_people
from bot.language.text.labels import is_just
from bot.language.text.typed import Typed
from bot.language.text.unreadable import NoCurrency
from domain.core.model.members import Person
from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.expenses.model.bills import Bill, Item
from domain.expenses.model.splits import Portion
from domain.expenses.service import bills
from domain.expenses.store import bills as stored
from domain.people.service import members

# A key of `Said.answers`: what the command said, where its items came in a reply.
HEADING = "heading"
# `/bill close` is no bill called "close".
_ORDERS = (Verb.SHOW, Verb.REMOVE, Verb.END, Verb.UNDO, Verb.CHANGE, Verb.RESUME)


@routes.command("bill")
async def open_bill(turn: Turn) -> None:
    said = turn.said
    if not said.typed.text:
        raise Prompt(view.ask_items(turn.words))
    if is_just(said.typed.text, turn.context, *_ORDERS):
        raise Rejected(view.takes_no_orders(turn.words))
    if len(lines_of(said.typed)) == 1 and HEADING not in said.answers:
        turn.said = said.answering(HEADING, said.typed.text)
        raise Prompt(view.ask_items_of(turn.words, said.typed.text))
    # It may turn out that the trip is over, and its currency with it.
    if turn.group.trip:
        await everyone_in(turn)
    try:
        bill = await _read(turn, turn.group.spending_currency, said.answers)
    except NoCurrency:
        return await keep_until_currency(turn)
    if bill_id := await bills.create(turn.work, said.origin, bill):
        card = view.card(turn.words, turn.names, bill_id, bill)
        turn.reply(card, subject=Subject("bill", bill_id))
    return None


@routes.edit("bill")
async def edit_bill(turn: Turn) -> None:
    if bill_id := await stored.id_of(turn.work, turn.said.origin):
        earlier = await bills.take(turn.work, bill_id)
        edited = await _read(turn, earlier.currency, {**earlier.answers, **turn.said.answers})
        result = await bills.edit(turn.work, bill_id, earlier, edited)
        _redraw(turn, bill_id, result.bill)
        if result.to_tap_again:
            turn.reply(view.tap_again(turn.words, turn.names, result.to_tap_again))
    elif turn.said.typed.text:
        await open_bill(turn)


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
    """`2 @ben Gus`. Once it is closed, a reply is about its expense."""
    bill = await stored.lock(turn.work, bill_id)
    word, rest = turn.said.typed.first_word()
    word = word.rstrip(".:")
    place = int(word) - 1 if word.isdecimal() and len(word) <= 2 and rest.text else -1
    if not (bill and bill.is_open):
        await reply_to_expense(turn)
    elif not 0 <= place < len(bill.items):
        refuse_correction(turn, corrections.bill_needs_an_edit(turn.words))
    elif _is_mine(turn, bill):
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


@routes.announces(BooksRestored)
async def redraw_open_bills(occasion: Occasion, events: list[BooksRestored]) -> None:
    for bill_id, bill in (await stored.open_ones(occasion.work)).items():
        _redraw(occasion, bill_id, bill)


def _lines(typed: Typed, answers: Mapping[str, str]) -> list[Typed]:
    lines, heading = lines_of(typed), answers.get(HEADING)
    # Some repeat the title above the items.
    if heading is None or (lines and folded(heading) == folded(lines[0].text)):
        return lines
    return [Typed(heading), *lines]


async def _read(turn: Turn, currency: Currency | None, answers: Mapping[str, str]) -> Bill:
    def ask(typed: str, roles: Sequence[Role]) -> Role:
        key = f"line:{typed}"
        if answers.get(key) in roles:
            return Role(answers[key])
        return Role(turn.choose(key, *view.ask_role(turn.words, typed, roles)))

    context = replace(turn.context, currency=currency, answers=answers)
    reading = read_bill(_lines(turn.said.typed, answers), context, ask)
    heading, trip = reading.heading, turn.group.trip
    await members.enrol(turn.work, turn.me)
    items = []
    for item in reading.items:
        named = await _enrolled(turn, item.had_by)
        items.append(Item(item.name, item.minor, had_by=named, named=named))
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
        included=reading.included,
        answers=dict(answers),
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


def _redraw(occasion: Occasion, bill_id: int, bill: Bill, page: int = 0) -> None:
    occasion.redraw(
        Subject("bill", bill_id), lambda _: view.card(_, occasion.names, bill_id, bill, page)
    )
