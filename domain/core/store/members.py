"""Member rows."""

from dataclasses import asdict
from decimal import Decimal
from typing import Any

from sqlalchemy import insert, update

from domain.core.model.members import Member, Newcomer, Standing
from domain.core.store.scope import Scope, changed_columns
from domain.core.store.tables import members


async def create(scope: Scope, newcomer: Newcomer, standing: Standing) -> Member:
    columns = {**asdict(newcomer), "standing": standing}
    created = insert(members).values(group_id=scope.group_id, **columns).returning(members.c.id)
    return Member((await scope.run(created)).scalar_one(), **columns)


async def save(scope: Scope, read: Member, changed: Member) -> None:
    if columns := changed_columns(_row(read), _row(changed)):
        theirs = (members.c.group_id == scope.group_id, members.c.id == changed.id)
        await scope.run(update(members).where(*theirs).values(columns))


def _row(member: Member) -> dict[str, Any]:
    stored = {name: value for name, value in asdict(member).items() if name in members.c}
    return {**stored, "weight": Decimal(member.weight.numerator) / member.weight.denominator}
