"""/settings and /language."""

from dataclasses import replace

from bot.conversation.interruptions import DeadButton
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.settings import change_currency, currency_called
from bot.handlers.welcome import redraw_welcome
from bot.parsing.languages import read_language
from bot.views import settings_menu as view
from bot.views.words import LANGUAGES
from domain.model.groups import Group
from domain.service import groups


@routes.command("settings")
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
    language = read_language(turn.said.typed.text, LANGUAGES)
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
    await _change(turn, "quiet hours", replace(turn.group, quiet_hours=bool(is_on)))
    await show_menu(turn)


async def _change_language(turn: Turn, language: str) -> None:
    await _change(turn, "language", replace(turn.group, language=language))
    redraw_welcome(turn)


async def _change(turn: Turn, setting: str, changed: Group) -> None:
    if not await groups.is_first_choice(turn.work, setting) and changed != turn.group:
        turn.require_admin()
    await groups.change_settings(turn.work, changed)
