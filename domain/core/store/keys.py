"""Idempotency keys and their outcomes."""

import json
from typing import Any

from sqlalchemy import text

from domain.core.store.scope import Scope

_THIS_KEY = "group_id = :group_id AND actor_id = :actor_id AND key = :key"

_CLAIM = text("""
    INSERT INTO idempotency_keys VALUES (:group_id, :actor_id, :key, :digest) ON CONFLICT DO NOTHING
""")
_FIRST_USE = text(f"SELECT content_digest, outcome FROM idempotency_keys WHERE {_THIS_KEY}")
_FINISH = text(f"UPDATE idempotency_keys SET outcome = CAST(:outcome AS jsonb) WHERE {_THIS_KEY}")


async def claim(
    scope: Scope, actor_id: int, key: str, digest: bytes
) -> tuple[bytes | None, Any] | None:
    """None if the key is new. Else its first content and outcome, once that has committed.

    The keys of release 0.1.0 have no digest.
    """
    if (await scope.run(_CLAIM, actor_id=actor_id, key=key, digest=digest)).rowcount:
        return None
    first = (await scope.run(_FIRST_USE, actor_id=actor_id, key=key)).one()
    return first.content_digest, first.outcome


async def finish(scope: Scope, actor_id: int, key: str, outcome: Any) -> None:
    await scope.defer(_FINISH, actor_id=actor_id, key=key, outcome=json.dumps(outcome))


async def is_used(scope: Scope, actor_id: int, key: str) -> bool:
    return (await scope.run(_FIRST_USE, actor_id=actor_id, key=key)).first() is not None
