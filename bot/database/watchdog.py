"""The embedded server's parent, which stops it once its last user has gone.

It is a process of its own so that the server belongs to no single command: it outlives the one
that started it, yet ends after a `kill -9` of the last. It imports only the standard library, to
stay small.
"""

import ctypes
import fcntl
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

FAST_SHUTDOWN = signal.SIGINT
WATCH_SECONDS = 0.5
GRACE_SECONDS = 2
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


def watch(command: list[str], options: dict[str, Any], users_lock: str, pid_file: str) -> int:
    # A service manager may signal every process at once, before the bot has finished its work.
    signal.signal(signal.SIGTERM, lambda *_: None)
    # A background job inherits this signal as ignored, and would pass that on to the server.
    signal.signal(FAST_SHUTDOWN, signal.SIG_DFL)
    users = os.open(users_lock, os.O_RDONLY)
    _prctl(PR_SET_CHILD_SUBREAPER, 1)
    server = subprocess.Popen(
        command, **options, preexec_fn=lambda: _prctl(PR_SET_PDEATHSIG, FAST_SHUTDOWN)
    )
    threading.Thread(target=_stop_when_unused, args=(server, users), daemon=True).start()
    threading.Thread(target=_finish_slow_stop, args=(server, Path(pid_file)), daemon=True).start()
    status = server.wait()
    _end_orphans()
    return status


def _stop_when_unused(server: subprocess.Popen[bytes], users: int) -> None:
    # Held until we exit, so a newcomer waits for the shutdown and then starts a server afresh.
    fcntl.flock(users, fcntl.LOCK_EX)
    server.send_signal(FAST_SHUTDOWN)


def _finish_slow_stop(server: subprocess.Popen[bytes], pid_file: Path) -> None:
    """After SIGTERM the server accepts no connections, and waits forever for the bot's pool."""
    while True:
        time.sleep(WATCH_SECONDS)
        with suppress(OSError):
            if pid_file.read_bytes().rstrip().endswith(b"stopping"):
                time.sleep(GRACE_SECONDS)
                server.send_signal(FAST_SHUTDOWN)


def _end_orphans() -> None:
    """A busy backend outlives a killed server and blocks the next. Linux reparents it to us."""
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parent = int(stat.read_bytes().rpartition(b")")[2].split()[1])
            if parent == os.getpid():
                orphan = int(stat.parent.name)
                os.kill(orphan, signal.SIGKILL)
                os.waitpid(orphan, 0)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value))


if __name__ == "__main__":
    sys.exit(watch(**json.loads(sys.argv[1])))
