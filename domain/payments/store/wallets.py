"""Invitations to a wallet, former wallets, and passing a request to a partner."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime

from sqlalchemy import ARRAY, BigInteger, Table, bindparam, delete, insert, select, update

from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, required
from domain.payments.model.settlements import Settlement
from domain.payments.model.wallets import FormerWallet, Invitation
from domain.payments.store.settlements import settlements

# A row lasts until all have joined, or one has said no.
invitations = Table(
    "wallet_invitations",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("sender_id", BigInteger),
    required("member_ids", ARRAY(BigInteger)),
    required("invited_ids", ARRAY(BigInteger)),
    required("agreed_ids", ARRAY(BigInteger)),
)

former_wallets = Table(
    "former_wallets",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("member_ids", ARRAY(BigInteger)),
    required("ended_at", Moment),
)

_FORMER = (
    select(*former_wallets.c["member_ids", "ended_at"])
    .filter_by(group_id=bindparam("group"))
    .order_by(former_wallets.c.id)
)


async def add(scope: Scope, invitation: Invitation) -> Invitation:
    row = {name: value for name, value in asdict(invitation).items() if name != "id"}
    new = insert(invitations).values(group_id=scope.group_id, **row).returning(invitations.c.id)
    return replace(invitation, id=(await scope.run(new)).scalar_one())


async def save_answers(scope: Scope, invitation: Invitation) -> None:
    its_row = update(invitations).where(invitations.c.id == invitation.id)
    await scope.run(its_row.values(agreed_ids=invitation.agreed_ids))


async def of_group(scope: Scope) -> list[Invitation]:
    """Newest first."""
    fields = select(*(column for column in invitations.c if column.name != "group_id"))
    theirs = fields.where(invitations.c.group_id == scope.group_id)
    rows = await scope.run(theirs.order_by(invitations.c.id.desc()))
    return [Invitation(**row) for row in rows.mappings()]


async def remove(scope: Scope, invitation: Invitation) -> None:
    await scope.run(delete(invitations).where(invitations.c.id == invitation.id))


async def add_former(scope: Scope, member_ids: Sequence[int], ended_at: datetime) -> None:
    await scope.run(
        insert(former_wallets), group_id=scope.group_id, member_ids=member_ids, ended_at=ended_at
    )


async def all_former(scope: Scope) -> list[FormerWallet]:
    """Oldest first."""
    return [FormerWallet(*row) for row in await scope.run(_FORMER, group=scope.group_id)]


async def readdress(
    scope: Scope, request: Settlement, payer_id: int, recipient_id: int
) -> Settlement:
    its_row = update(settlements).where(settlements.c.id == request.id)
    await scope.run(its_row.values(payer_id=payer_id, recipient_id=recipient_id))
    return replace(request, payer_id=payer_id, recipient_id=recipient_id)
