"""/currency, /timezone and /overpay."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.membership import redraw_welcome
from bot.chat.views import general
from bot.features.expenses.handlers.awaiting_currency import run_what_was_kept
from bot.features.people.views import settings as view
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
from domain.core.service import posting
from domain.payments.service import balances
from domain.people.model.refusals import NotIn
from domain.people.model.settings import Setting
from domain.people.service import members, settings


async def set_currency(ctx: MemberContext) -> None:
    code = read_value(ctx.incoming.typed, ctx.parse_context, Word.CURRENCY).text
    if not code:
        return ctx.reply(view.ask_currency(ctx.words, ctx.group))
    return await change_currency(ctx, read_currency(code, ctx.parse_context))


async def pick_currency(ctx: MemberContext, code: str) -> None:
    await change_currency(ctx, currency_called(ctx, code))


def currency_called(ctx: MemberContext, code: str) -> Currency:
    if code not in ctx.tx.currencies:
        raise DeadButton
    return ctx.tx.currencies[code]


async def change_currency(ctx: MemberContext, currency: Currency) -> None:
    earlier = ctx.group.currency
    if not await settings.choose(ctx.tx, ctx.me.id, Setting.CURRENCY, currency, ctx.is_admin):
        raise Rejected(view.currency_is_for_admins(ctx.words, earlier or currency))
    redraw_welcome(ctx)
    ctx.reply(view.currency_set(ctx.words, currency, earlier, ctx.group.trip))
    await run_what_was_kept(ctx, currency)


async def set_timezone(ctx: MemberContext) -> None:
    if ctx.tapped_message_id and ctx.group.timezone:
        ctx.require_admin()
    typed = read_value(ctx.incoming.typed, ctx.parse_context, Word.TIMEZONE)
    if not typed.text:
        raise Prompt(view.ask_timezone(ctx.words, ctx.group))
    zone = read_zone(typed.text)
    if zone is None:
        raise Rejected(view.unknown_timezone(ctx.words))
    await choose(ctx, Setting.TIMEZONE, zone)
    ctx.reply(view.timezone_set(ctx.words, ctx.group, ctx.tx.now))


async def choose(ctx: MemberContext, setting: Setting, value: object) -> None:
    if not await settings.choose(ctx.tx, ctx.me.id, setting, value, ctx.is_admin):
        raise Rejected(general.admins_only(ctx.words))


# Exclusive, since `off` takes the accounts of one currency after another.
async def set_overpay_limit(ctx: MemberContext) -> None:
    typed = read_value(ctx.incoming.typed, ctx.parse_context, Word.OVERPAY)
    off, typed = at_either_end(typed, ctx.parse_context, *CLEARING)
    if not off and (not typed.text or is_just(typed.text, ctx.parse_context, Verb.ON)):
        raise Prompt(view.ask_overpay(ctx.words))
    if "%" in typed.text:
        raise Rejected(view.overpay_usage(ctx.words))
    is_for_all, rest = before_end(typed, ctx.parse_context, Term.ALL)
    reading = read_payment(rest, ctx.parse_context)
    currency = reading.currency or ctx.group.currency
    if currency is None:
        raise Rejected(view.currency_first(ctx.words))
    limit = (
        reading.figure.money(currency, ctx.parse_context) if reading.figure else Money(0, currency)
    )
    if limit.minor < 0 or bool(off) == bool(reading.figure):
        raise Rejected(view.overpay_usage(ctx.words))

    named = await members.identify(ctx.tx, reading.person or ctx.me)
    if not named.has_joined:
        raise NotIn(named.id)
    member_ids = (
        [member.id for member in ctx.tx.roster.active]
        if is_for_all or reading.everyone
        else [named.id]
    )
    if member_ids != [ctx.me.id]:
        ctx.require_admin()
    in_use = (await balances.current(ctx.tx)).positions if off and not reading.currency else ()
    for each in [Money(0, currency) for currency in in_use] or [limit]:
        await posting.set_overpay_limit(ctx.tx, member_ids, each)
    ctx.reply(view.overpay_set(ctx.words, ctx.names, member_ids, limit))
