"""Running heavy or untrusted work in a process of its own, within a time and a memory limit."""

import asyncio
import os
import pickle
import resource
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from domain.core.model import limits
from domain.core.model.refusals import Refusal

Value = TypeVar("Value")

_POLL_SECONDS = 0.02
_PIECE_BYTES = 2**20
# The limit is of processor time, so that a busy machine does not refuse what fits on an idle one.
_WAITING_FACTOR = 4
# What is left of the limit covers the program's own code, and growth between two checks.
_USABLE_MEMORY = 0.92
# Native code aborts where Python would raise MemoryError.
_ENDINGS_AT_A_LIMIT = (signal.SIGPROF, signal.SIGALRM, signal.SIGKILL, signal.SIGABRT)
# Two of each kind of work at once, so that a picture never waits behind a long file.
_slots: defaultdict[object, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(2))


class LimitExceeded(Exception):
    """The work needed more time or memory than it was given."""


async def run_capped(
    function: Callable[..., Value],
    *arguments: object,
    seconds: float = limits.SUBPROCESS_SECONDS,
    memory_bytes: int = limits.SUBPROCESS_BYTES,
) -> Value:
    """Call a module-level function in a new process. A refusal that it raises is raised here."""
    # It reads untrusted files, so it is not given the token or the database's address.
    environment = {name: v for name, v in os.environ.items() if not name.startswith("QUITS_")}
    # numpy reserves buffers for each core, which would count against the limit.
    environment["OPENBLAS_NUM_THREADS"] = "1"
    usable_bytes = int(memory_bytes * _USABLE_MEMORY)
    async with _slots[function]:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, str(seconds), str(usable_bytes)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=environment,
        )
        watchdog = asyncio.create_task(_kill_when_over(process, usable_bytes))
        try:
            await _send(process, pickle.dumps((function, arguments)))
            output, _ = await process.communicate()
        finally:
            watchdog.cancel()
            if process.returncode is None:
                process.kill()
                await process.wait()
    if -(process.returncode or 0) in _ENDINGS_AT_A_LIMIT:
        raise LimitExceeded
    if process.returncode:
        raise ChildProcessError(f"{function.__name__} ended with status {process.returncode}")
    refusal, value = pickle.loads(output)
    if refusal:
        raise refusal(**value)
    return cast(Value, value)


async def _send(process: asyncio.subprocess.Process, request: bytes) -> None:
    """In pieces, since the pipe's buffer would hold another copy of a large file."""
    assert process.stdin is not None
    # If the child has ended early, its exit status says why.
    with suppress(ConnectionError):
        for start in range(0, len(request), _PIECE_BYTES):
            process.stdin.write(request[start : start + _PIECE_BYTES])
            await process.stdin.drain()
    process.stdin.close()


async def _kill_when_over(process: asyncio.subprocess.Process, usable_bytes: int) -> None:
    """The kernel's own limit leaves out mapped files, and only Linux enforces it."""
    # It takes a megabyte, and many processes never read a file.
    import psutil

    with suppress(psutil.Error, ProcessLookupError):
        watched = psutil.Process(process.pid)
        while watched.memory_info().rss <= usable_bytes:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        process.kill()


def _serve(seconds: float, usable_bytes: int) -> None:
    # The child sets its own timers, so that it ends even if its parent is killed.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * _WAITING_FACTOR)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The system may have set a lower limit, or have none of this kind.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (usable_bytes, usable_bytes))
    try:
        pickle.dump(_outcome(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except MemoryError:
        signal.raise_signal(signal.SIGKILL)


def _outcome(function: Callable[..., Any], arguments: tuple[object, ...]) -> tuple[Any, Any]:
    try:
        return None, function(*arguments)
    except Refusal as refusal:
        return type(refusal), vars(refusal)


if __name__ == "__main__":
    _serve(float(sys.argv[1]), int(sys.argv[2]))
