"""From a receipt that was read to an itemised bill."""

from collections.abc import Mapping
from dataclasses import replace

from domain.core.model import limits
from domain.core.model.money import Money
from domain.expenses.model.bills import Bill, BillItem, Extra
from domain.expenses.model.expenses import Terms
from domain.expenses.model.proposals import LineKind, Proposal
from domain.expenses.model.refusals import TooManyItems
from domain.receipts.model.receipts import ChargeKind, Receipt


def can_itemise(receipt: Receipt, proposal: Proposal) -> bool:
    """Not once the amount is what a card was charged, since the prices are in another currency."""
    first, *more = proposal.items
    is_one_expense = first.kind is LineKind.EXPENSE and not more
    return bool(receipt.items) and is_one_expense and not first.terms.split.original


def bill_of(
    receipt: Receipt, terms: Terms, author_id: int, charge_names: Mapping[ChargeKind, str]
) -> Bill:
    """Its total is that of `terms`. No price is changed to fit: what is left over is its gap."""
    if len(receipt.items) > limits.BILL_ITEMS:
        raise TooManyItems
    currency = terms.amount.currency
    items = tuple(
        BillItem(
            each.title[: limits.TITLE_CHARACTERS],
            Money.of(each.amount, currency).minor,
            quantity=each.quantity,
        )
        for each in receipt.items
    )
    extras = tuple(
        Extra(charge_names[each.kind], Money.of(each.amount, currency).minor)
        for each in receipt.charges
    )
    bill = Bill(
        terms.title,
        currency,
        terms.day,
        items,
        extras,
        author_id,
        terms.split.payers,
        terms.category,
        terms.trip_id,
    )
    return replace(bill, is_scanned=True, gap_minor=(terms.amount - bill.total).minor)
