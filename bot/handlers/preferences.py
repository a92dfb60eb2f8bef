"""/autoconfirm, /snooze and /mute: each member's own choices."""

from bot.conversation.interruptions import DeadButton, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.parsing.labels import is_just
from bot.parsing.vocabulary import Term
from bot.views import preferences as view
from domain.model.preferences import SNOOZE, Preferences
from domain.service import preferences


@routes.command("autoconfirm")
async def autoconfirm(turn: Turn) -> None:
    typed = turn.said.typed.text.rstrip(".!")
    if not typed:
        return await show_menu(turn)
    if not is_just(typed, turn.context, Term.YES, Term.NO):
        raise Rejected(view.on_or_off(turn.words))
    chosen = await _choose(turn, "auto" if is_just(typed, turn.context, Term.YES) else "ask")
    return turn.reply(view.autoconfirm(turn.words, turn.names(turn.me.id), chosen))


@routes.command("snooze", "mute", "unmute")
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
