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
from domain.people.model.settings import Option, Preferences
from domain.people.service import settings


async def autoconfirm(ctx: MemberContext) -> None:
    typed = ctx.incoming.typed
    if not read_value(typed, ctx.parse_context, Word.AUTOCONFIRM).text:
        return await show_menu(ctx)
    is_on = read_switch(typed, ctx.parse_context, Word.AUTOCONFIRM)
    if is_on is None:
        raise Rejected(view.on_or_off(ctx.words))
    chosen = await _choose(ctx, Option.AUTOCONFIRM if is_on else Option.ASK)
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
        chosen = await _choose(ctx, Option.REMIND)
    elif route != "/unmute" and is_on is not None:
        chosen = await _choose(ctx, Option(route.removeprefix("/")) if is_on else Option.REMIND)
    else:
        chosen = await _choose(ctx, Option.SNOOZE, _end_of_pause(ctx, rest))
    return ctx.reply(view.reminders(ctx.words, ctx.group, chosen, ctx.tx.now))


async def show_menu(ctx: MemberContext) -> None:
    chosen = await settings.preferences_of(ctx.tx, ctx.me.id)
    ctx.show(view.menu(ctx.words, ctx.group, ctx.me.id, chosen, ctx.tx.now))


async def choose_in_menu(ctx: MemberContext, member_id: int, choice: str) -> None:
    if choice not in list(Option):
        raise DeadButton
    await settings.set_preference(ctx.tx, ctx.actor, member_id, Option(choice))
    await show_menu(ctx)


async def pause_from_reminder(ctx: MemberContext) -> None:
    chosen = await _choose(ctx, Option(ctx.incoming.route))
    ctx.toast, ctx.pop_up = view.paused(ctx.words, ctx.group, chosen, ctx.tx.now), True


async def _choose(ctx: MemberContext, option: Option, until: datetime | None = None) -> Preferences:
    return await settings.set_preference(ctx.tx, ctx.actor, ctx.me.id, option, until)


def _end_of_pause(ctx: MemberContext, typed: Typed) -> datetime:
    """`2 weeks`, or `until friday`, which includes the Friday."""
    with suppress(BadPeriod):
        days = read_days(typed, ctx.parse_context)
        if days.first <= ctx.tx.today <= days.last and ctx.incoming.route != "/unmute":
            return datetime.combine(days.last + timedelta(days=1), time(), ctx.group.zone)
    raise Rejected(view.pause_usage(ctx.words))
