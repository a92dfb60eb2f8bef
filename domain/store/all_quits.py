"""Whether a group's last debt is gone."""

from sqlalchemy import text

from domain.store.scope import Scope

# Negative, as a pair's key is, so that it is never a group's.
_ONE_AT_A_TIME = text("""
    SELECT pg_advisory_xact_lock(
        hashtextextended(CAST(:group_id AS text) || ' is quits', 0) | (1::bigint << 63)
    )
""")

_NOTHING_OPEN = text("""
    SELECT NOT EXISTS (SELECT FROM accounts WHERE group_id = :group_id AND net_minor <> 0)
""")


async def check(scope: Scope) -> bool:
    """Of two last payments made at once, the one that looks second sees the first."""
    await scope.run(_ONE_AT_A_TIME)
    return bool((await scope.run(_NOTHING_OPEN)).scalar_one())
