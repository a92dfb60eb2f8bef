"""/autoconfirm, /snooze and /mute: each member's own choices."""

from contextlib import suppress
from datetime import datetime, time, timedelta

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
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
from domain.people.model.settings import SNOOZE, Preferences
from domain.people.service import preferences


async def autoconfirm(ctx: MemberContext) -> None:
    typed = ctx.incoming.typed
    if not read_value(typed, ctx.parse_context, Word.AUTOCONFIRM).text:
        return await show_menu(ctx)
    is_on = read_switch(typed, ctx.parse_context, Word.AUTOCONFIRM)
    if is_on is None:
        raise Rejected(view.on_or_off(ctx.words))
    chosen = await _choose(ctx, "auto" if is_on else "ask")
    return ctx.reply(view.autoconfirm(ctx.words, ctx.names(ctx.me.id), chosen))


async def pause_or_resume(ctx: MemberContext) -> None:
    """A bare /mute or /snooze shows the choices. A bare /unmute can mean only one of them."""
    route, typed, context = ctx.incoming.route, ctx.incoming.typed, ctx.parse_context
    if asks_to_see(typed, context) or not (typed.text or route == "/unmute"):
        return await show_menu(ctx)
    rest = without_leading(
        tidied(typed, context), context, Term.ME, Term.ALL, Word.ARTICLE, Word.REMINDERS
    )
    is_on = read_switch(rest, context, Word.REMINDERS) if rest.text else True
    if route == "/unmute" and is_on:
        chosen = await _choose(ctx, "remind")
    elif route != "/unmute" and is_on is not None:
        chosen = await _choose(ctx, route.removeprefix("/") if is_on else "remind")
    else:
        until = _end_of_pause(ctx, rest)
        chosen = await preferences.change(ctx.tx, ctx.me.id, muted=False, snoozed_until=until)
    return ctx.reply(view.reminders(ctx.words, ctx.group, chosen, ctx.tx.now))


async def show_menu(ctx: MemberContext) -> None:
    chosen = await preferences.of(ctx.tx, ctx.me.id)
    ctx.show(view.menu(ctx.words, ctx.group, ctx.me.id, chosen, ctx.tx.now))


async def choose_in_menu(ctx: MemberContext, member_id: int, choice: str) -> None:
    if member_id != ctx.me.id:
        raise Rejected(view.not_yours(ctx.words))
    await _choose(ctx, choice)
    await show_menu(ctx)


async def pause_from_reminder(ctx: MemberContext) -> None:
    chosen = await _choose(ctx, ctx.incoming.route)
    ctx.toast, ctx.pop_up = view.paused(ctx.words, ctx.group, chosen, ctx.tx.now), True


async def _choose(ctx: MemberContext, choice: str) -> Preferences:
    changes: dict[str, dict[str, object]] = {
        "auto": {"autoconfirm": True},
        "ask": {"autoconfirm": False},
        "snooze": {"muted": False, "snoozed_until": ctx.tx.now + SNOOZE},
        "mute": {"muted": True, "snoozed_until": None},
        "remind": {"muted": False, "snoozed_until": None},
    }
    if choice not in changes:
        raise DeadButton
    return await preferences.change(ctx.tx, ctx.me.id, **changes[choice])


def _end_of_pause(ctx: MemberContext, typed: Typed) -> datetime:
    """`2 weeks`, or `until friday`, which is still quiet."""
    with suppress(BadPeriod):
        days = read_days(typed, ctx.parse_context)
        if days.first <= ctx.tx.today <= days.last and ctx.incoming.route != "/unmute":
            return datetime.combine(days.last + timedelta(days=1), time(), ctx.group.zone)
    raise Rejected(view.pause_usage(ctx.words))
