"""Settlement rows. The database writes their audit trail."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Executable,
    Integer,
    Table,
    Text,
    and_,
    any_,
    bindparam,
    insert,
    or_,
    select,
    text,
    update,
)

from domain.core.model.money import Currency
from domain.core.store.scope import AnyRow, Scope
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.payments.model.refusals import NoSuchSettlement
from domain.payments.model.settlements import LateReceipt, Settlement, State
from domain.payments.store.transfers import from_joined_row, transfers

# The ids of the payer's wallet, and those of the recipient's.
Sides = tuple[Sequence[int], Sequence[int]]

settlements = Table(
    "settlements",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("payer_id", BigInteger),
    required("recipient_id", BigInteger),
    required("currency", Text),
    required("amount_minor", BigInteger),
    required("state", Text),
    required("version", Integer),
    required("reversed", Boolean),
    optional("late_receipt", Text),
    optional("successor_id", BigInteger),
    optional("collection_id", BigInteger),
    optional("note", Text),
    optional("claimed_at", Moment),
    optional("claimed_by", BigInteger),
    required("turn_since", Moment),
    optional("remind_at", Moment),
    optional("expires_at", Moment),
    optional("changed_by", BigInteger),
    required("changed_at", Moment),
)

# Settlements whose debt may be gone. A trigger queues one when a net changes sign.
debt_checks = Table(
    "debt_checks",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("settlement_id", BigInteger),
)


# Spelled as in the partial indexes, which a prepared statement with parameters could not use.
_IS_OPEN = text("settlements.state IN ('requested', 'marked_paid', 'disputed')")
_IS_AWAITED = text("settlements.late_receipt = 'awaited'")
_IS_LIVE = text("transfers.state IN ('funds_reserved', 'posted', 'settled', 'reversed')")

_WITH_TRANSFER = (
    select(settlements, *(column.label(f"transfer_{column.name}") for column in transfers.c))
    .outerjoin(transfers, and_(transfers.c.settlement_id == settlements.c.id, _IS_LIVE))
    .order_by(settlements.c.id)
)

# Built once, since building a statement takes longer than running it.
_IN_GROUP = _WITH_TRANSFER.where(settlements.c.group_id == bindparam("group"))
_BY_ID = _IN_GROUP.where(settlements.c.id == bindparam("settlement"))
_UNFINISHED = _IN_GROUP.where(or_(_IS_OPEN, _IS_AWAITED))
_IS_BETWEEN = and_(
    settlements.c.payer_id == any_(bindparam("payers", type_=ARRAY(BigInteger))),
    settlements.c.recipient_id == any_(bindparam("recipients", type_=ARRAY(BigInteger))),
    settlements.c.currency == bindparam("code"),
    settlements.c.collection_id.is_not_distinct_from(bindparam("collection", type_=BigInteger)),
)
_OF_COLLECTION = _IN_GROUP.where(settlements.c.collection_id == bindparam("collection"))
_IS_PREDECESSOR = settlements.c.successor_id == bindparam("successor")
_UNFINISHED_BETWEEN = _UNFINISHED.where(_IS_BETWEEN)
_PREDECESSORS = _IN_GROUP.where(_IS_PREDECESSOR)
_EXPIRED_BESIDE = _IN_GROUP.where(_IS_BETWEEN, or_(_IS_AWAITED, _IS_PREDECESSOR))
_FORGIVEN_SINCE = _IN_GROUP.where(
    _IS_BETWEEN,
    settlements.c.late_receipt == LateReceipt.OFFERED,
    settlements.c.successor_id.is_(None),
    settlements.c.changed_at >= bindparam("since"),
)
_DENIED_SINCE = _IN_GROUP.where(
    _IS_BETWEEN,
    settlements.c.late_receipt == LateReceipt.DENIED,
    settlements.c.changed_at >= bindparam("since"),
)
_INSERT = insert(settlements).returning(settlements.c.id)
_UPDATE = update(settlements).where(settlements.c.id == bindparam("settlement"))

# The fields that have a column of the same name, and those of them that can change.
_FIELDS = [field.name for field in fields(Settlement) if field.name in settlements.c]
_MUTABLE = [
    name for name in _FIELDS if name not in ("id", "payer_id", "recipient_id", "collection_id")
]


async def find(scope: Scope, settlement_id: int) -> Settlement:
    if found := await _loaded(scope, _BY_ID, settlement=settlement_id):
        return found[0]
    raise NoSuchSettlement


async def unfinished(scope: Scope) -> list[Settlement]:
    """Open settlements, and expired claims that the recipient has not answered."""
    return await _loaded(scope, _UNFINISHED)


async def unfinished_between(
    scope: Scope, sides: Sides, currency: Currency, collection_id: int | None = None
) -> list[Settlement]:
    return await _loaded(scope, _UNFINISHED_BETWEEN, **_pair(sides, currency, collection_id))


async def of_collection(scope: Scope, collection_id: int) -> list[Settlement]:
    return await _loaded(scope, _OF_COLLECTION, collection=collection_id)


async def predecessors(scope: Scope, successor_id: int) -> list[Settlement]:
    """The expired claims that a settlement replaced."""
    return await _loaded(scope, _PREDECESSORS, successor=successor_id)


async def forgiven_since(
    scope: Scope, sides: Sides, currency: Currency, since: datetime
) -> list[Settlement]:
    """The expired claims that a write-off has set aside."""
    pair = _pair(sides, currency)
    return await _loaded(scope, _FORGIVEN_SINCE, **pair, since=since)


async def denied_since(
    scope: Scope, sides: Sides, currency: Currency, since: datetime
) -> list[Settlement]:
    """The expired claims of which the recipient has said that they never came."""
    return await _loaded(scope, _DENIED_SINCE, **_pair(sides, currency), since=since)


async def expired_beside(scope: Scope, sides: Sides, settlement: Settlement) -> list[Settlement]:
    """The expired claims of its pair that are still awaited, or that it replaced."""
    pair = _pair(sides, settlement.amount.currency, settlement.collection_id)
    return await _loaded(scope, _EXPIRED_BESIDE, **pair, successor=settlement.id)


async def load_all(scope: Scope) -> list[Settlement]:
    return await _loaded(scope, _IN_GROUP)


async def save(scope: Scope, settlement: Settlement) -> Settlement:
    """A new settlement comes back with its id."""
    changing = {name: getattr(settlement, name) for name in _MUTABLE}
    changing["amount_minor"] = settlement.amount.minor
    if settlement.id:
        await scope.defer(_UPDATE, settlement=settlement.id, **changing)
        return settlement
    created = await scope.run(
        _INSERT,
        group_id=scope.group_id,
        payer_id=settlement.payer_id,
        recipient_id=settlement.recipient_id,
        currency=settlement.amount.currency.code,
        collection_id=settlement.collection_id,
        **changing,
    )
    return replace(settlement, id=created.scalar_one())


async def queue_debt_check(scope: Scope, settlement_id: int) -> None:
    await scope.run(insert(debt_checks), group_id=scope.group_id, settlement_id=settlement_id)


def _pair(sides: Sides, currency: Currency, collection_id: int | None = None) -> dict[str, object]:
    return {
        "payers": sides[0],
        "recipients": sides[1],
        "code": currency.code,
        "collection": collection_id,
    }


async def _loaded(scope: Scope, query: Executable, **values: object) -> list[Settlement]:
    rows = await scope.run(query, group=scope.group_id, **values)
    return [_settlement(scope, row) for row in rows]


def _settlement(scope: Scope, row: AnyRow) -> Settlement:
    converted: dict[str, Any] = {
        "amount": scope.money(row.amount_minor, row.currency),
        "state": State(row.state),
        "late_receipt": row.late_receipt and LateReceipt(row.late_receipt),
        "transfer": row.transfer_id and from_joined_row(scope, row),
    }
    return Settlement(**{name: getattr(row, name) for name in _FIELDS} | converted)
