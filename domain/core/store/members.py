"""Member rows."""

from decimal import Decimal
from typing import Any

from sqlalchemy import insert, update

from domain.core.model.members import Member, Newcomer, Standing
from domain.core.store.scope import Scope, changed_columns
from domain.core.store.tables import members


async def create(scope: Scope, newcomer: Newcomer, standing: Standing) -> Member:
    created = await scope.run(
        insert(members)
        .values(
            group_id=scope.group_id,
            name=newcomer.name,
            username=newcomer.username,
            user_id=newcomer.user_id,
            standing=standing,
        )
        .returning(members.c.id)
    )
    return Member(
        created.scalar_one(), newcomer.name, newcomer.username, newcomer.user_id, standing
    )


async def save(scope: Scope, read: Member, changed: Member) -> None:
    if columns := changed_columns(_row(read), _row(changed)):
        theirs = (members.c.group_id == scope.group_id, members.c.id == changed.id)
        await scope.run(update(members).where(*theirs).values(columns))


def _row(member: Member) -> dict[str, Any]:
    return {
        "name": member.name,
        "username": member.username,
        "user_id": member.user_id,
        "standing": member.standing,
        "weight": Decimal(member.weight.numerator) / member.weight.denominator,
        "merged_into": member.merged_into,
        "has_spoken": member.has_spoken,
        "is_forgotten": member.is_forgotten,
    }
