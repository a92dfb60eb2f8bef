"""Whether a group's last debt is gone."""

from sqlalchemy import text

from domain.core.store import locks
from domain.core.store.scope import Scope

_NOTHING_OPEN = text("""
    SELECT NOT EXISTS (SELECT FROM accounts WHERE group_id = :group_id AND net_minor <> 0)
""")


async def check(scope: Scope) -> bool:
    """Of two last payments made at once, the one that looks second sees the first."""
    await locks.all_quits(scope)
    return bool((await scope.run(_NOTHING_OPEN)).scalar_one())
