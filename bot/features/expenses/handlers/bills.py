"""/bill: each friend taps what they had, and the payer closes it into one expense."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.headcount import count_heads
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.views import outdated
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import lines
from bot.features.expenses.handlers import pictures
from bot.features.expenses.handlers.adding import COMPLETES
from bot.features.expenses.handlers.card_replies import refuse_correction, reply_to_expense
from bot.features.expenses.handlers.interpreting import ask_who_everyone_is, defaults_of
from bot.features.expenses.views import bills as view
from bot.features.expenses.views import corrections
from bot.features.people.handlers.settings import keep_until_currency
from bot.language.commands.bill import lines_of, read_bill
from bot.language.commands.bill_counts import read_counts
from bot.language.commands.bill_fixes import read_fix
from bot.language.commands.bill_lines import BillRole
from bot.language.commands.captions import lacks_amount
from bot.language.commands.instructions import Verb
from bot.language.commands.people import read_people
from bot.language.text.typed import Typed, prefixed
from bot.language.text.unreadable import NoCurrency
from bot.language.text.vocabulary import is_just
from domain.core.model.events import BooksRestored
from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.expenses.model.bills import Bill, BillItem
from domain.expenses.model.expenses import Receipt
from domain.expenses.model.splits import Portion
from domain.expenses.service import bills
from domain.people.service import membership

# A key of `Incoming.answers`: the command's own text, when the items come in a reply.
HEADING = "heading"
# `/bill close` must not open a bill called "close".
_SUBCOMMANDS = (Verb.SHOW, Verb.REMOVE, Verb.END, Verb.UNDO, Verb.CHANGE, Verb.RESUME)


async def open_bill(ctx: MemberContext) -> None:
    incoming = ctx.incoming
    if (picture := pictures.unread(incoming)) and lacks_amount(incoming.typed, ctx.parse_context):
        heading = incoming.answers.get(HEADING)
        caption = prefixed(heading, incoming.typed).cut(0) if heading else incoming.typed
        return await pictures.read(ctx, picture, caption, {COMPLETES: incoming.origin})
    if not incoming.typed.text:
        raise Prompt(view.ask_items(ctx.words))
    if is_just(incoming.typed.text, ctx.parse_context, *_SUBCOMMANDS):
        raise Rejected(view.has_no_subcommands(ctx.words))
    if len(lines_of(incoming.typed)) == 1 and HEADING not in incoming.answers:
        ctx.incoming = incoming.answering(HEADING, incoming.typed.text)
        raise Prompt(view.ask_items_of(ctx.words, incoming.typed.text))
    # The answer may end the trip, which changes the bill's default currency.
    if ctx.group.trip:
        await ask_who_everyone_is(ctx)
        await count_heads(ctx)
    try:
        bill = await _read(ctx, ctx.group.spending_currency, incoming.answers)
    except NoCurrency:
        return await keep_until_currency(ctx)
    if bill_id := await bills.create(ctx.tx, ctx.actor, incoming.origin, bill):
        card = view.card(ctx.words, ctx.names, bill_id, bill)
        ctx.reply(card, subject=Subject("bill", bill_id))
    return None


async def edit_bill(ctx: MemberContext) -> None:
    if found := await bills.of_message(ctx.tx, ctx.incoming.origin):
        bill_id, earlier = found
        if earlier.is_scanned:
            raise Rejected(
                lines(outdated.not_applied(ctx.words, "/bill"), view.how_to_fix(ctx.words))
            )
        edited = await _read(ctx, earlier.currency, {**earlier.answers, **ctx.incoming.answers})
        result = await bills.edit(ctx.tx, ctx.actor, bill_id, edited)
        _redraw(ctx, bill_id, result.bill)
        if result.to_tap_again:
            ctx.reply(view.tap_again(ctx.words, ctx.names, result.to_tap_again))
    elif ctx.incoming.typed.text or pictures.unread(ctx.incoming):
        await open_bill(ctx)


async def toggle_item(ctx: MemberContext, bill_id: int, version: int, place: int) -> None:
    bill = await bills.toggle(ctx.tx, ctx.actor, bill_id, version, place)
    _redraw(ctx, bill_id, bill, place // view.ITEMS_A_PAGE)
    ctx.toast = view.toggled(ctx.words, bill, place, ctx.me.id)


async def give_one_back(ctx: MemberContext, bill_id: int, version: int, place: int) -> None:
    bill = await bills.give_one_back(ctx.tx, ctx.actor, bill_id, version, place)
    _redraw(ctx, bill_id, bill, place // view.ITEMS_A_PAGE)
    ctx.toast = view.toggled(ctx.words, bill, place, ctx.me.id)


async def assign(ctx: MemberContext, bill_id: int) -> None:
    """A reply such as `2 @ben Gus` or `2 me 4 Ben 2`. To a closed bill, it is about the expense."""
    bill = await bills.find(ctx.tx, bill_id)
    word, rest = ctx.incoming.typed.first_word()
    word = word.rstrip(".:")
    place = int(word) - 1 if word.isdecimal() and len(word) <= 2 and rest.text else -1
    if not (bill and bill.is_open):
        await reply_to_expense(ctx)
    elif bill.is_scanned and (
        fix := read_fix(ctx.incoming.typed, replace(ctx.parse_context, currency=bill.currency))
    ):
        bill = await bills.correct(ctx.tx, ctx.actor, bill_id, fix)
        _redraw(ctx, bill_id, bill, max(place, 0) // view.ITEMS_A_PAGE)
        ctx.reply(view.is_fixed(ctx.words, bill))
    elif not 0 <= place < len(bill.items):
        advice = view.how_to_fix if bill.is_scanned else corrections.bill_needs_an_edit
        refuse_correction(ctx, advice(ctx.words))
    elif bills.may_assign(ctx.tx, ctx.actor, bill):
        counted = read_counts(rest, ctx.parse_context)
        had_by = counted or read_people(rest, ctx.parse_context)
        bill = await bills.assign(
            ctx.tx, ctx.actor, bill_id, place, had_by, is_counted=bool(counted)
        )
        _redraw(ctx, bill_id, bill, place // view.ITEMS_A_PAGE)


async def turn_page(ctx: MemberContext, bill_id: int, page: int) -> None:
    bill = await bills.find(ctx.tx, bill_id)
    if bill is None:
        raise DeadButton
    _redraw(ctx, bill_id, bill, page)


async def close(ctx: MemberContext, bill_id: int, version: int) -> None:
    bill = await bills.find_to_change(ctx.tx, ctx.actor, bill_id, version)
    everyone = tuple(member.id for member in ctx.group.everyone)
    groups = {view.EVERYONE: everyone, view.ALL_DINERS: bill.diners}
    had_by = {}
    for place in bill.unclaimed:
        question = view.ask_who_had(ctx.words, ctx.names, bill, place, everyone)
        answer = ctx.choose(f"item {place}", *question)
        groups[view.SAME_PEOPLE] = bill.items[place].had_by
        had_by[place] = groups[answer] if answer in groups else (int(answer),)
    _redraw(ctx, bill_id, await bills.close(ctx.tx, ctx.actor, bill_id, version, had_by))


async def discard(ctx: MemberContext, bill_id: int, version: int) -> None:
    bill = await bills.find_to_change(ctx.tx, ctx.actor, bill_id, version)
    if bill.diners:
        ctx.choose("discard", *view.ask_to_discard(ctx.words))
    _redraw(ctx, bill_id, await bills.discard(ctx.tx, ctx.actor, bill_id, version))


async def redraw_open_bills(ctx: GroupContext, events: list[BooksRestored]) -> None:
    for bill_id, bill in (await bills.all_open(ctx.tx)).items():
        _redraw(ctx, bill_id, bill)


def _lines(typed: Typed, answers: Mapping[str, str]) -> list[Typed]:
    found, heading = lines_of(typed), answers.get(HEADING)
    # Some people repeat the title above the items.
    if heading is None or (found and folded(heading) == folded(found[0].text)):
        return found
    return [Typed(heading), *found]


async def _read(ctx: MemberContext, currency: Currency | None, answers: Mapping[str, str]) -> Bill:
    def ask(typed: str, roles: Sequence[BillRole]) -> BillRole:
        key = f"line:{typed}"
        if answers.get(key) in roles:
            return BillRole(answers[key])
        return BillRole(ctx.choose(key, *view.ask_role(ctx.words, typed, roles)))

    context = replace(ctx.parse_context, currency=currency, answers=answers)
    reading = read_bill(_lines(ctx.incoming.typed, answers), context, ask)
    heading, trip, defaults = reading.heading, ctx.group.trip, defaults_of(ctx)
    items = []
    for item in reading.items:
        had_by = await membership.identify(ctx.tx, ctx.actor, *item.had_by)
        line = BillItem(item.name, item.minor, quantity=item.quantity)
        if had_by:
            line = line.given_to((member.id for member in had_by), is_counted=item.is_counted)
        items.append(replace(line, named=line.had_by))
    named = await membership.identify(ctx.tx, ctx.actor, *(each.who for each in heading.payers))
    payers = map(Portion.given_to, heading.payers, (member.id for member in named))
    return Bill(
        title=heading.title,
        currency=reading.currency,
        day=heading.day or defaults.day,
        items=tuple(items),
        extras=reading.extras,
        author_id=ctx.me.id,
        payers=tuple(payers) or (Portion(ctx.me.id),),
        category=defaults.category_for(heading.title, heading.category),
        trip_id=trip.id if trip else None,
        included=reading.included,
        answers=dict(answers),
        receipt=Receipt(file.id, file.kind) if (file := ctx.incoming.file) else None,
    )


def _redraw(ctx: GroupContext, bill_id: int, bill: Bill, page: int = 0) -> None:
    ctx.redraw(Subject("bill", bill_id), lambda _: view.card(_, ctx.names, bill_id, bill, page))
