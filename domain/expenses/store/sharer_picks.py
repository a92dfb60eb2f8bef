"""The sharers who are ticked on an expense's card and not saved yet."""

from collections.abc import Collection

from sqlalchemy import BigInteger, Integer, Table, select
from sqlalchemy.dialects.postgresql import ARRAY, insert

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required

sharer_picks = Table(
    "sharer_picks",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("member_ids", ARRAY(BigInteger)),
)


async def save(scope: Scope, number: int, member_ids: Collection[int]) -> None:
    picked = {"member_ids": sorted(member_ids)}
    new = insert(sharer_picks).values(group_id=scope.group_id, number=number, **picked)
    await scope.run(new.on_conflict_do_update(index_elements=["group_id", "number"], set_=picked))


async def load(scope: Scope, number: int) -> set[int]:
    found = await scope.run(
        select(sharer_picks.c.member_ids).where(
            sharer_picks.c.group_id == scope.group_id, sharer_picks.c.number == number
        )
    )
    return set(found.scalar() or ())
