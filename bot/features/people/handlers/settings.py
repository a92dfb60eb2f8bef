"""/currency, /timezone and /overpay."""

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.routes import routes
from bot.chat.views import general
from bot.features.expenses.handlers.awaiting_currency import run_what_was_kept
from bot.features.people.views import settings as view
from bot.features.setup.handlers.welcome import redraw_welcome
from bot.language.commands.instructions import (
    CLEARING,
    Verb,
    Word,
    at_either_end,
    before_end,
    read_value,
)
from bot.language.commands.payment import read_payment
from bot.language.text.labels import is_just
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import read_currency
from bot.language.values.zones import read_zone
from domain.core.model.money import Currency, Money
from domain.payments.service import balances
from domain.people.model.refusals import NotIn
from domain.people.service import members, settings
from domain.people.service.settings import Setting


@routes.command("currency")
async def set_currency(turn: Turn) -> None:
    code = read_value(turn.said.typed, turn.context, Word.CURRENCY).text
    if not code:
        return turn.reply(view.ask_currency(turn.words, turn.group))
    return await change_currency(turn, read_currency(code, turn.context))


@routes.tap("currency")
async def pick_currency(turn: Turn, code: str) -> None:
    await change_currency(turn, currency_called(turn, code))


def currency_called(turn: Turn, code: str) -> Currency:
    if code not in turn.work.currencies:
        raise DeadButton
    return turn.work.currencies[code]


async def change_currency(turn: Turn, currency: Currency) -> None:
    earlier = turn.group.currency
    if not await settings.choose(turn.work, turn.me.id, Setting.CURRENCY, currency, turn.is_admin):
        raise Rejected(view.currency_is_for_admins(turn.words, earlier or currency))
    redraw_welcome(turn)
    turn.reply(view.currency_set(turn.words, currency, earlier, turn.group.trip))
    await run_what_was_kept(turn, currency)


@routes.command("timezone")
@routes.tap("timezone")
async def set_timezone(turn: Turn) -> None:
    if turn.tapped_message_id and turn.group.timezone:
        turn.require_admin()
    typed = read_value(turn.said.typed, turn.context, Word.TIMEZONE)
    if not typed.text:
        raise Prompt(view.ask_timezone(turn.words, turn.group))
    zone = read_zone(typed.text)
    if zone is None:
        raise Rejected(view.unknown_timezone(turn.words))
    await choose(turn, Setting.TIMEZONE, zone)
    turn.reply(view.timezone_set(turn.words, turn.group, turn.work.now))


async def choose(turn: Turn, setting: Setting, value: object) -> None:
    if not await settings.choose(turn.work, turn.me.id, setting, value, turn.is_admin):
        raise Rejected(general.admins_only(turn.words))


# Exclusive, since `off` takes the accounts of one currency after another.
@routes.command("overpay", exclusive=True)
async def set_overpay_limit(turn: Turn) -> None:
    typed = read_value(turn.said.typed, turn.context, Word.OVERPAY)
    off, typed = at_either_end(typed, turn.context, *CLEARING)
    if not off and (not typed.text or is_just(typed.text, turn.context, Verb.ON)):
        raise Prompt(view.ask_overpay(turn.words))
    if "%" in typed.text:
        raise Rejected(view.overpay_usage(turn.words))
    is_for_all, rest = before_end(typed, turn.context, Term.ALL)
    reading = read_payment(rest, turn.context)
    currency = reading.currency or turn.group.currency
    if currency is None:
        raise Rejected(view.currency_first(turn.words))
    limit = reading.figure.money(currency, turn.context) if reading.figure else Money(0, currency)
    if limit.minor < 0 or bool(off) == bool(reading.figure):
        raise Rejected(view.overpay_usage(turn.words))

    named = await members.identify(turn.work, reading.person or turn.me)
    if not named.has_joined:
        raise NotIn(named.id)
    member_ids = (
        [member.id for member in turn.work.roster.active]
        if is_for_all or reading.everyone
        else [named.id]
    )
    if member_ids != [turn.me.id]:
        turn.require_admin()
    in_use = (await balances.current(turn.work)).positions if off and not reading.currency else ()
    for each in [Money(0, currency) for currency in in_use] or [limit]:
        await balances.set_overpay_limit(turn.work, member_ids, each)
    turn.reply(view.overpay_set(turn.words, turn.names, member_ids, limit))
