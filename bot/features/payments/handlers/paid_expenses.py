"""`/paid 30 dinner with Ben` tells of an expense, and not of a payment to Ben."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.questions import WHO
from bot.chat.running import run_again
from bot.features.expenses.handlers.interpreting import OPENING, interpret
from bot.language.commands.payment import FirstNamed, first_named, read_payment
from bot.language.sentence.readings import Doubt, Interpretation, RepaymentReading, Topic
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.unreadable import UnknownPerson
from domain.core.model import limits
from domain.core.model.members import Member
from domain.core.model.refusals import Refusal
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.payments.service import balances

_MOST_CREDITORS = 3


async def handed_to_add(ctx: MemberContext) -> bool:
    """Run the text as /add, if it is more likely an expense than a payment."""
    incoming = ctx.incoming
    # An answer belongs to a question about a payment.
    if (
        incoming.answers.keys() - {WHO}
        or not 0 < len(incoming.typed.text) <= limits.NOTE_CHARACTERS
    ):
        return False
    as_add = replace(incoming.answering(OPENING, "/paid"), route="/add")
    if not await _is_expense(replace(ctx, incoming=as_add)):
        return False
    await run_again(ctx, as_add)
    return True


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


async def _is_expense(ctx: MemberContext) -> bool:
    incoming = ctx.incoming
    named = first_named(incoming.typed, ctx.parse_context)
    if named is FirstNamed.NOBODY and (_replies_to_a_person(ctx) or _may_name_a_stranger(ctx)):
        return False
    try:
        interpretation, _refunded = await interpret(ctx, incoming.typed)
    except Refusal:
        return False
    first = interpretation.readings[0][0]
    if isinstance(first, RepaymentReading):
        return False
    if isinstance(first, DebtReading):
        return named is FirstNamed.SHARERS
    if named is FirstNamed.PAYEE:
        return any(each.who == ctx.me for each in first.sharers) and len(first.sharers) > 1
    return named is FirstNamed.SHARERS or bool(first.title)


def _replies_to_a_person(ctx: MemberContext) -> bool:
    replied = ctx.incoming.replied
    return replied is not None and replied.author not in (None, ctx.speaker)


def _may_name_a_stranger(ctx: MemberContext) -> bool:
    """`/paid 10 Zed` is better answered with who the members are."""
    try:
        return read_payment(ctx.incoming.typed, ctx.parse_context).everyone
    except UnknownPerson as unknown:
        return unknown.typed.istitle()
    except Ambiguous:
        return True
    except Refusal:
        return False


async def _creditors(ctx: MemberContext) -> list[Member]:
    standing = await balances.current(ctx.tx)
    owed = (each for each in ctx.tx.roster if standing.payable(ctx.me.id, each.id))
    return [*owed][:_MOST_CREDITORS]
