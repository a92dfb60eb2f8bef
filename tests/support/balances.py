"""Balances and payments for the tests of the pure models. By default, Ben pays Ana."""

from datetime import timedelta

from domain.core.model.ledger import Account
from domain.payments.model.balances import Balances
from domain.payments.model.guard import Position, Positions
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.settlements import Settlement, State
from domain.payments.model.transfers import Transfer, TransferState
from tests.support.models import ANA, BEN, EUR, FRIENDS, JPY, NOW


def balances(
    euros, yens=(), *, unfinished=(), set_aside=(), group=FRIENDS, lines=(), line_payments=()
):
    """As the store loads them: a live hold is on the positions already."""
    positions = {}
    for currency, nets, aside in ((EUR, euros, dict(set_aside)), (JPY, dict(yens), {})):
        accounts = (
            Account(who, currency, net, set_aside_minor=aside.get(who, 0))
            for who, net in nets.items()
        )
        positions[currency] = Positions(currency, map(Position, accounts), group)
    for each in unfinished:
        if each.transfer and each.transfer.expires_at > NOW:
            currency = each.amount.currency
            positions[currency] = positions[currency].with_hold(*each.parties, each.amount.minor)
    return Balances(positions, unfinished, NOW, group, lines, line_payments)


def settlement(state, amount, payer=BEN, recipient=ANA, **more):
    return Settlement(payer, recipient, amount, NOW, NOW, state=state, **more)


def claim(amount, *parties, days_left=1):
    ends = NOW + timedelta(days=days_left)
    hold = Transfer(1, amount, TransferState.FUNDS_RESERVED, expires_at=ends)
    return settlement(State.MARKED_PAID, amount, *parties, transfer=hold)


def line(collection_id, payer, left, *, is_pot=False):
    return UnpaidLine(collection_id, 1, is_pot, "gift", payer, ANA, left)
