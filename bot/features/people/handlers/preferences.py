"""/autoconfirm, /snooze and /mute: each member's own choices."""

from contextlib import suppress
from datetime import datetime, time, timedelta

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.routes import routes
from bot.features.people.views import preferences as view
from bot.language.commands.absences import read_days
from bot.language.commands.instructions import (
    Word,
    asks_to_see,
    read_switch,
    read_value,
    tidied,
    without_leading,
)
from bot.language.text.typed import Typed
from bot.language.text.unreadable import BadPeriod
from bot.language.text.vocabulary import Term
from domain.people.model.preferences import SNOOZE, Preferences
from domain.people.service import preferences


@routes.command("autoconfirm")
async def autoconfirm(turn: Turn) -> None:
    typed = turn.said.typed
    if not read_value(typed, turn.context, Word.AUTOCONFIRM).text:
        return await show_menu(turn)
    is_on = read_switch(typed, turn.context, Word.AUTOCONFIRM)
    if is_on is None:
        raise Rejected(view.on_or_off(turn.words))
    chosen = await _choose(turn, "auto" if is_on else "ask")
    return turn.reply(view.autoconfirm(turn.words, turn.names(turn.me.id), chosen))


@routes.command("snooze", "mute", "unmute")
async def pause_or_resume(turn: Turn) -> None:
    """A bare /mute or /snooze shows the choices. A bare /unmute can mean only one of them."""
    route, typed, context = turn.said.route, turn.said.typed, turn.context
    if asks_to_see(typed, context) or not (typed.text or route == "/unmute"):
        return await show_menu(turn)
    rest = without_leading(
        tidied(typed, context), context, Term.ME, Term.ALL, Word.ARTICLE, Word.REMINDERS
    )
    is_on = read_switch(rest, context, Word.REMINDERS) if rest.text else True
    if route == "/unmute" and is_on:
        chosen = await _choose(turn, "remind")
    elif route != "/unmute" and is_on is not None:
        chosen = await _choose(turn, route.removeprefix("/") if is_on else "remind")
    else:
        until = _end_of_pause(turn, rest)
        chosen = await preferences.change(turn.work, turn.me.id, muted=False, snoozed_until=until)
    return turn.reply(view.reminders(turn.words, turn.group, chosen, turn.work.now))


@routes.tap("preferences")
async def show_menu(turn: Turn) -> None:
    chosen = await preferences.of(turn.work, turn.me.id)
    turn.show(view.menu(turn.words, turn.group, turn.me.id, chosen, turn.work.now))


@routes.tap("prefer")
async def choose_in_menu(turn: Turn, member_id: int, choice: str) -> None:
    if member_id != turn.me.id:
        raise Rejected(view.not_yours(turn.words))
    await _choose(turn, choice)
    await show_menu(turn)


@routes.tap("snooze", anywhere=True)
@routes.tap("mute", anywhere=True)
async def pause_from_reminder(turn: Turn) -> None:
    chosen = await _choose(turn, turn.said.route)
    turn.toast, turn.pop_up = view.paused(turn.words, turn.group, chosen, turn.work.now), True


async def _choose(turn: Turn, choice: str) -> Preferences:
    changes: dict[str, dict[str, object]] = {
        "auto": {"autoconfirm": True},
        "ask": {"autoconfirm": False},
        "snooze": {"muted": False, "snoozed_until": turn.work.now + SNOOZE},
        "mute": {"muted": True, "snoozed_until": None},
        "remind": {"muted": False, "snoozed_until": None},
    }
    if choice not in changes:
        raise DeadButton
    return await preferences.change(turn.work, turn.me.id, **changes[choice])


def _end_of_pause(turn: Turn, typed: Typed) -> datetime:
    """`2 weeks`, or `until friday`, which is still quiet."""
    with suppress(BadPeriod):
        days = read_days(typed, turn.context)
        if days.first <= turn.work.today <= days.last and turn.said.route != "/unmute":
            return datetime.combine(days.last + timedelta(days=1), time(), turn.group.zone)
    raise Rejected(view.pause_usage(turn.words))
