"""/convert and its buttons."""

from dataclasses import replace

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.views import general
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.conversions import views as view
from bot.features.conversions.rate_service import fresh_rate
from bot.features.expenses.handlers.card_replies import refuse_correction
from bot.features.people.views.settings import currency_first
from bot.language.commands.conversions import read_rate
from domain.conversions import service as conversions
from domain.conversions.model import TYPED, BadRate, NothingToConvert, Rate, convertible, rate_of
from domain.conversions.service import ConversionPreview
from domain.core.model.money import Currency, Money
from domain.expenses.model.expenses import ExpensesRevised
from domain.payments.service import balances

KIND = "conversion"
RATE = "rate"


async def convert(ctx: MemberContext) -> None:
    quote = ctx.group.currency
    if quote is None:
        raise Rejected(currency_first(ctx.words))
    reading = read_rate(ctx.incoming.typed.text, ctx.parse_context)
    base = await _base(ctx, reading.currency, quote)
    if reading.is_unsure and reading.value is not None:
        typed = Rate(base.code, quote.code, reading.value, TYPED, ctx.tx.today)
        is_rate = ctx.choose("figure", *view.ask_if_rate(ctx.words, typed)) == view.IS_RATE
        reading = replace(reading, amount=None) if is_rate else replace(reading, value=None)
    amount = reading.amount and Money.of(reading.amount, base)
    if RATE in ctx.incoming.answers:
        reading = read_rate(ctx.incoming.answers[RATE], ctx.parse_context)
        if reading.value is None or reading.currency not in (None, base):
            raise BadRate(base.code, quote.code)

        # Whoever was asked for a rate has already waited for the service once.
        fetched = await conversions.cached_rate(ctx.tx, base.code, quote.code)
    else:
        fetched = await fresh_rate(ctx, base.code, quote.code)
    if reading.value is not None:
        rate = Rate(base.code, quote.code, reading.value, TYPED, ctx.tx.today)
    elif fetched:
        rate = fetched
    else:
        last = (await conversions.known_rates(ctx.tx, [base.code], quote.code)).get(base.code)
        raise Prompt(view.ask_rate(ctx.words, base, quote, last), RATE)
    screen = await _drawn(ctx, await conversions.preview(ctx.tx, rate), fetched)
    if amount:
        screen = view.with_worth(ctx.words, screen, amount, rate, quote)
    ctx.reply(screen, subject=Subject(KIND, ctx.incoming.message_id))


async def reply_to_conversion(ctx: MemberContext, _message_id: int) -> None:
    refuse_correction(ctx, view.needs_a_new_command(ctx.words))


async def confirm(ctx: MemberContext, preview_id: int) -> None:
    ctx.require_admin()
    result = await conversions.confirm(ctx.tx, ctx.actor, preview_id)
    if isinstance(result, ConversionPreview):
        rate = result.conversion.rate
        market = await conversions.cached_rate(ctx.tx, rate.base, rate.quote)
        ctx.show(await _drawn(ctx, result, market))
        ctx.toast, ctx.pop_up = view.moved_meanwhile(ctx.words), True
    else:
        words, today = ctx.words, ctx.tx.today
        ctx.show(
            view.applied(words, ctx.names, result.entry_id, result.conversion, ctx.me.id, today)
        )


async def cancel(ctx: MemberContext, preview_id: int) -> None:
    await conversions.drop(ctx.tx, preview_id)
    ctx.show(general.dropped(ctx.words))


async def undo(ctx: MemberContext, entry_id: int) -> None:
    ctx.require_admin()
    rate = await conversions.undo(ctx.tx, ctx.actor, entry_id)
    ctx.show(view.struck_out(ctx.words, rate))
    ctx.reply(view.undone(ctx.words, ctx.names, rate, ctx.me.id))


async def convert_at_the_same_rate(ctx: MemberContext, entry_id: int) -> None:
    rate = rate_of(await conversions.find(ctx.tx, entry_id))
    ctx.show(await _drawn(ctx, await conversions.preview(ctx.tx, rate), None))


async def point_out_conversion(ctx: GroupContext, events: list[ExpensesRevised]) -> None:
    """A change to an expense lands in its own currency, which people have stopped looking at."""
    moved = [
        before
        for event in events
        for before, after in event.changes
        if before.terms.amount.currency != ctx.group.currency and before.nets != after.nets
    ]
    if not moved:
        return
    codes = {expense.terms.amount.currency.code for expense in moved}
    used = await conversions.rates_used(ctx.tx, min(each.recorded_at for each in moved))
    # The first conversion after an expense is the one that took it in.
    first = {rate.base: entry_id for entry_id, rate in reversed(used.items())}
    owed = {currency.code for currency in (await balances.current(ctx.tx)).nets}
    for code in sorted(codes & owed & first.keys()):
        ctx.tell(view.changed_since(ctx.group_words, first[code], used[first[code]]))


async def _base(ctx: MemberContext, named: Currency | None, quote: Currency) -> Currency:
    positions = (await balances.current(ctx.tx)).positions
    foreign = [each for each in positions if each != quote and convertible(positions[each])]
    if named == quote:
        raise Rejected(view.is_own_currency(ctx.words, quote.code))
    if named and named not in foreign:
        raise Rejected(view.nothing_in(ctx.words, named.code))
    if not foreign:
        raise NothingToConvert
    if named or (len(foreign) == 1 and "base" not in ctx.incoming.answers):
        return named or foreign[0]
    return ctx.tx.currencies[ctx.choose("base", *view.ask_which(ctx.words, foreign, quote))]


async def _drawn(ctx: MemberContext, preview: ConversionPreview, fetched: Rate | None) -> Screen:
    standing, today = await balances.current(ctx.tx), ctx.tx.today
    return view.preview(
        ctx.words, ctx.names, preview.id, preview.conversion, standing, fetched, today
    )
