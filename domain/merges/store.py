"""Proposals that a guest is a member. A row lasts until it is answered."""

from dataclasses import asdict, replace

from sqlalchemy import BigInteger, Boolean, Table, delete, insert, select, update

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, optional, required
from domain.expenses.model.expenses import Expense
from domain.expenses.store import expenses
from domain.merges.model import MergeProposal
from domain.payments.model.transfers import TransferState
from domain.payments.store.transfers import transfers

merge_proposals = Table(
    "merge_proposals",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("guest_id", BigInteger),
    required("member_id", BigInteger),
    required("on_joining", Boolean),
    required("member_agrees", Boolean),
    optional("witness_id", BigInteger),
)

_FIELDS = [column for column in merge_proposals.c if column.name != "group_id"]


async def save(scope: Scope, proposal: MergeProposal) -> MergeProposal:
    """A new proposal comes back with its id."""
    row = asdict(proposal)
    if row.pop("id"):
        its_row = update(merge_proposals).where(merge_proposals.c.id == proposal.id)
        await scope.run(its_row, group_id=scope.group_id, **row)
        return proposal
    new = insert(merge_proposals).returning(merge_proposals.c.id)
    return replace(proposal, id=(await scope.run(new, group_id=scope.group_id, **row)).scalar_one())


async def of_group(scope: Scope) -> list[MergeProposal]:
    rows = await scope.run(select(*_FIELDS).where(merge_proposals.c.group_id == scope.group_id))
    return [MergeProposal(**row) for row in rows.mappings()]


async def remove(scope: Scope, proposal: MergeProposal) -> None:
    await scope.run(delete(merge_proposals).where(merge_proposals.c.id == proposal.id))


async def shared_by_both(scope: Scope, guest_id: int, member_id: int) -> list[Expense]:
    columns = expenses.expenses.c
    return await expenses.load_where(
        scope,
        columns.entry_id.is_not(None),
        columns.shares.has_key(str(guest_id)),
        columns.shares.has_key(str(member_id)),
    )


async def can_undo_payment_between(scope: Scope, guest_id: int, member_id: int) -> bool:
    columns, pair = transfers.c, (guest_id, member_id)
    rows = await scope.run(
        select(columns.id).where(
            columns.state == TransferState.POSTED,
            columns.payer_id.in_(pair),
            columns.recipient_id.in_(pair),
        )
    )
    return rows.first() is not None
