"""Changes of sharers that wait for a tap: a "not me", and unsaved ticks on a card."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import BigInteger, Boolean, Integer, Table, select, text, update
from sqlalchemy.dialects.postgresql import ARRAY, insert

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required

objections = Table(
    "objections",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    key("member_id", BigInteger),
    required("version", Integer),
    required("answered", Boolean),
)

_MAKE = text("""
    INSERT INTO objections VALUES (:group_id, :number, :member_id, :version, false)
    ON CONFLICT (group_id, number, member_id)
    DO UPDATE SET version = excluded.version, answered = false
    WHERE objections.version <> excluded.version
""")

# `kind <> 'expense'` lets PostgreSQL use a partial index.
_PAYMENT_SINCE = text("""
    SELECT EXISTS (
        SELECT FROM entries
        WHERE group_id = :group_id AND kind <> 'expense' AND kind = 'payment'
          AND recorded_at > :moment
    ) OR EXISTS (
        SELECT FROM transfers
        WHERE group_id = :group_id AND state = 'funds_reserved' AND changed_at > :moment
    )
""")

sharer_picks = Table(
    "sharer_picks",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("member_ids", ARRAY(BigInteger)),
)


async def add_objection(scope: Scope, number: int, version: int, member_id: int) -> bool:
    """False if they have objected to this version before."""
    made = await scope.run(_MAKE, number=number, version=version, member_id=member_id)
    return made.rowcount == 1


async def answer_objections(scope: Scope, number: int, member_ids: Collection[int]) -> bool:
    """False if none of them is waiting."""
    ours = update(objections).filter_by(group_id=scope.group_id, number=number, answered=False)
    answered = ours.where(objections.c.member_id.in_(member_ids)).values(answered=True)
    return (await scope.run(answered)).rowcount > 0


async def open_objections(scope: Scope, number: int | None = None) -> list[tuple[int, int]]:
    """The expense's number and the member of each."""
    unanswered = select(objections).filter_by(group_id=scope.group_id, answered=False)
    wanted = unanswered if number is None else unanswered.filter_by(number=number)
    return [(row.number, row.member_id) for row in await scope.run(wanted)]


async def payment_since(scope: Scope, moment: datetime) -> bool:
    """Whether anyone has paid since then, or says so."""
    return bool((await scope.run(_PAYMENT_SINCE, moment=moment)).scalar_one())


async def save_picks(scope: Scope, number: int, member_ids: Collection[int]) -> None:
    picked = {"member_ids": sorted(member_ids)}
    new = insert(sharer_picks).values(group_id=scope.group_id, number=number, **picked)
    await scope.run(new.on_conflict_do_update(index_elements=["group_id", "number"], set_=picked))


async def load_picks(scope: Scope, number: int) -> set[int]:
    picks = select(sharer_picks.c.member_ids).filter_by(group_id=scope.group_id, number=number)
    return set((await scope.run(picks)).scalar() or ())
