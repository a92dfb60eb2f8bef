"""/settings and /language."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton
from bot.chat.membership import redraw_welcome
from bot.features.people.handlers.settings import change_currency, choose, currency_called
from bot.features.people.handlers.undo_setup import hand_to
from bot.features.people.views import settings_menu as view
from bot.language.catalogs import LANGUAGES
from bot.language.commands.instructions import (
    Verb,
    Word,
    after_start,
    read_switch,
    read_value,
    without_leading,
)
from bot.language.text.typed import Typed
from bot.language.values.languages import read_language
from domain.people.model.settings import Setting

_COMMANDS: dict[str, str] = {
    Word.CURRENCY: "/currency",
    Word.TIMEZONE: "/timezone",
    Word.LANGUAGE: "/language",
    Word.AUTOCONFIRM: "/autoconfirm",
    Word.OVERPAY: "/overpay",
}


async def settings(ctx: MemberContext) -> None:
    """`/settings currency USD` does what the menu's button would."""
    context, typed = ctx.parse_context, ctx.incoming.typed
    rest = without_leading(typed, context, Verb.CHANGE, Word.ARTICLE)
    name, value = after_start(rest, context, *_COMMANDS)
    if name:
        await hand_to(ctx, _COMMANDS[name], value)
    elif (is_on := read_switch(typed, context, Word.QUIET_HOURS, needs_name=True)) is not None:
        await switch_quiet_hours(ctx, is_on)
    elif (is_on := read_switch(typed, context, Word.REMINDERS, needs_name=True)) is not None:
        await hand_to(ctx, "/mute", Typed("off" if is_on else "on"))
    else:
        await show_menu(ctx)


async def show_menu(ctx: MemberContext) -> None:
    ctx.show(view.menu(ctx.words, ctx.group))


async def offer_currencies(ctx: MemberContext) -> None:
    ctx.show(view.currencies(ctx.words))


async def pick_currency(ctx: MemberContext, code: str) -> None:
    await change_currency(ctx, currency_called(ctx, code))
    await show_menu(ctx)


async def set_language(ctx: MemberContext) -> None:
    name = read_value(ctx.incoming.typed, ctx.parse_context, Word.LANGUAGE).text
    language = read_language(name, LANGUAGES)
    if language is None:
        return await offer_languages(ctx)
    await _change_language(ctx, language)
    return ctx.reply(view.language_set(ctx.words))


async def offer_languages(ctx: MemberContext) -> None:
    ctx.show(view.languages(ctx.words))


async def offer_languages_below_welcome(ctx: MemberContext) -> None:
    ctx.reply(view.languages(ctx.words))


async def pick_language(ctx: MemberContext, language: str) -> None:
    if language not in LANGUAGES:
        raise DeadButton
    await _change_language(ctx, language)
    await show_menu(ctx)


async def switch_quiet_hours(ctx: MemberContext, is_on: int) -> None:
    await choose(ctx, Setting.QUIET_HOURS, bool(is_on))
    await show_menu(ctx)


async def _change_language(ctx: MemberContext, language: str) -> None:
    await choose(ctx, Setting.LANGUAGE, language)
    redraw_welcome(ctx)
