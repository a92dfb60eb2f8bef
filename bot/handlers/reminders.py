"""/nudge, and the sweep that sends scheduled reminders."""

from collections.abc import Sequence

from bot.conversation.announcing import occasion_in
from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.conversation.turn import Occasion, Turn
from bot.handlers.payment_terms import other_party
from bot.handlers.settlement_cards import subject_of
from bot.parsing.payment import read_payment
from bot.views import reminders as view
from bot.views.screen import in_rows
from domain.model.reminders import Reminder
from domain.service import balances, reminders
from domain.store import due


@routes.command("nudge")
async def nudge(turn: Turn) -> None:
    reading = read_payment(turn.said.typed, turn.context)
    standing = await balances.current(turn.work)
    possible = {
        member.id: its_reminders
        for member in turn.work.roster
        if (its_reminders := reminders.possible(standing, turn.me.id, member.id))
    }
    if other := await other_party(turn, reading):
        if other.id not in possible:
            raise Rejected(view.nothing_to_remind_of(turn.words, turn.names, other.id))
        chosen = [other.id]
    elif not possible:
        raise Rejected(view.nobody_to_remind(turn.words))
    elif reading.everyone:
        chosen = list(possible)
    else:
        chosen = [int(turn.choose("whom", *view.ask_whom(turn.words, turn.names, list(possible))))]
    wanted = [reminder for member_id in chosen for reminder in possible[member_id]]
    _send(turn, await reminders.nudge(turn.work, wanted))


@routes.sweep
async def send_due_reminders(runtime: Runtime) -> None:
    async with runtime.engine.connect() as connection:
        group_ids = await due.groups_to_remind(connection)
    for group_id in group_ids:
        async with occasion_in(runtime, group_id) as occasion:
            _send(occasion, await reminders.take_due(occasion.work))


def _send(occasion: Occasion, due_now: Sequence[Reminder]) -> None:
    for together in in_rows(due_now, view.MOST_IN_A_MESSAGE):
        settlement = together[0].settlement if len(together) == 1 else None
        text = view.message(occasion.group_words, occasion.names, together)
        occasion.tell(text, beside=subject_of(settlement) if settlement else None)
