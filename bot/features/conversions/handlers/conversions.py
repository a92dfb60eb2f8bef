"""/convert."""

from dataclasses import replace

from bot.chat.contexts import Occasion, Turn
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.routes import routes
from bot.chat.views import general
from bot.chat.views.screen import Screen
from bot.delivery.outbound.cards import Subject
from bot.features.conversions.handlers.rates import fresh_rate
from bot.features.conversions.views import conversions as view
from bot.features.expenses.handlers.card_replies import refuse_correction
from bot.features.people.views.settings import currency_first
from bot.language.commands.conversions import read_rate
from domain.conversions.model.conversions import convertible, rate_of
from domain.conversions.model.rates import TYPED, Rate
from domain.conversions.model.refusals import BadRate, NothingToConvert
from domain.conversions.service import conversions, rates
from domain.conversions.service.conversions import Preview
from domain.core.model.events import ExpensesRevised
from domain.core.model.money import Currency, Money
from domain.payments.service import balances

KIND = "conversion"
RATE = "rate"


@routes.command("convert")
@routes.tap("convert")
async def convert(turn: Turn) -> None:
    quote = turn.group.currency
    if quote is None:
        raise Rejected(currency_first(turn.words))
    reading = read_rate(turn.said.typed.text, turn.context)
    base = await _base(turn, reading.currency, quote)
    if reading.is_unsure and reading.value is not None:
        typed = Rate(base.code, quote.code, reading.value, TYPED, turn.work.today)
        is_rate = turn.choose("figure", *view.ask_if_rate(turn.words, typed)) == view.IS_RATE
        reading = replace(reading, amount=None) if is_rate else replace(reading, value=None)
    amount = reading.amount and Money.of(reading.amount, base)
    if RATE in turn.said.answers:
        reading = read_rate(turn.said.answers[RATE], turn.context)
        if reading.value is None or reading.currency not in (None, base):
            raise BadRate(base.code, quote.code)

        # Whoever was asked for a rate has already waited for the service once.
        fetched = await rates.cached(turn.work, base.code, quote.code)
    else:
        fetched = await fresh_rate(turn, base.code, quote.code)
    if reading.value is not None:
        rate = Rate(base.code, quote.code, reading.value, TYPED, turn.work.today)
    elif fetched:
        rate = fetched
    else:
        last = (await rates.known(turn.work, [base.code], quote.code)).get(base.code)
        raise Prompt(view.ask_rate(turn.words, base, quote, last), RATE)
    screen = await _drawn(turn, await conversions.preview(turn.work, rate), fetched)
    if amount:
        screen = view.with_worth(turn.words, screen, amount, rate, quote)
    turn.reply(screen, subject=Subject(KIND, turn.said.message_id))


@routes.reply_to(KIND)
async def reply_to_conversion(turn: Turn, _message_id: int) -> None:
    refuse_correction(turn, view.needs_a_new_command(turn.words))


@routes.tap("convert_confirm", exclusive=True)
async def confirm(turn: Turn, preview_id: int) -> None:
    turn.require_admin()
    result = await conversions.confirm(turn.work, turn.act, preview_id)
    if isinstance(result, Preview):
        rate = result.conversion.rate
        market = await rates.cached(turn.work, rate.base, rate.quote)
        turn.show(await _drawn(turn, result, market))
        turn.toast, turn.pop_up = view.moved_meanwhile(turn.words), True
    else:
        words, today = turn.words, turn.work.today
        turn.show(
            view.applied(words, turn.names, result.entry_id, result.conversion, turn.me.id, today)
        )


@routes.tap("convert_cancel")
async def cancel(turn: Turn, preview_id: int) -> None:
    await conversions.drop(turn.work, preview_id)
    turn.show(general.dropped(turn.words))


@routes.tap("convert_undo", exclusive=True)
async def undo(turn: Turn, entry_id: int) -> None:
    turn.require_admin()
    rate = await conversions.undo(turn.work, turn.act, entry_id)
    turn.show(view.struck_out(turn.words, rate))
    turn.reply(view.undone(turn.words, turn.names, rate, turn.me.id))


@routes.tap("convert_again")
async def convert_at_the_same_rate(turn: Turn, entry_id: int) -> None:
    rate = rate_of(await conversions.find(turn.work, entry_id))
    turn.show(await _drawn(turn, await conversions.preview(turn.work, rate), None))


@routes.announces(ExpensesRevised, afterwards=True)
async def point_out_conversion(occasion: Occasion, events: list[ExpensesRevised]) -> None:
    """A change to an expense lands in its own currency, which people have stopped looking at."""
    moved = [
        before
        for event in events
        for before, after in event.changes
        if before.terms.amount.currency != occasion.group.currency and before.nets != after.nets
    ]
    if not moved:
        return
    codes = {expense.terms.amount.currency.code for expense in moved}
    used = await conversions.rates_used(occasion.work, min(each.recorded_at for each in moved))
    # The first conversion after an expense is the one that took it in.
    first = {rate.base: entry_id for entry_id, rate in reversed(used.items())}
    owed = {currency.code for currency in (await balances.current(occasion.work)).nets}
    for code in sorted(codes & owed & first.keys()):
        occasion.tell(view.changed_since(occasion.group_words, first[code], used[first[code]]))


async def _base(turn: Turn, named: Currency | None, quote: Currency) -> Currency:
    positions = (await balances.current(turn.work)).positions
    foreign = [each for each in positions if each != quote and convertible(positions[each])]
    if named == quote:
        raise Rejected(view.is_own_currency(turn.words, quote.code))
    if named and named not in foreign:
        raise Rejected(view.nothing_in(turn.words, named.code))
    if not foreign:
        raise NothingToConvert
    if named or (len(foreign) == 1 and "base" not in turn.said.answers):
        return named or foreign[0]
    return turn.work.currencies[turn.choose("base", *view.ask_which(turn.words, foreign, quote))]


async def _drawn(turn: Turn, preview: Preview, fetched: Rate | None) -> Screen:
    standing, today = await balances.current(turn.work), turn.work.today
    return view.preview(
        turn.words, turn.names, preview.id, preview.conversion, standing, fetched, today
    )
