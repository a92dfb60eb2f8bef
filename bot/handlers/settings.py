"""/currency, /timezone and /overpay."""

from dataclasses import replace

from bot.conversation.interruptions import DeadButton, Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.awaiting_currency import run_what_was_kept
from bot.handlers.welcome import redraw_welcome
from bot.parsing.amounts import read_currency
from bot.parsing.payment import read_payment
from bot.parsing.zones import read_zone
from bot.views import settings as view
from domain.model.money import Currency
from domain.model.refusals.members import NotIn
from domain.service import balances, groups, members


@routes.command("currency")
async def set_currency(turn: Turn) -> None:
    if not turn.said.typed.text:
        return turn.reply(view.ask_currency(turn.words, turn.group))
    return await change_currency(turn, read_currency(turn.said.typed.text, turn.context))


@routes.tap("currency")
async def pick_currency(turn: Turn, code: str) -> None:
    await change_currency(turn, currency_called(turn, code))


def currency_called(turn: Turn, code: str) -> Currency:
    if code not in turn.work.currencies:
        raise DeadButton
    return turn.work.currencies[code]


async def change_currency(turn: Turn, currency: Currency) -> None:
    earlier = turn.group.currency
    if earlier and earlier != currency and not turn.is_admin():
        raise Rejected(view.currency_is_for_admins(turn.words, earlier))
    await groups.change_settings(turn.work, replace(turn.group, currency=currency))
    redraw_welcome(turn)
    turn.reply(view.currency_set(turn.words, currency, earlier))
    await run_what_was_kept(turn, currency)


@routes.command("timezone")
@routes.tap("timezone")
async def set_timezone(turn: Turn) -> None:
    if turn.tapped_message_id and turn.group.timezone:
        turn.require_admin()
    if not turn.said.typed.text:
        raise Prompt(view.ask_timezone(turn.words, turn.group))
    zone = read_zone(turn.said.typed.text)
    if zone is None:
        raise Rejected(view.unknown_timezone(turn.words))
    if turn.group.timezone not in (None, zone):
        turn.require_admin()
    await groups.change_settings(turn.work, replace(turn.group, timezone=zone))
    turn.reply(view.timezone_set(turn.words, turn.group, turn.work.now))


@routes.command("overpay")
async def set_overpay_limit(turn: Turn) -> None:
    if not turn.said.typed.text:
        raise Prompt(view.ask_overpay(turn.words))
    reading = read_payment(turn.said.typed, turn.context)
    currency = reading.currency or turn.group.currency
    if currency is None:
        raise Rejected(view.currency_first(turn.words))
    if reading.figure is None or (limit := reading.figure.money(currency, turn.context)).minor < 0:
        raise Rejected(view.overpay_usage(turn.words))

    named = await members.identify(turn.work, reading.person or turn.me)
    if not named.has_joined:
        raise NotIn(named.id)
    member_ids = (
        [member.id for member in turn.work.roster.active] if reading.everyone else [named.id]
    )
    if member_ids != [turn.me.id]:
        turn.require_admin()
    await balances.set_overpay_limit(turn.work, member_ids, limit)
    turn.reply(view.overpay_set(turn.words, turn.names, member_ids, limit))
