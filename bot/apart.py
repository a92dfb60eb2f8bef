"""Running heavy work in a process of its own, which takes its memory with it when it ends."""

import asyncio
import os
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from domain.model.refusals import Refusal

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_MOST_SECONDS = 600
# Two of each kind of work at once, so that a picture never waits behind a long file.
_turns: defaultdict[object, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(2))


async def apart(
    function: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value | Refusal:
    """`function` stands at the top of its module. A refusal is returned, not raised."""
    # It reads strangers' files, so it is not given the token or the database's address.
    environment = {name: v for name, v in os.environ.items() if not name.startswith("QUITS_")}
    async with _turns[function], asyncio.timeout(_MOST_SECONDS):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=environment,
        )
        try:
            output, _ = await process.communicate(pickle.dumps((function, args, kwargs)))
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
    if process.returncode:
        raise ChildProcessError(f"{function.__name__} ended with status {process.returncode}")
    refusal, value = pickle.loads(output)
    return cast(Value | Refusal, refusal(**value) if refusal else value)


def _serve() -> None:
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    result: tuple[type[Refusal] | None, Any]
    try:
        result = None, function(*args, **kwargs)
    except Refusal as refusal:
        result = type(refusal), vars(refusal)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
