"""What is left of a group once another has adopted it."""

from sqlalchemy import delete

from domain.store.scope import Scope
from domain.store.tables import debt_checks


async def drop_debt_checks(scope: Scope) -> None:
    await scope.run(delete(debt_checks).where(debt_checks.c.group_id == scope.group_id))
