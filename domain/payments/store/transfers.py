"""Transfer rows. The database writes their audit trail."""

from dataclasses import fields
from datetime import datetime

from sqlalchemy import BigInteger, Boolean, Table, Text, bindparam, insert, update

from domain.core.model.money import Money
from domain.core.store.scope import AnyRow, Scope
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.payments.model.settlements import Settlement
from domain.payments.model.transfers import Transfer, TransferState

transfers = Table(
    "transfers",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    optional("settlement_id", BigInteger),
    optional("collection_id", BigInteger),
    required("payer_id", BigInteger),
    required("recipient_id", BigInteger),
    required("currency", Text),
    required("amount_minor", BigInteger),
    required("excess_minor", BigInteger),
    optional("captured_minor", BigInteger),
    required("state", Text),
    optional("failure", Text),
    required("automatic", Boolean),
    optional("expires_at", Moment),
    optional("settles_at", Moment),
    optional("entry_id", BigInteger),
    optional("changed_by", BigInteger),
    required("changed_at", Moment),
)


_INSERT = insert(transfers).returning(transfers.c.id)
_UPDATE = update(transfers).where(transfers.c.id == bindparam("transfer"))

# The fields that have a column of the same name, and those of them that can change.
_FIELDS = [field.name for field in fields(Transfer) if field.name in transfers.c]
_MUTABLE = [name for name in _FIELDS if name not in ("id", "excess_minor")]


async def initiate(
    scope: Scope,
    settlement: Settlement,
    amount: Money,
    excess_minor: int,
    actor_id: int | None,
    now: datetime,
) -> Transfer:
    created = await scope.run(
        _INSERT,
        group_id=scope.group_id,
        settlement_id=settlement.id or None,
        collection_id=settlement.collection_id,
        payer_id=settlement.payer_id,
        recipient_id=settlement.recipient_id,
        currency=amount.currency.code,
        amount_minor=amount.minor,
        excess_minor=excess_minor,
        state=TransferState.INITIATED,
        automatic=False,
        changed_by=actor_id,
        changed_at=now,
    )
    return Transfer(created.scalar_one(), amount, TransferState.INITIATED, excess_minor)


async def save(scope: Scope, transfer: Transfer, actor_id: int | None, now: datetime) -> None:
    values = {name: getattr(transfer, name) for name in _MUTABLE}
    await scope.defer(_UPDATE, transfer=transfer.id, changed_by=actor_id, changed_at=now, **values)


def from_joined_row(scope: Scope, row: AnyRow) -> Transfer:
    """A live transfer, from the columns that `settlements` joins to a settlement."""
    values = {name: getattr(row, f"transfer_{name}") for name in _FIELDS}
    values["state"] = TransferState(values["state"])
    return Transfer(amount=scope.money(row.transfer_amount_minor, row.currency), **values)
