"""Taking a group's whole history out."""

import asyncio

from domain.formats import quits_json
from domain.model.snapshot import Snapshot
from domain.service import balances, plans
from domain.service.work import Work
from domain.store import expenses, ledger, settlements


async def snapshot(work: Work) -> Snapshot:
    """The work must hold the group's exclusive lock, so that the parts agree."""
    standing = await balances.current(work)
    recorded = await expenses.load_where(work)
    changed = [expense.number for expense in recorded if expense.version > 1]
    all_settlements = await settlements.load_where(work)
    in_a_payment = {party for s in all_settlements for party in (s.payer_id, s.recipient_id)}
    members = {
        member.id: member
        for member in work.roster.with_merged
        if member.has_joined or member.id in in_a_payment
    }
    return Snapshot(
        group=work.group,
        members=list(members.values()),
        expenses=recorded,
        earlier_versions=await expenses.earlier_versions(work, changed),
        settlements=all_settlements,
        entries=await ledger.besides_expenses(work),
        accounts=[
            position.account
            for positions in standing.positions.values()
            for member_id, position in positions.by_member.items()
            if member_id in members
        ],
        plan=await plans.current(work, standing, keep=True),
    )


async def as_json(work: Work) -> bytes:
    return await asyncio.to_thread(quits_json.write, await snapshot(work))
