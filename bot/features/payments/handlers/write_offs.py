"""/forgive."""

from bot.chat.contexts import Occasion, Turn
from bot.chat.routes import routes
from bot.delivery.outbound.cards import Subject
from bot.features.payments.handlers.terms import payment_of
from bot.features.payments.views import write_offs as view
from domain.core.model.ledger import Kind
from domain.payments.model.write_offs import DebtForgiven, WriteOff, WriteOffUndone
from domain.payments.service import write_offs


@routes.command("forgive")
async def forgive(turn: Turn) -> None:
    debt = await payment_of(turn, Kind.WRITE_OFF)
    await write_offs.forgive(turn.work, turn.act, debt.payer_id, debt.amount)


@routes.tap("unforgive")
async def undo(turn: Turn, entry_id: int) -> None:
    await write_offs.undo(turn.work, turn.act, entry_id)


@routes.announces(DebtForgiven)
async def post_card(occasion: Occasion, events: list[DebtForgiven]) -> None:
    for write_off in (event.write_off for event in events):
        card = view.card(occasion.group_words, occasion.names, write_off)
        occasion.tell(card, subject=_subject_of(write_off))


@routes.announces(WriteOffUndone)
async def strike_card(occasion: Occasion, events: list[WriteOffUndone]) -> None:
    [event] = events
    who, write_off, subject = occasion.names, event.write_off, _subject_of(event.write_off)
    occasion.redraw(subject, lambda _: view.undone(_, who, write_off, event.actor_id))
    if event.actor_id != occasion.work.roster.successor(write_off.debtor_id).id:
        news = view.owed_again(occasion.group_words, who, write_off, event.actor_id)
        occasion.tell(news, beside=subject)


def _subject_of(write_off: WriteOff) -> Subject:
    return Subject("write-off", write_off.entry_id)
