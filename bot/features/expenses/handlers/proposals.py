"""From the readings of a message to what each would record. Nothing here writes."""

from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import accumulate

from bot.chat.contexts import MemberContext
from bot.features.expenses.handlers.terms import refund_terms, terms_of
from bot.features.payments.handlers import repayments
from bot.language.sentence.readings import Interpretation, Reading, RepaymentReading
from domain.core.model import limits
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense, Terms, between
from domain.expenses.model.proposals import Item, Proposal
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.wordings import as_expense, wording_of
from domain.expenses.service import debts, proposals, refunds, sharing
from domain.payments.model.refusals import NothingToPay

# What a draft shows beside its best reading.
MOST_OTHER_READINGS = 8
MOST_OTHER_LINES = limits.EXPENSES_PER_MESSAGE


async def proposals_for(
    ctx: MemberContext, interpretation: Interpretation, refunded: Expense | None
) -> list[Proposal]:
    """The likeliest first, no two alike. If none can be recorded, the first one's refusal."""
    doubts = tuple((doubt.topic.value, doubt.typed) for doubt in interpretation.doubts)
    readings = interpretation.readings[:1] if interpretation.is_sure else interpretation.readings
    found: dict[object, Proposal] = {}
    refusals: list[Refusal] = []
    for reading in readings:
        try:
            async for proposal in _variants(ctx, reading, refunded):
                if fault := proposal.fault:
                    raise fault
                found.setdefault(outcome_of(proposal), replace(proposal, doubts=doubts))
        except Refusal as refusal:
            # That nothing is owed says more than an unlikely reading would.
            if isinstance(refusal, NothingToPay) and not found:
                raise
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    best, *others = found.values()
    shown = accumulate(sum(item not in best.items for item in each.items) for each in others)
    fitting = [each for each, count in zip(others, shown, strict=True) if count <= MOST_OTHER_LINES]
    return [best, *fitting[:MOST_OTHER_READINGS]]


async def with_repeats_marked(ctx: MemberContext, proposal: Proposal) -> Proposal:
    items = [
        replace(
            item,
            may_only_repeat=item.terms.split.debt
            and not (item.is_repayment or item.fault)
            and await debts.may_only_repeat(ctx.tx, item.terms),
        )
        for item in proposal.items
    ]
    return replace(proposal, items=tuple(items))


def suppose_people(ctx: MemberContext, reading: ExpenseReading) -> None:
    """Inside `proposals.supposing`, so that the reading's terms can be built with no write."""
    named = (portion.who for portion in (*reading.payers, *reading.sharers))
    proposals.suppose(ctx.tx, [ctx.me, *named], joining=True)
    proposals.suppose(ctx.tx, reading.excluded, joining=False)


def outcome_of(proposal: Proposal) -> object:
    """Equal for two proposals that would move the same money. Their titles may differ."""
    return proposal.newcomers, tuple(
        (
            item.kind,
            item.terms.amount,
            item.terms.day,
            frozenset(item.terms.split.payers),
            frozenset(item.terms.split.sharers),
        )
        for item in proposal.items
    )


async def _variants(
    ctx: MemberContext, reading: Reading, refunded: Expense | None
) -> AsyncIterator[Proposal]:
    """The reading as it was typed, after any way to share it that the books make likelier."""
    tx = ctx.tx
    currency = refunded.terms.amount.currency if refunded else ctx.group.spending_currency
    with proposals.supposing(tx):
        items = [await _item(ctx, each, refunded) for each in reading]
        likelier = [
            item if refunded else await _likelier(ctx, each, item)
            for each, item in zip(reading, items, strict=True)
        ]
        code = currency.code if currency else None
        plain = Proposal(tuple(items), proposals.supposed(tx), code)
    if likelier != items:
        yield await with_repeats_marked(ctx, replace(plain, items=tuple(likelier)))
    yield await with_repeats_marked(ctx, plain)


async def _item(
    ctx: MemberContext,
    stated: ExpenseReading | DebtReading | RepaymentReading,
    refunded: Expense | None,
) -> Item:
    if isinstance(stated, RepaymentReading):
        return Item(await _repayment_terms(ctx, stated), is_repayment=True)
    reading = as_expense(stated)
    suppose_people(ctx, reading)
    if refunded and reading.is_refund:
        terms = await refund_terms(ctx, reading, refunded)
    else:
        terms = await terms_of(ctx, stated)
    working = reading.working if terms.amount == reading.amount else ""
    return Item(terms, wording=wording_of(stated), per_head=reading.per_head, working=working)


async def _likelier(ctx: MemberContext, stated: object, item: Item) -> Item:
    if not isinstance(stated, ExpenseReading):
        return item
    if lived := await sharing.by_days_lived(ctx.tx, item.terms):
        return replace(item, terms=lived)
    names_sharers = stated.sharers or stated.everyone or stated.excluded or stated.per_head
    if stated.is_refund and not names_sharers:
        refunded = await refunds.likely_for(ctx.tx, item.terms)
        if refunded:
            split = replace(refunds.split_like(refunded), payers=item.terms.split.payers)
            return replace(item, terms=replace(item.terms, split=split), refunds=refunded.number)
    return item


async def _repayment_terms(ctx: MemberContext, reading: RepaymentReading) -> Terms:
    proposals.suppose(ctx.tx, (reading.payer, reading.recipient), joining=False)
    split = between(*await repayments.parties_of(ctx, reading), debt=True)
    day = ctx.group.day_of(ctx.incoming.sent_at)
    return Terms("", await repayments.amount_of(ctx, reading), day, split)
