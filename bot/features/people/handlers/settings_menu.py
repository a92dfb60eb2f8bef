"""/settings and /language."""

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton
from bot.chat.routes import routes
from bot.features.people.handlers.settings import change_currency, choose, currency_called
from bot.features.people.handlers.undo_setup import hand_to
from bot.features.people.views import settings_menu as view
from bot.features.setup.handlers.welcome import redraw_welcome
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
from domain.people.service.settings import Setting

_COMMANDS: dict[str, str] = {
    Word.CURRENCY: "/currency",
    Word.TIMEZONE: "/timezone",
    Word.LANGUAGE: "/language",
    Word.AUTOCONFIRM: "/autoconfirm",
    Word.OVERPAY: "/overpay",
}


@routes.command("settings", exclusive=True)
async def settings(turn: Turn) -> None:
    """`/settings currency USD` does what the menu's button would."""
    context, typed = turn.context, turn.said.typed
    rest = without_leading(typed, context, Verb.CHANGE, Word.ARTICLE)
    name, value = after_start(rest, context, *_COMMANDS)
    if name:
        await hand_to(turn, _COMMANDS[name], value)
    elif (is_on := read_switch(typed, context, Word.QUIET_HOURS, needs_name=True)) is not None:
        await switch_quiet_hours(turn, is_on)
    elif (is_on := read_switch(typed, context, Word.REMINDERS, needs_name=True)) is not None:
        await hand_to(turn, "/mute", Typed("off" if is_on else "on"))
    else:
        await show_menu(turn)


@routes.tap("settings")
async def show_menu(turn: Turn) -> None:
    turn.show(view.menu(turn.words, turn.group))


@routes.tap("currencies")
async def offer_currencies(turn: Turn) -> None:
    turn.show(view.currencies(turn.words))


@routes.tap("menu_currency")
async def pick_currency(turn: Turn, code: str) -> None:
    await change_currency(turn, currency_called(turn, code))
    await show_menu(turn)


@routes.command("language")
async def set_language(turn: Turn) -> None:
    name = read_value(turn.said.typed, turn.context, Word.LANGUAGE).text
    language = read_language(name, LANGUAGES)
    if language is None:
        return await offer_languages(turn)
    await _change_language(turn, language)
    return turn.reply(view.language_set(turn.words))


@routes.tap("languages")
async def offer_languages(turn: Turn) -> None:
    turn.show(view.languages(turn.words))


@routes.tap("other_language")
async def offer_languages_below_welcome(turn: Turn) -> None:
    turn.reply(view.languages(turn.words))


@routes.tap("language")
async def pick_language(turn: Turn, language: str) -> None:
    if language not in LANGUAGES:
        raise DeadButton
    await _change_language(turn, language)
    await show_menu(turn)


@routes.tap("quiet_hours")
async def switch_quiet_hours(turn: Turn, is_on: int) -> None:
    await choose(turn, Setting.QUIET_HOURS, bool(is_on))
    await show_menu(turn)


async def _change_language(turn: Turn, language: str) -> None:
    await choose(turn, Setting.LANGUAGE, language)
    redraw_welcome(turn)
