"""Reading nets and holds, and setting overpay limits. Only postings move a net."""

import asyncio
from collections.abc import Collection
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import text, update

from domain.core.model.ledger import Account
from domain.core.model.money import Currency, Money
from domain.core.store.scope import Scope
from domain.core.store.tables import accounts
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


async def set_overpay_limit(scope: Scope, member_ids: Collection[int], limit: Money) -> None:
    await scope.run(
        update(accounts)
        .where(accounts.c.member_id.in_(member_ids), accounts.c.currency == limit.currency.code)
        .values(overpay_minor=limit.minor)
    )
