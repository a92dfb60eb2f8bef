"""`/paid 30 dinner with Ben` tells of an expense, and not of a payment to Ben."""

from bot.chat.contexts import MemberContext
from bot.features.expenses.handlers.interpreting import OPENING
from bot.language.sentence.readings import Doubt, Interpretation, RepaymentReading, Topic
from domain.core.model.members import Member
from domain.expenses.model.readings import ExpenseReading
from domain.payments.service import balances

_MOST_CREDITORS = 3


async def with_payment_readings(
    ctx: MemberContext, interpretation: Interpretation
) -> Interpretation:
    """After /paid, an expense is sure only if it says both what for and who shares."""
    incoming, (first, *more) = ctx.incoming, interpretation.readings[0]
    if incoming.answers.get(OPENING) != "/paid" or more or not isinstance(first, ExpenseReading):
        return interpretation
    names_a_group = first.everyone or first.excluded or len(first.sharers) > 1
    if names_a_group or (first.with_payer and first.title):
        return interpretation
    payees = [each.who for each in first.sharers if each.who != ctx.me] or await _creditors(ctx)
    is_bare = first.amount is not None and first.amount.currency == ctx.group.spending_currency
    payments = [(RepaymentReading(ctx.me, each, first.amount, not is_bare),) for each in payees]
    return Interpretation(
        (interpretation.readings[0], *payments, *interpretation.readings[1:]),
        (*interpretation.doubts, Doubt(Topic.KIND, incoming.typed.text)),
    )


async def _creditors(ctx: MemberContext) -> list[Member]:
    standing = await balances.current(ctx.tx)
    owed = (each for each in ctx.tx.roster if standing.payable(ctx.me.id, each.id))
    return [*owed][:_MOST_CREDITORS]
