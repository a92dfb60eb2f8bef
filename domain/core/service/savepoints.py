"""Steps that must not be left half done, although a refusal's transaction commits."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from domain.core.service.transaction import Work


@asynccontextmanager
async def all_or_nothing(work: Work) -> AsyncIterator[None]:
    """A refusal takes back what was written inside, and the events that tell of it."""
    earlier, group = len(work.events), work.group
    try:
        async with work.connection.begin_nested():
            yield
    except Exception:
        del work.events[earlier:]
        work.group = group
        raise
