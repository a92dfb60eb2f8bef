"""“I paid” in reply to an expense, which may be about the bill or about one share of it."""

from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton
from bot.chat.routes import routes
from bot.features.expenses.handlers.owners import find_to_change, may_change
from bot.features.expenses.views import corrections as view
from bot.features.payments.handlers import repayments
from bot.language.corrections.reading import Correction
from bot.language.sentence.readings import ExpenseReading, RepaymentReading
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense
from domain.expenses.model.proposals import paid_by_one
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses
from domain.people.service import members


def says_i_paid(turn: Turn, expense: Expense, correction: Correction) -> bool:
    """Whether someone who is not its payer says just that, with or without an amount."""
    stated = ExpenseReading(amount=correction.stated.amount, payers=(Portion(turn.me),))
    is_payer = turn.work.roster.is_among(turn.me.id, expense.division.paid)
    return correction == Correction(stated=stated) and not (is_payer or expense.void)


async def ask_what_i_paid(turn: Turn, expense: Expense, amount: Money | None) -> bool:
    """True if it was the bill, and the speaker may change the expense."""
    repayment = _repayment(turn, expense, turn.me, None, amount)
    is_owner = may_change(turn, expense)
    # Another amount changes the expense in more than its payer, which the owner's button cannot.
    is_whole = amount in (None, expense.terms.amount)
    may_be_bill = not expense.terms.split.debt and (is_owner or is_whole)
    if repayment:
        question = view.ask_what_i_paid(turn.words, turn.names, expense, repayment, may_be_bill)
        if turn.choose("what paid", *question) == view.MY_SHARE:
            await repayments.report(turn, repayment)
            return False
    if is_owner or not may_be_bill:
        return True
    await members.enrol(turn.work, turn.me)
    turn.reply(view.ask_owner_about_payer(turn.words, turn.names, expense, turn.me.id))
    return False


@routes.tap("paid_by")
async def agree_on_payer(turn: Turn, number: int, version: int, member_id: int) -> None:
    expense, payer = await find_to_change(turn, number, version), turn.tapped_member(member_id)
    if expense.void or not payer.has_joined:
        raise DeadButton
    await expenses.correct(turn.work, turn.act, [(expense, paid_by_one(expense.terms, payer.id))])
    turn.show(view.payer_agreed(turn.words, turn.names, expense, payer.id, turn.me.id))


async def offer_repayment(turn: Turn, expense: Expense, correction: Correction) -> bool:
    """False unless the speaker is one side of a share that could have been paid back."""
    (payer, *others), recipient = correction.repaid_by, correction.repaid_to
    if others or not isinstance(payer, Member) or not isinstance(recipient, Member | None):
        return False
    repayment = _repayment(turn, expense, payer, recipient, correction.stated.amount)
    if repayment is None or turn.me not in (repayment.payer, repayment.recipient):
        return False
    turn.choose("repaid", *view.ask_if_repaid(turn.words, turn.names, repayment))
    await repayments.report(turn, repayment)
    return True


def _repayment(
    turn: Turn, expense: Expense, payer: Member, recipient: Member | None, amount: Money | None
) -> RepaymentReading | None:
    """Their share, to whoever paid the most of the bill, unless the text says otherwise."""
    roster, division = turn.work.roster, expense.division
    recipient = recipient or roster.successor(
        max(division.paid, key=lambda who: division.paid[who])
    )
    shares = (each for who, each in division.shares.items() if roster.is_among(payer.id, [who]))
    amount = amount or replace(expense.terms.amount, minor=sum(share.minor for share in shares))
    if recipient == payer or amount.minor <= 0:
        return None
    return RepaymentReading(payer, recipient, amount, names_currency=True)
