"""The group's settings and each member's preferences: /settings and the commands for each."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta

from bot.chat import drafts, questions
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.membership import WELCOME, redraw_welcome
from bot.chat.running import run_again, run_as_command
from bot.chat.views import general
from bot.delivery.outbound import cards
from bot.delivery.outbound.screen import Choice
from bot.features.people.views import settings as view
from bot.features.people.views.members import you_are_in
from bot.language.catalogs import LANGUAGES
from bot.language.commands.absences import read_days
from bot.language.commands.instructions import (
    CLEARING,
    Verb,
    Word,
    after_start,
    asks_to_see,
    at_either_end,
    before_end,
    read_switch,
    read_value,
    tidied,
    without_leading,
)
from bot.language.commands.payment import read_payment
from bot.language.text.typed import Typed
from bot.language.text.unreadable import BadPeriod
from bot.language.text.vocabulary import Term, is_just
from bot.language.values.amounts import read_currency
from bot.language.values.lookups import read_language, read_zone
from domain.core.model.money import Currency, Money
from domain.people.model.settings import Option, Preferences, Setting
from domain.people.service import membership, settings

CURRENCY_QUESTION = "currency"

_COMMANDS: dict[str, str] = {
    Word.CURRENCY: "/currency",
    Word.TIMEZONE: "/timezone",
    Word.LANGUAGE: "/language",
    Word.AUTOCONFIRM: "/autoconfirm",
    Word.OVERPAY: "/overpay",
}


async def set_currency(ctx: MemberContext) -> None:
    code = read_value(ctx.incoming.typed, ctx.parse_context, Word.CURRENCY).text
    if not code:
        return ctx.reply(view.ask_currency(ctx.words, ctx.group))
    return await _change_currency(ctx, read_currency(code, ctx.parse_context))


async def pick_currency(ctx: MemberContext, code: str) -> None:
    if code not in ctx.tx.currencies:
        raise DeadButton
    tapped = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    if tapped and tapped[1] == WELCOME and not ctx.me.has_joined:
        await membership.enrol(ctx.tx, ctx.actor, ctx.me)
        ctx.toast = you_are_in(ctx.words)
    await _change_currency(ctx, ctx.tx.currencies[code])


async def _change_currency(ctx: MemberContext, currency: Currency) -> None:
    earlier = ctx.group.currency
    await settings.choose(ctx.tx, ctx.actor, Setting.CURRENCY, currency)
    redraw_welcome(ctx)
    # It goes below the card of an expense that waited, which answers another message.
    ctx.reply(view.currency_set(ctx.words, currency, earlier, ctx.group.trip), is_remark=True)
    await run_waiting_drafts(ctx, currency)


async def set_timezone(ctx: MemberContext) -> None:
    if ctx.tapped_message_id:
        await settings.require_may_change(ctx.tx, ctx.actor, Setting.TIMEZONE)
    typed = read_value(ctx.incoming.typed, ctx.parse_context, Word.TIMEZONE)
    if not typed.text:
        raise Prompt(view.ask_timezone(ctx.words, ctx.group))
    zone = read_zone(typed.text)
    if zone is None:
        raise Rejected(view.unknown_timezone(ctx.words))
    await settings.choose(ctx.tx, ctx.actor, Setting.TIMEZONE, zone)
    ctx.reply(view.timezone_set(ctx.words, ctx.group, ctx.tx.now))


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

    [member] = await membership.identify(ctx.tx, ctx.actor, reading.person or ctx.me)
    member_ids = await settings.set_overpay_limit(
        ctx.tx,
        ctx.actor,
        member,
        limit,
        for_everyone=bool(is_for_all or reading.everyone),
        clear_all_currencies=bool(off and not reading.currency),
    )
    ctx.reply(view.overpay_set(ctx.words, ctx.names, member_ids, limit))


async def open_settings(ctx: MemberContext) -> None:
    """`/settings currency USD` does what the menu's button would."""
    context, typed = ctx.parse_context, ctx.incoming.typed
    rest = without_leading(typed, context, Verb.CHANGE, Word.ARTICLE)
    name, value = after_start(rest, context, *_COMMANDS)
    if name:
        await run_as_command(ctx, _COMMANDS[name], value)
    elif (is_on := read_switch(typed, context, Word.QUIET_HOURS, needs_name=True)) is not None:
        await switch_quiet_hours(ctx, is_on)
    elif (is_on := read_switch(typed, context, Word.STATEMENTS, needs_name=True)) is not None:
        await switch_statements(ctx, is_on)
    elif (is_on := read_switch(typed, context, Word.REMINDERS, needs_name=True)) is not None:
        await run_as_command(ctx, "/mute", Typed("off" if is_on else "on"))
    else:
        await show_menu(ctx)


async def show_menu(ctx: MemberContext) -> None:
    ctx.show(view.menu(ctx.words, ctx.group))


async def offer_currencies(ctx: MemberContext) -> None:
    ctx.show(view.currency_menu(ctx.words))


async def pick_currency_in_menu(ctx: MemberContext, code: str) -> None:
    await pick_currency(ctx, code)
    await show_menu(ctx)


async def set_language(ctx: MemberContext) -> None:
    name = read_value(ctx.incoming.typed, ctx.parse_context, Word.LANGUAGE).text
    language = read_language(name, LANGUAGES)
    if language is None:
        return await offer_languages(ctx)
    await _change_language(ctx, language)
    return ctx.reply(view.language_set(ctx.words))


async def offer_languages(ctx: MemberContext) -> None:
    ctx.show(view.language_menu(ctx.words))


async def offer_languages_below_welcome(ctx: MemberContext) -> None:
    ctx.reply(view.language_menu(ctx.words))


async def pick_language(ctx: MemberContext, language: str) -> None:
    if language not in LANGUAGES:
        raise DeadButton
    await _change_language(ctx, language)
    await show_menu(ctx)


async def switch_quiet_hours(ctx: MemberContext, is_on: int) -> None:
    await settings.choose(ctx.tx, ctx.actor, Setting.QUIET_HOURS, bool(is_on))
    await show_menu(ctx)


async def switch_statements(ctx: MemberContext, is_on: int) -> None:
    await settings.choose(ctx.tx, ctx.actor, Setting.STATEMENTS, bool(is_on))
    await show_menu(ctx)


async def _change_language(ctx: MemberContext, language: str) -> None:
    await settings.choose(ctx.tx, ctx.actor, Setting.LANGUAGE, language)
    redraw_welcome(ctx)


async def keep_until_currency(ctx: MemberContext) -> None:
    """Keep the message as a draft, to run again once the group has a currency."""
    ctx.is_deferred = True
    if draft := await drafts.keep(ctx.connection, ctx.group.id, ctx.incoming, CURRENCY_QUESTION):
        ctx.reply(view.kept_until_currency(ctx.words), subject=draft.subject)


async def run_waiting_drafts(ctx: MemberContext, currency: Currency) -> None:
    for draft in await drafts.asking(ctx.connection, ctx.group.id, CURRENCY_QUESTION):
        # Its author may not be the one who tapped, so a refusal must be a message.
        await run_again(
            replace(ctx, tapped_message_id=None),
            draft.incoming.answering(CURRENCY_QUESTION, currency.code),
        )
        await questions.close(ctx, draft, general.answered(Choice(currency.code, currency.code)))


async def autoconfirm(ctx: MemberContext) -> None:
    typed = ctx.incoming.typed
    if not read_value(typed, ctx.parse_context, Word.AUTOCONFIRM).text:
        return await show_preferences(ctx)
    is_on = read_switch(typed, ctx.parse_context, Word.AUTOCONFIRM)
    if is_on is None:
        raise Rejected(view.on_or_off(ctx.words))
    chosen = await _set_preference(ctx, Option.AUTOCONFIRM if is_on else Option.ASK)
    return ctx.reply(view.autoconfirm(ctx.words, ctx.names(ctx.me.id), chosen))


async def pause_or_resume(ctx: MemberContext) -> None:
    """A bare /mute or /snooze shows the choices. A bare /unmute can mean only one of them."""
    route, typed, context = ctx.incoming.route, ctx.incoming.typed, ctx.parse_context
    if asks_to_see(typed, context) or not (typed.text or route == "/unmute"):
        return await show_preferences(ctx)
    rest = without_leading(
        tidied(typed, context), context, Term.ME, Term.ALL, Word.ARTICLE, Word.REMINDERS
    )
    is_on = read_switch(rest, context, Word.REMINDERS) if rest.text else True
    if route == "/unmute" and is_on:
        chosen = await _set_preference(ctx, Option.REMIND)
    elif route != "/unmute" and is_on is not None:
        chosen = await _set_preference(
            ctx, Option(route.removeprefix("/")) if is_on else Option.REMIND
        )
    else:
        chosen = await _set_preference(ctx, Option.SNOOZE, _end_of_pause(ctx, rest))
    return ctx.reply(view.reminders(ctx.words, ctx.group, chosen, ctx.tx.now))


async def show_preferences(ctx: MemberContext) -> None:
    chosen = await settings.preferences_of(ctx.tx, ctx.me.id)
    ctx.show(view.preferences_menu(ctx.words, ctx.group, ctx.me.id, chosen, ctx.tx.now))


async def set_preference_in_menu(ctx: MemberContext, member_id: int, choice: str) -> None:
    if choice not in list(Option):
        raise DeadButton
    await settings.set_preference(ctx.tx, ctx.actor, member_id, Option(choice))
    await show_preferences(ctx)


async def pause_from_reminder(ctx: MemberContext) -> None:
    chosen = await _set_preference(ctx, Option(ctx.incoming.route))
    ctx.toast, ctx.pop_up = view.paused(ctx.words, ctx.group, chosen, ctx.tx.now), True


async def _set_preference(
    ctx: MemberContext, option: Option, until: datetime | None = None
) -> Preferences:
    return await settings.set_preference(ctx.tx, ctx.actor, ctx.me.id, option, until)


def _end_of_pause(ctx: MemberContext, typed: Typed) -> datetime:
    """`2 weeks`, or `until friday`, which includes the Friday."""
    with suppress(BadPeriod):
        days = read_days(typed, ctx.parse_context)
        if days.first <= ctx.tx.today <= days.last and ctx.incoming.route != "/unmute":
            return datetime.combine(days.last + timedelta(days=1), time(), ctx.group.zone)
    raise Rejected(view.pause_usage(ctx.words))
