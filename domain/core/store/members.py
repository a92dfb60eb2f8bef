"""Member rows."""

from dataclasses import asdict
from decimal import Decimal
from typing import Any

from sqlalchemy import bindparam, insert, update

from domain.core.model.members import Member, Newcomer, Standing
from domain.core.store.scope import Scope, changed_columns
from domain.core.store.tables import members

_INSERT = insert(members).returning(members.c.id)
_UPDATE = update(members).filter_by(group_id=bindparam("group"), id=bindparam("member"))


async def create(scope: Scope, newcomer: Newcomer, standing: Standing) -> Member:
    columns = {**asdict(newcomer), "standing": standing}
    created = await scope.run(_INSERT, group_id=scope.group_id, **columns)
    return Member(created.scalar_one(), **columns)


async def save(scope: Scope, read: Member, changed: Member) -> None:
    if columns := changed_columns(_row(read), _row(changed)):
        await scope.run(_UPDATE, group=scope.group_id, member=changed.id, **columns)


def _row(member: Member) -> dict[str, Any]:
    stored = {name: value for name, value in asdict(member).items() if name in members.c}
    return {**stored, "weight": Decimal(member.weight.numerator) / member.weight.denominator}
