"""Accounts together with the holds on them."""

import asyncio
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import text

from domain.core.model.ledger import Account
from domain.core.model.money import Currency
from domain.core.store.scope import Scope
from domain.payments.model.guard import Position, Positions

_POSITIONS = text("""
    WITH holds AS MATERIALIZED (
        SELECT payer_id, recipient_id, currency, amount_minor FROM transfers
        WHERE group_id = :group_id AND state = 'funds_reserved' AND expires_at > :now
    )
    SELECT member_id, currency, net_minor, overpay_minor,
        (SELECT coalesce(sum(amount_minor), 0)::bigint FROM holds
         WHERE payer_id = member_id AND currency = accounts.currency) AS outgoing_minor,
        (SELECT coalesce(sum(amount_minor), 0)::bigint FROM holds
         WHERE recipient_id = member_id AND currency = accounts.currency) AS incoming_minor
    FROM accounts WHERE group_id = :group_id ORDER BY currency, member_id
""")


async def positions(scope: Scope, now: datetime) -> dict[Currency, Positions]:
    found = {}
    for code, rows in groupby(await scope.run(_POSITIONS, now=now), itemgetter(1)):
        currency = scope.currencies[code]
        listed = (
            Position(Account(member_id, currency, net_minor, overpay_minor), *holds)
            for member_id, _, net_minor, overpay_minor, *holds in rows
        )
        found[currency] = Positions(currency, listed)
        # A large group has thousands of accounts, and other chats must not wait for all of them.
        await asyncio.sleep(0)
    return found
