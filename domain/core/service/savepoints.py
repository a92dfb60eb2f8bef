"""Steps that must not be left half done, although a refusal's transaction commits."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from domain.core.service.transaction import GroupTransaction


@asynccontextmanager
async def all_or_nothing(tx: GroupTransaction) -> AsyncIterator[None]:
    """A refusal takes back what was written inside, and the events that tell of it."""
    restore = tx.checkpoint()
    try:
        async with tx.connection.begin_nested():
            yield
    except Exception:
        restore()
        raise
