"""Long transactions, kept off the workers and to a few of the database's connections."""

import asyncio

from bot.delivery.inbound.outside import Outside

_lanes = asyncio.Semaphore(2)


def take_a_lane(outside: Outside) -> None:
    """Call it after the handler's other fetches: the lane is kept until the next one."""
    outside.get("lane", _wait_for_a_lane)


async def _wait_for_a_lane() -> None:
    # The task that fetches goes on to run the handler, and ends with its transaction.
    task = asyncio.current_task()
    assert task is not None
    await _lanes.acquire()
    task.add_done_callback(lambda _: _lanes.release())
