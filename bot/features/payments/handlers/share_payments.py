"""“I paid” in reply to an expense, which may be about the bill or about one share of it."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton
from bot.features.expenses.views import corrections as view
from bot.features.payments.handlers import repayments
from bot.language.corrections.reading import Correction
from bot.language.sentence.readings import RepaymentReading
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense
from domain.expenses.model.proposals import paid_by_one
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses
from domain.people.service import members


def says_i_paid(ctx: MemberContext, expense: Expense, correction: Correction) -> bool:
    """Whether someone who is not its payer says just that, with or without an amount."""
    stated = ExpenseReading(amount=correction.stated.amount, payers=(Portion(ctx.me),))
    is_payer = ctx.tx.roster.is_among(ctx.me.id, expense.division.paid)
    return correction == Correction(stated=stated) and not (is_payer or expense.void)


async def ask_what_i_paid(ctx: MemberContext, expense: Expense, amount: Money | None) -> bool:
    """True if it was the bill, and the speaker may change the expense."""
    repayment = _repayment(ctx, expense, ctx.me, None, amount)
    is_owner = expenses.may_change(ctx.tx, ctx.actor, expense)
    # Another amount changes the expense in more than its payer, which the owner's button cannot.
    is_whole = amount in (None, expense.terms.amount)
    may_be_bill = not expense.terms.split.debt and (is_owner or is_whole)
    if repayment:
        question = view.ask_what_i_paid(ctx.words, ctx.names, expense, repayment, may_be_bill)
        if ctx.choose("what paid", *question) == view.MY_SHARE:
            await repayments.report(ctx, repayment)
            return False
    if is_owner or not may_be_bill:
        return True
    await members.enrol(ctx.tx, ctx.me)
    ctx.reply(view.ask_owner_about_payer(ctx.words, ctx.names, expense, ctx.me.id))
    return False


async def agree_on_payer(ctx: MemberContext, number: int, version: int, member_id: int) -> None:
    expense, payer = (
        await expenses.find_to_change(ctx.tx, ctx.actor, number, version),
        ctx.tapped_member(member_id),
    )
    if expense.void or not payer.has_joined:
        raise DeadButton
    await expenses.correct(ctx.tx, ctx.actor, [(expense, paid_by_one(expense.terms, payer.id))])
    ctx.show(view.payer_agreed(ctx.words, ctx.names, expense, payer.id, ctx.me.id))


async def offer_repayment(ctx: MemberContext, expense: Expense, correction: Correction) -> bool:
    """False unless the speaker is one side of a share that could have been paid back."""
    (payer, *others), recipient = correction.repaid_by, correction.repaid_to
    if others or not isinstance(payer, Member) or not isinstance(recipient, Member | None):
        return False
    repayment = _repayment(ctx, expense, payer, recipient, correction.stated.amount)
    if repayment is None or ctx.me not in (repayment.payer, repayment.recipient):
        return False
    ctx.choose("repaid", *view.ask_if_repaid(ctx.words, ctx.names, repayment))
    await repayments.report(ctx, repayment)
    return True


def _repayment(
    ctx: MemberContext,
    expense: Expense,
    payer: Member,
    recipient: Member | None,
    amount: Money | None,
) -> RepaymentReading | None:
    """Their share, to whoever paid the most of the bill, unless the text says otherwise."""
    roster, division = ctx.tx.roster, expense.division
    recipient = recipient or roster.successor(
        max(division.paid, key=lambda who: division.paid[who])
    )
    shares = (each for who, each in division.shares.items() if roster.is_among(payer.id, [who]))
    amount = amount or replace(expense.terms.amount, minor=sum(share.minor for share in shares))
    if recipient == payer or amount.minor <= 0:
        return None
    return RepaymentReading(payer, recipient, amount, names_currency=True)
