"""/collect and /pot: starting one, and showing, changing or closing it."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.headcount import count_heads
from bot.chat.interruptions import Prompt, Rejected
from bot.delivery.outbound.screen import lines
from bot.features.collections.handlers import cards
from bot.features.collections.views import messages as view
from bot.features.expenses.handlers.adding import AMOUNT, completed
from bot.features.expenses.handlers.interpreting import defaults_of
from bot.features.expenses.views.summaries import summary
from bot.features.people.handlers.settings import keep_until_currency
from bot.language.commands.collections import Order, read_collection, read_order
from bot.language.commands.instructions import Verb
from bot.language.text.typed import Typed
from bot.language.text.unreadable import NoAmount, NoCurrency
from domain.collections.model.collections import Checklist, CollectionReading
from domain.collections.service import checklists, collections
from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.expenses.service import expenses

_MOST_EXPENSES_SHOWN = 10


async def run(is_pot: bool, ctx: MemberContext) -> None:
    typed, amount = ctx.incoming.typed, ctx.incoming.answers.get(AMOUNT)
    order = read_order(completed(typed, amount), ctx.parse_context)
    if order.verb is Verb.SHOW:
        return await (_show_pot if is_pot else _show_collections)(ctx)
    if order.verb:
        return await _change(ctx, await _meant(ctx, is_pot), order)
    await count_heads(ctx)
    try:
        if is_pot and ctx.group.pot:
            return await _top_up(ctx, order)
        return await _start(ctx, is_pot, _read(ctx, order.rest))
    except NoCurrency:
        return await keep_until_currency(ctx)
    except NoAmount:
        raise Prompt(view.ask_how_much(ctx.words), AMOUNT) from None


async def follow_edit(is_pot: bool, ctx: MemberContext) -> None:
    collection = await checklists.of_message(ctx.tx, ctx.incoming.origin)
    order = read_order(ctx.incoming.typed, ctx.parse_context)
    if collection and not order.verb:
        reading = _read(ctx, order.rest, collection.each.currency)
        await collections.restate(ctx.tx, ctx.actor, collection.id, reading)
    else:
        await run(is_pot, ctx)


def _read(ctx: MemberContext, typed: Typed, currency: Currency | None = None) -> CollectionReading:
    context, trip = ctx.parse_context, ctx.group.trip
    stays_home = trip.stays_home if trip else frozenset()
    context = replace(context, currency=currency or context.currency, stays_home=stays_home)
    reading = read_collection(typed, context)
    return replace(reading, category=defaults_of(ctx).category_for(reading.title, reading.category))


async def _start(ctx: MemberContext, is_pot: bool, reading: CollectionReading) -> None:
    for earlier in [] if is_pot else await checklists.unfinished(ctx.tx):
        its = earlier.collection
        if not its.is_pot and (its.each, folded(its.title)) == (
            reading.each,
            folded(reading.title),
        ):
            ctx.choose("another", *view.ask_if_another(ctx.words, ctx.names, earlier))
    # A message counts once, whether it goes through at once, after a question or by an edit.
    origin = ctx.incoming.origin
    actor, day = replace(ctx.actor, key=origin), defaults_of(ctx).day
    await collections.start(ctx.tx, actor, is_pot, reading=reading, day=day, origin=origin)


async def _top_up(ctx: MemberContext, order: Order) -> None:
    its_id = (await checklists.open_pot(ctx.tx)).collection.id
    open_pot = await collections.find_to_change(ctx.tx, ctx.actor, its_id)
    reading = _read(ctx, order.rest, open_pot.collection.each.currency)
    if not order.is_more or ctx.incoming.is_edit:
        ctx.choose("top up", *view.ask_to_top_up(ctx.words, ctx.names, open_pot, reading.each))
    await collections.top_up(ctx.tx, ctx.actor, reading=reading)


async def _change(ctx: MemberContext, checklist: Checklist, order: Order) -> None:
    tx, collection_id = ctx.tx, checklist.collection.id
    if order.verb is Verb.END:
        await collections.close(tx, ctx.actor, collection_id)
    elif order.verb is Verb.UNDO:
        await collections.take_back(tx, ctx.actor, collection_id)
        ctx.reply(view.taken_back(ctx.words, checklist))
    else:
        added, removed = (order.people, ()) if order.verb is Verb.ADD else ((), order.people)
        await collections.change_people(tx, ctx.actor, collection_id, added, removed)
        if order.people == (ctx.me,):
            cards.post_again(ctx, await checklists.find(tx, collection_id))


async def _meant(ctx: MemberContext, is_pot: bool) -> Checklist:
    """The one whose card is replied to, else the only one under way, else one that is picked."""
    if is_pot:
        return await checklists.open_pot(ctx.tx)
    if replied_id := await ctx.replied_subject(cards.COLLECTION):
        return await checklists.find(ctx.tx, replied_id)
    running = [each for each in await checklists.running(ctx.tx) if not each.collection.is_pot]
    found = [each for each in running if not each.is_complete] or running[-1:]
    if not found:
        raise Rejected(view.none_running(ctx.words))
    if len(found) == 1:
        return found[0]
    return await checklists.find(
        ctx.tx, int(ctx.choose("which", *view.ask_which(ctx.words, found)))
    )


async def _show_collections(ctx: MemberContext) -> None:
    found = [each for each in await checklists.unfinished(ctx.tx) if not each.collection.is_pot]
    if not found:
        raise Prompt(view.ask_what(ctx.words, is_pot=False))
    if len(found) == 1:
        cards.post_again(ctx, found[0])
    else:
        ctx.reply(view.running(ctx.words, found))


async def _show_pot(ctx: MemberContext) -> None:
    if ctx.group.pot is None:
        raise Prompt(view.ask_what(ctx.words, is_pot=True))
    open_pot = await checklists.open_pot(ctx.tx)
    screen = cards.card_of(ctx, open_pot, ctx.words).draw()
    latest = [await expenses.find(ctx.tx, n) for n in open_pot.numbers[-_MOST_EXPENSES_SHOWN:]]
    if listed := [summary(ctx.words, ctx.names, each) for each in latest if not each.void]:
        has_more = len(open_pot.numbers) > len(latest)
        screen = replace(
            screen, text=lines(screen.text, "", view.spending(ctx.words, listed, has_more))
        )
    ctx.reply(screen, subject=cards.subject_of(open_pot))
