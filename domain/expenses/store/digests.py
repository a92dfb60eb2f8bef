"""Which digest lists each expense that was added in private."""

from collections.abc import Collection

from sqlalchemy import BigInteger, Integer, Table, insert, select

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required

digest_lines = Table(
    "digest_lines",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("first_number", Integer),
)
_LINES = digest_lines.c


async def add(scope: Scope, first_number: int, number: int) -> None:
    line = {"group_id": scope.group_id, "number": number, "first_number": first_number}
    await scope.run(insert(digest_lines).values(line))


async def newest(scope: Scope) -> int | None:
    ours = select(_LINES.first_number).filter_by(group_id=scope.group_id)
    return (await scope.run(ours.order_by(_LINES.number.desc()).limit(1))).scalar()


async def holding(scope: Scope, numbers: Collection[int]) -> list[int]:
    ours = select(_LINES.first_number).filter_by(group_id=scope.group_id)
    found = await scope.run(ours.where(_LINES.number.in_(numbers)))
    return sorted(set(found.scalars()))


async def numbers_in(scope: Scope, first_number: int) -> list[int]:
    its = select(_LINES.number).filter_by(group_id=scope.group_id, first_number=first_number)
    # The bound lets PostgreSQL use the primary key.
    return list((await scope.run(its.where(_LINES.number >= first_number))).scalars())


async def lock(scope: Scope, first_number: int) -> None:
    first_line = select(_LINES.number).filter_by(group_id=scope.group_id, number=first_number)
    await scope.run(first_line.with_for_update(key_share=True))
