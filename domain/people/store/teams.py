"""Named sets of members. They are read with the group."""

from collections.abc import Mapping, Sequence

from sqlalchemy import BigInteger, Table, Text, bindparam, delete, select, text, update
from sqlalchemy.dialects.postgresql import ARRAY, insert

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required

teams = Table(
    "teams",
    metadata,
    key("group_id", BigInteger),
    key("name", Text),
    required("member_ids", ARRAY(BigInteger)),
)

_HAND_OVER = text("""
    UPDATE teams
    SET member_ids = array_replace(array_remove(member_ids, :member_id), :guest_id, :member_id)
    WHERE group_id = :group_id AND :guest_id = ANY(member_ids)
""")

_IN_GROUP = select(teams).filter_by(group_id=bindparam("group")).order_by(teams.c.name)


async def of_group(scope: Scope) -> dict[str, list[int]]:
    """As stored, with those who have left."""
    rows = await scope.run(_IN_GROUP, group=scope.group_id)
    return {row.name: row.member_ids for row in rows}


async def add_missing(scope: Scope, added: Mapping[str, Sequence[int]]) -> None:
    rows = [
        {"group_id": scope.group_id, "name": name, "member_ids": ids} for name, ids in added.items()
    ]
    if rows:
        await scope.run(insert(teams).values(rows).on_conflict_do_nothing())


async def save(scope: Scope, name: str, member_ids: Sequence[int]) -> None:
    row = {"member_ids": list(member_ids)}
    new = insert(teams).values(group_id=scope.group_id, name=name, **row)
    await scope.run(new.on_conflict_do_update(index_elements=["group_id", "name"], set_=row))


async def rename(scope: Scope, name: str, new_name: str) -> None:
    named = update(teams).filter_by(group_id=scope.group_id, name=name)
    await scope.run(named.values(name=new_name))


async def remove(scope: Scope, name: str) -> None:
    await scope.run(delete(teams).where(teams.c.group_id == scope.group_id, teams.c.name == name))


async def hand_over(scope: Scope, guest_id: int, member_id: int) -> None:
    await scope.run(_HAND_OVER, guest_id=guest_id, member_id=member_id)
