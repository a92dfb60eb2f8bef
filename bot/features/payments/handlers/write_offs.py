"""/forgive."""

from bot.chat.contexts import GroupContext, MemberContext
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.card_replies import refuse_correction, runs_undo
from bot.features.payments.handlers.payments import payment_of
from bot.features.payments.views import write_offs as view
from domain.payments.model.defaults import Purpose
from domain.payments.model.write_offs import DebtForgiven, WriteOff, WriteOffUndone
from domain.payments.service import write_offs


async def forgive(ctx: MemberContext) -> None:
    debt = await payment_of(ctx, Purpose.FORGIVE)
    await write_offs.forgive(ctx.tx, ctx.actor, debt.payer_id, debt.amount)


async def undo(ctx: MemberContext, entry_id: int) -> None:
    await write_offs.undo(ctx.tx, ctx.actor, entry_id)


async def post_card(ctx: GroupContext, events: list[DebtForgiven]) -> None:
    for write_off in (event.write_off for event in events):
        card = view.card(ctx.group_words, ctx.names, write_off)
        ctx.tell(card, subject=_subject_of(write_off))


async def strike_card(ctx: GroupContext, events: list[WriteOffUndone]) -> None:
    [event] = events
    who, write_off, subject = ctx.names, event.write_off, _subject_of(event.write_off)
    ctx.redraw(subject, lambda _: view.undone(_, who, write_off, event.actor_id))
    if event.actor_id != ctx.tx.roster.successor(write_off.debtor_id).id:
        news = view.owed_again(ctx.group_words, who, write_off, event.actor_id)
        ctx.tell(news, beside=subject)


def _subject_of(write_off: WriteOff) -> Subject:
    return Subject("write-off", write_off.entry_id)


async def reply_to_write_off(ctx: MemberContext, _entry_id: int) -> None:
    if not await runs_undo(ctx):
        refuse_correction(ctx, view.write_off_needs_undo(ctx.words))
