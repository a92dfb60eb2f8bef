"""Member rows."""

from decimal import Decimal

from sqlalchemy import insert, update

from domain.model.members import Member, Newcomer, Standing
from domain.store.scope import Scope
from domain.store.tables import members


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


async def save(scope: Scope, member: Member) -> None:
    await scope.run(
        update(members)
        .where(members.c.group_id == scope.group_id, members.c.id == member.id)
        .values(
            name=member.name,
            username=member.username,
            user_id=member.user_id,
            standing=member.standing,
            weight=Decimal(member.weight.numerator) / member.weight.denominator,
            merged_into=member.merged_into,
        )
    )
