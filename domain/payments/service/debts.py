"""Comparing a debt or a repayment that a member states with what is owed already."""

from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import timedelta

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms, have_a_word_in_common
from domain.expenses.model.proposals import LineKind, Proposal
from domain.expenses.service import expenses
from domain.payments.model.settlements import Settlement
from domain.payments.service import balances
from domain.payments.service.pair import sides_of
from domain.payments.store import settlements

RECENT = timedelta(days=3)
MOST_SEARCHED = 30
# As long as a dispute stays open.
DENIED_LATELY = timedelta(days=30)


@use_case(rights.KEEP_RECORDS)
async def mark_repeats(
    tx: GroupTransaction, actor: Actor, proposal: Proposal, only: Container[Terms] | None = None
) -> Proposal:
    """Sets `may_only_repeat` on the proposal's debts, or on those of them that are in `only`."""
    items = []
    for item in proposal.items:
        is_checked = (
            item.kind is LineKind.DEBT and not item.fault and (only is None or item.terms in only)
        )
        repeats = is_checked and await _may_only_repeat(tx, item.terms)
        items.append(replace(item, may_only_repeat=repeats))
    return replace(proposal, items=tuple(items))


async def claims_like(tx: GroupTransaction, loans: Sequence[Terms]) -> list[Settlement]:
    """The claims that can still be confirmed, and whose money one of these loans may be.

    They are for the loan's amount. A wallet's claim to a guest is taken in any amount and
    currency, since a loan is the way to close it.
    """
    standing, since = await balances.current(tx), tx.now - DENIED_LATELY
    found: list[Settlement] = []
    for loan in loans:
        lender_id, borrower_id = loan.split.parties
        sides = sides_of(tx.roster, lender_id, borrower_id)
        denied = await settlements.denied_since(tx, sides, loan.amount.currency, since)
        claims = standing.claimed_between(lender_id, borrower_id)
        found += (each for each in (*claims, *denied) if each.amount == loan.amount)
        if tx.roster[lender_id].wallet_id is not None and tx.roster[borrower_id].is_guest:
            found += claims
    return found


async def in_owed_currency(
    tx: GroupTransaction, payer_id: int, recipient_id: int, amount: Money
) -> Money:
    """The same figure in the currency that is owed, if there is just one."""
    owed = (await balances.current(tx)).payable(payer_id, recipient_id)
    return Money.of(amount.major, owed[0].currency) if len(owed) == 1 else amount


async def creditors(tx: GroupTransaction, member_id: int) -> list[Member]:
    """One for each wallet."""
    standing = await balances.current(tx)
    holders = (each for each in tx.roster if tx.roster.holder_id(each.id) == each.id)
    return [each for each in holders if standing.payable(member_id, each.id)]


async def _may_only_repeat(tx: GroupTransaction, terms: Terms) -> bool:
    """Whether this debt equals what the debtor already owes: in all, to this creditor, or for this.

    People restate a balance, or both report one loan, and recording that would double it.
    """
    creditor_id, debtor_id = terms.split.parties
    standing = await balances.current(tx)
    amount = terms.amount
    if -amount in standing.of(debtor_id) or amount in standing.payable(debtor_id, creditor_id):
        return True
    if standing.of(debtor_id) and any(
        tx.now - each.recorded_at < RECENT and _charged_the_same(tx, each, terms)
        for each in await expenses.latest(tx, MOST_SEARCHED)
    ):
        return True
    plan = await balances.plan(tx, standing)
    return any(
        (line.payer, line.recipient, line.minor) == (debtor_id, creditor_id, amount.minor)
        for line in plan.get(amount.currency, ())
    )


def _charged_the_same(tx: GroupTransaction, earlier: Expense, debt: Terms) -> bool:
    creditor_id, debtor_id = debt.split.parties
    owed_minor = earlier.share_minor(debtor_id, tx.roster)
    return (
        tx.roster.is_among(creditor_id, earlier.division.paid)
        and (owed_minor, earlier.terms.amount.currency) == (debt.amount.minor, debt.amount.currency)
        and (earlier.terms.split.debt or have_a_word_in_common(earlier.terms, debt))
    )
