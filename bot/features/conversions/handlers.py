"""/convert and its buttons."""

from dataclasses import replace

from bot.chat import questions
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.conversions import views as view
from bot.features.conversions.rate_service import fresh_rate
from bot.features.expenses.handlers.card_replies import refuse_correction
from bot.features.people.views.settings import currency_first
from bot.language.commands.conversions import read_rate
from domain.conversions import service as conversions
from domain.conversions.model import (
    TYPED,
    BadRate,
    ConversionPreview,
    ConversionUndone,
    NetsConverted,
    Rate,
)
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
    base = await _choose_base(ctx, reading.currency, quote)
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
    screen = await _draw(ctx, await conversions.preview(ctx.tx, ctx.actor, rate), fetched)
    if amount:
        screen = view.with_worth(ctx.words, screen, amount, rate, quote)
    ctx.reply(screen, subject=Subject(KIND, ctx.incoming.message_id))


async def reply_to_conversion(ctx: MemberContext, _message_id: int) -> None:
    refuse_correction(ctx, view.needs_a_new_command(ctx.words))


async def confirm(ctx: MemberContext, preview_id: int) -> None:
    if newer := await conversions.confirm(ctx.tx, ctx.actor, preview_id):
        rate = newer.conversion.rate
        market = await conversions.cached_rate(ctx.tx, rate.base, rate.quote)
        ctx.show(await _draw(ctx, newer, market))
        ctx.toast, ctx.pop_up = view.moved_meanwhile(ctx.words), True


async def cancel(ctx: MemberContext, preview_id: int) -> None:
    await conversions.drop_preview(ctx.tx, ctx.actor, preview_id)
    questions.drop(ctx)


async def undo(ctx: MemberContext, entry_id: int) -> None:
    rate = await conversions.undo(ctx.tx, ctx.actor, entry_id)
    # After /undo, the notice is the whole answer.
    if ctx.tapped_message_id:
        ctx.show(view.struck_out(ctx.words, rate))


async def convert_at_the_same_rate(ctx: MemberContext, entry_id: int) -> None:
    rate = await conversions.rate_used(ctx.tx, entry_id)
    ctx.show(await _draw(ctx, await conversions.preview(ctx.tx, ctx.actor, rate), None))


async def show_result(ctx: GroupContext, events: list[NetsConverted]) -> None:
    """After a tap, the result takes the place of the preview."""
    show = ctx.show if isinstance(ctx, MemberContext) else ctx.tell
    for event in events:
        show(view.applied(ctx.group_words, ctx.names, event, ctx.tx.today))


async def tell_of_undoing(ctx: GroupContext, events: list[ConversionUndone]) -> None:
    for event in events:
        ctx.tell(view.undone(ctx.group_words, ctx.names, event.rate, event.by_id))


async def point_out_conversion(ctx: GroupContext, events: list[ExpensesRevised]) -> None:
    """A change to an expense lands in its own currency, which people have stopped looking at."""
    changes = (change for event in events for change in event.changes)
    for entry_id, rate in (await conversions.already_converted(ctx.tx, changes)).items():
        ctx.tell(view.changed_since(ctx.group_words, entry_id, rate), label=rate.base)


async def _choose_base(ctx: MemberContext, named: Currency | None, quote: Currency) -> Currency:
    bases = await conversions.convertible_currencies(ctx.tx, named)
    # If the chosen currency has been settled since the question, the other is not assumed.
    if named or (len(bases) == 1 and "base" not in ctx.incoming.answers):
        return bases[0]
    return ctx.tx.currencies[ctx.choose("base", *view.ask_which(ctx.words, bases, quote))]


async def _draw(ctx: MemberContext, preview: ConversionPreview, fetched: Rate | None) -> Screen:
    standing = await balances.current(ctx.tx)
    return view.preview(ctx.words, ctx.names, preview, standing, fetched, ctx.tx.today)
