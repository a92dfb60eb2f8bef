"""Settlement rows. The database writes their audit trail."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import ColumnElement, and_, func, insert, or_, select, text, update

from domain.model.money import Currency, Money
from domain.model.settlements import LateReceipt, Settlement, State
from domain.store import transfers as transfer_store
from domain.store.scope import AnyRow, Scope
from domain.store.tables import debt_checks, settlements, transfers

# Spelled as in the partial indexes, which a prepared statement with parameters could not use.
_IS_OPEN = text("settlements.state IN ('requested', 'marked_paid', 'disputed')")
_IS_AWAITED = text("settlements.late_receipt = 'awaited'")
_IS_LIVE = text("transfers.state IN ('funds_reserved', 'posted', 'settled', 'reversed')")

_WITH_TRANSFER = (
    select(settlements, *(column.label(f"transfer_{column.name}") for column in transfers.c))
    .outerjoin(transfers, and_(transfers.c.settlement_id == settlements.c.id, _IS_LIVE))
    .order_by(settlements.c.id)
)


async def load(scope: Scope, settlement_id: int) -> Settlement | None:
    return next(iter(await load_where(scope, settlements.c.id == settlement_id)), None)


async def unfinished(scope: Scope) -> list[Settlement]:
    """Those that are open, and expired claims that may yet have arrived."""
    return await load_where(scope, or_(_IS_OPEN, _IS_AWAITED))


async def unfinished_between(
    scope: Scope, payer_id: int, recipient_id: int, currency: Currency
) -> list[Settlement]:
    between = _between(payer_id, recipient_id, currency)
    return await load_where(scope, between, or_(_IS_OPEN, _IS_AWAITED))


async def confirmed_since(
    scope: Scope, payer_id: int, recipient_id: int, amount: Money, since: datetime
) -> list[Settlement]:
    """Those of this amount, alone or together: a claim and its surplus are confirmed at once."""
    minor, at = settlements.c.amount_minor, settlements.c.changed_at
    standing = and_(
        _between(payer_id, recipient_id, amount.currency),
        settlements.c.state == State.CONFIRMED,
        ~settlements.c.reversed,
        at > since,
    )
    together = select(at).where(standing).group_by(at).having(func.sum(minor) == amount.minor)
    return await load_where(
        scope, standing, or_(minor == amount.minor, at.in_(together.correlate(None)))
    )


async def load_where(scope: Scope, *conditions: ColumnElement[bool]) -> list[Settlement]:
    in_group = settlements.c.group_id == scope.group_id
    rows = await scope.run(_WITH_TRANSFER.where(in_group, *conditions))
    return [_settlement(scope, row) for row in rows]


async def save(scope: Scope, settlement: Settlement) -> Settlement:
    """A new settlement comes back with its id."""
    changing = {
        "amount_minor": settlement.amount.minor,
        "state": settlement.state,
        "version": settlement.version,
        "reversed": settlement.reversed,
        "late_receipt": settlement.late_receipt,
        "note": settlement.note,
        "claimed_at": settlement.claimed_at,
        "claimed_by": settlement.claimed_by,
        "turn_since": settlement.turn_since,
        "remind_at": settlement.remind_at,
        "expires_at": settlement.expires_at,
        "changed_by": settlement.changed_by,
        "changed_at": settlement.changed_at,
    }
    if settlement.id:
        await scope.run(update(settlements).where(settlements.c.id == settlement.id), **changing)
        return settlement
    created = await scope.run(
        insert(settlements).returning(settlements.c.id),
        group_id=scope.group_id,
        payer_id=settlement.payer_id,
        recipient_id=settlement.recipient_id,
        currency=settlement.amount.currency.code,
        **changing,
    )
    return replace(settlement, id=created.scalar_one())


async def queue_debt_check(scope: Scope, settlement_id: int) -> None:
    await scope.run(insert(debt_checks), group_id=scope.group_id, settlement_id=settlement_id)


def _between(payer_id: int, recipient_id: int, currency: Currency) -> ColumnElement[bool]:
    return and_(
        settlements.c.payer_id == payer_id,
        settlements.c.recipient_id == recipient_id,
        settlements.c.currency == currency.code,
    )


def _settlement(scope: Scope, row: AnyRow) -> Settlement:
    return Settlement(
        id=row.id,
        payer_id=row.payer_id,
        recipient_id=row.recipient_id,
        amount=scope.money(row.amount_minor, row.currency),
        state=State(row.state),
        version=row.version,
        reversed=row.reversed,
        late_receipt=row.late_receipt and LateReceipt(row.late_receipt),
        note=row.note,
        claimed_at=row.claimed_at,
        claimed_by=row.claimed_by,
        turn_since=row.turn_since,
        remind_at=row.remind_at,
        expires_at=row.expires_at,
        changed_by=row.changed_by,
        changed_at=row.changed_at,
        transfer=row.transfer_id and transfer_store.from_joined_row(scope, row),
    )
