"""A repayment told after /add, or in reply to an expense. It is run as /paid or /received.

“I paid” in reply to an expense may also be about the whole bill, and then changes its payer.
"""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import escape

from bot.chat.contexts import MemberContext
from bot.chat.incoming import Incoming
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.running import run_again
from bot.chat.views.names import as_typed
from bot.features.expenses.views import repayments as view
from bot.language.sentence.readings import Doubt, Interpretation, Reading, RepaymentReading, Topic
from bot.language.text.typed import Pick, Typed
from bot.language.text.unreadable import NoAmount
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense, Terms, between
from domain.expenses.model.proposals import Proposal, ProposedLine, paid_by_one
from domain.expenses.model.readings import Correction, ExpenseReading
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses, proposals
from domain.payments.model.refusals import PaymentToSelf
from domain.payments.service import debts
from domain.people.service import membership

# The query that payments answer with the amount of a /paid or /received that states none.
DEFAULT_AMOUNT = "default amount"
# The route by which payments ask whether a debt takes the place of a claim.
REPLACE_CLAIMS = "replace claims"

_MOST_CREDITORS = 3


async def check_debts(ctx: MemberContext, numbers: Sequence[int], proposal: Proposal) -> None:
    """Ask whether a debt is the money of a claim. The question rolls the writes back."""
    if any(item.terms.split.debt for item in proposal.items):
        recorded = [(await expenses.find(ctx.tx, number)).terms for number in numbers]
        await ctx.runtime.routes.in_group[REPLACE_CLAIMS].handle(ctx, recorded)


async def with_payment_readings(
    ctx: MemberContext, interpretation: Interpretation
) -> Interpretation:
    """After /paid, an expense is sure only if it says both what for and who shares."""
    incoming, (first, *more) = ctx.incoming, interpretation.readings[0]
    if more or not isinstance(first, ExpenseReading):
        return interpretation
    names_a_group = first.everyone or first.excluded or len(first.sharers) > 1
    if names_a_group or (first.with_payer and first.title):
        return interpretation
    payees = [each.who for each in first.sharers if each.who != ctx.me]
    payees = payees or [*(await debts.creditors(ctx.tx, ctx.me.id))[:_MOST_CREDITORS]]
    is_bare = first.amount is not None and first.amount.currency == ctx.group.spending_currency
    payments = [(RepaymentReading(ctx.me, each, first.amount, not is_bare),) for each in payees]
    return Interpretation(
        (interpretation.readings[0], *payments, *interpretation.readings[1:]),
        (*interpretation.doubts, Doubt(Topic.KIND, incoming.typed.text)),
    )


def only_alone(ctx: MemberContext, interpretation: Interpretation) -> Interpretation:
    """A message's lines are recorded all or none, but a repayment waits for its recipient."""

    def is_mixed(reading: Reading) -> bool:
        return len(reading) > 1 and any(isinstance(item, RepaymentReading) for item in reading)

    if is_mixed(interpretation.readings[0]):
        raise Rejected(view.needs_its_own_message(ctx.words))
    readings = tuple(reading for reading in interpretation.readings if not is_mixed(reading))
    return replace(interpretation, readings=readings)


def needs_no_draft(ctx: MemberContext, interpretation: Interpretation) -> RepaymentReading | None:
    """A sure repayment, or one between two others with no amount, which only notifies them."""
    first = interpretation.readings[0][0]
    if not isinstance(first, RepaymentReading):
        return None
    only_notifies = first.amount is None and ctx.me not in (first.payer, first.recipient)
    return first if interpretation.is_sure or only_notifies else None


async def report(ctx: MemberContext, reading: RepaymentReading) -> None:
    payer_id, recipient_id = await _parties(ctx, reading)
    if ctx.me.id not in (payer_id, recipient_id):
        ctx.reply(view.between_others(ctx.words, ctx.names, payer_id, recipient_id, reading))
        ctx.is_deferred = True
    # Raising the command's refusal again keeps the draft open, so that it can be changed.
    elif not await run_again(ctx, _as_command(ctx, payer_id, recipient_id, reading)) and ctx.toast:
        raise Rejected(escape(ctx.toast))


async def proposal_of(ctx: MemberContext, reading: RepaymentReading) -> Proposal:
    with proposals.provisional_roster(ctx.tx):
        proposals.add_provisionally(ctx.tx, (reading.payer, reading.recipient), joining=False)
        parties, day = await _parties(ctx, reading), ctx.group.day_of(ctx.incoming.sent_at)
        terms = Terms("", await _amount(ctx, *parties, reading), day, between(*parties, debt=True))
        return Proposal(
            (ProposedLine(terms, is_repayment=True),), proposals.provisional_members(ctx.tx)
        )


def says_i_paid(ctx: MemberContext, expense: Expense, correction: Correction) -> bool:
    """Whether someone who is not its payer says just that, with or without an amount."""
    stated = ExpenseReading(amount=correction.stated.amount, payers=(Portion(ctx.me),))
    is_payer = ctx.tx.roster.is_among(ctx.me.id, expense.division.paid)
    return correction == Correction(stated=stated) and not (is_payer or expense.void)


async def ask_what_i_paid(ctx: MemberContext, expense: Expense, amount: Money | None) -> bool:
    """True if it was the bill, and the speaker may change the expense."""
    repayment = _share_repayment(ctx, expense, ctx.me, None, amount)
    is_owner = expenses.may_change(ctx.tx, ctx.actor, expense)
    # The owner's button changes only the payer, so it is not offered with another amount.
    is_whole = amount in (None, expense.terms.amount)
    may_be_bill = not expense.terms.split.debt and (is_owner or is_whole)
    if repayment:
        question = view.ask_what_i_paid(ctx.words, expense, repayment, may_be_bill)
        if ctx.choose("what paid", *question) == view.MY_SHARE:
            await report(ctx, repayment)
            return False
    if is_owner or not may_be_bill:
        return True
    await membership.enrol(ctx.tx, ctx.actor, ctx.me)
    ctx.reply(view.ask_owner_about_payer(ctx.words, ctx.names, expense, ctx.me.id))
    return False


async def agree_on_payer(ctx: MemberContext, number: int, version: int, member_id: int) -> None:
    expense = await expenses.find_to_change(ctx.tx, ctx.actor, number, version)
    payer = ctx.tapped_member(member_id)
    if expense.void or not payer.has_joined:
        raise DeadButton
    await expenses.correct(ctx.tx, ctx.actor, [(expense, paid_by_one(expense.terms, payer.id))])
    ctx.show(view.payer_agreed(ctx.words, ctx.names, expense, payer.id, ctx.me.id))


async def offer_repayment(ctx: MemberContext, expense: Expense, correction: Correction) -> bool:
    """False unless the speaker is one side of a share that could have been paid back."""
    (payer, *others), recipient = correction.repaid_by, correction.repaid_to
    if others or not isinstance(payer, Member) or not isinstance(recipient, Member | None):
        return False
    repayment = _share_repayment(ctx, expense, payer, recipient, correction.stated.amount)
    if repayment is None or ctx.me not in (repayment.payer, repayment.recipient):
        return False
    ctx.choose("repaid", *view.ask_if_repaid(ctx.words, repayment))
    await report(ctx, repayment)
    return True


def _share_repayment(
    ctx: MemberContext,
    expense: Expense,
    payer: Member,
    recipient: Member | None,
    amount: Money | None,
) -> RepaymentReading | None:
    main_payer, share = expense.share_owed(payer.id, ctx.tx.roster)
    recipient, amount = recipient or main_payer, amount or share
    if recipient == payer or amount.minor <= 0:
        return None
    return RepaymentReading(payer, recipient, amount, names_currency=True)


async def _parties(ctx: MemberContext, reading: RepaymentReading) -> tuple[int, int]:
    named = reading.payer, reading.recipient
    payer, recipient = await membership.identify(ctx.tx, ctx.actor, *named)
    if payer.id == recipient.id:
        raise PaymentToSelf
    return payer.id, recipient.id


async def _amount(
    ctx: MemberContext, payer_id: int, recipient_id: int, reading: RepaymentReading
) -> Money:
    """What the message leaves open is taken from what is owed, as /paid would."""
    if reading.amount and reading.names_currency:
        return reading.amount
    if reading.amount:
        return await debts.in_owed_currency(ctx.tx, payer_id, recipient_id, reading.amount)
    if ctx.me.id not in (payer_id, recipient_id) or min(payer_id, recipient_id) < 0:
        raise NoAmount
    command = _as_command(ctx, payer_id, recipient_id, reading)
    as_command = replace(ctx, incoming=replace(command, answers=ctx.incoming.answers))
    amount: Money = await ctx.runtime.routes.in_group[DEFAULT_AMOUNT].handle(as_command)
    return amount


def _as_command(
    ctx: MemberContext, payer_id: int, recipient_id: int, reading: RepaymentReading
) -> Incoming:
    route, other_id = ("/paid", recipient_id) if payer_id == ctx.me.id else ("/received", payer_id)
    other = ctx.tx.roster[other_id]
    name = as_typed(other)
    amount = ctx.group_words.typed_money(reading.amount) if reading.amount else ""
    # With no currency, the command uses the one that is owed.
    amount = amount if reading.names_currency else amount.partition(" ")[0]
    picks = [Pick(0, len(name), other.user_id, other.name, other.username)] if other.user_id else []
    typed = Typed(f"{name} {amount}".strip(), tuple(picks))
    # A message that has an answer may ask again, so a question of the command replaces the draft.
    answers = {"kind": "repayment"}
    return replace(ctx.incoming, route=route, typed=typed, is_edit=False, answers=answers)
