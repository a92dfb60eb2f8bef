"""Split by items: a receipt's draft becomes the usual bill."""

from dataclasses import replace

from bot.chat import message_log, questions
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.views import general
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.expenses.handlers import pictures
from bot.features.expenses.handlers.drafts import OpenDraft
from bot.features.expenses.views import bills as bills_view
from bot.features.receipts import views as view
from domain.expenses.model.expenses import Receipt as KeptFile
from domain.expenses.service import bills
from domain.people.service import membership
from domain.receipts.model.itemising import bill_of, can_itemise


async def split(ctx: MemberContext, draft_id: int, version: int) -> None:
    opened = await OpenDraft.find(ctx, draft_id)
    draft, proposal, tx = opened.draft, opened.proposal, ctx.tx
    if draft.version != version:
        raise Rejected(general.draft_has_changed(ctx.words))
    receipt, file = pictures.scanned(draft.incoming.answers), draft.incoming.file
    if not (receipt and file and can_itemise(receipt, proposal)):
        raise DeadButton

    bill = bill_of(receipt, opened.item.terms, ctx.me.id, view.charge_names(ctx.group_words))
    people = (proposal.person(payer.who, tx.roster) for payer in bill.payers)
    named = await membership.identify(tx, ctx.actor, *people)
    payers = (replace(p, who=member.id) for p, member in zip(bill.payers, named, strict=True))
    bill = replace(bill, payers=tuple(payers), receipt=KeptFile(file.id, file.kind))
    bill_id = await bills.create(tx, ctx.actor, draft.incoming.origin, bill)
    if bill_id is None:
        raise Rejected(general.question_is_closed(ctx.words))
    # Or else an edit of the caption would bring the draft back, beside the bill.
    await message_log.record_effect(ctx.connection, replace(draft.incoming, route="/bill"))

    subject = Subject("bill", bill_id)
    card = bills_view.card(ctx.group_words, ctx.names, bill_id, bill)
    tapped = ctx.here.id, ctx.incoming.message_id
    if not ctx.is_private and await cards.turn_draft_into(ctx.connection, *tapped, subject):
        ctx.redraw(subject, lambda _: card)
    else:
        ctx.tell(card, subject=subject)
    await questions.close(ctx, draft, Screen(view.bill_is_open(ctx.words)))
