"""One process's use of the embedded server, which any number of processes share.

Two file locks coordinate them, since the system releases those however a process ends:

- Every user holds `users.lock`, shared. The watchdog stops the server once nobody does.
- Every process of the server holds `server.lock`. Whoever can take it may start a new server.
"""

import fcntl
import os
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from psycopg import pq
from psycopg.conninfo import make_conninfo

from bot.database.cluster import PORT, SOCKET, USER, Cluster, can_name_socket_in, has_cluster
from bot.errors import CannotContinue

START_TIMEOUT_SECONDS = 120  # Recovery after a crash can be slow on a small machine.
START_ATTEMPTS = 3  # A server may be killed while it starts.
STOP_TIMEOUT_SECONDS = 30
POLL_SECONDS = 0.01


class EmbeddedServer:
    def __init__(self, cluster: Cluster, socket_dir: Path) -> None:
        self.cluster = cluster
        self.parameters = {
            "host": str(socket_dir),
            "port": PORT,
            "user": USER,
            "dbname": "postgres",
            "client_encoding": "utf8",
        }
        self._socket_dir = socket_dir
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._changing = threading.Lock()
        self._left = False

    def revive(self) -> None:
        with self._changing, _plain_errors(self.cluster):
            if self._left:
                return
            if self._socket_dir != self.cluster.folder:
                # Cleaners of the temporary folder remove what looks unused.
                os.utime(self._socket_dir, follow_symlinks=False)
            if self._listens():
                return
            if not has_cluster(self.cluster.data_dir):
                raise CannotContinue(
                    f"{self.cluster.folder} is gone; stop Quits, and run `quits restore`."
                )
            self.wait_until_ready()

    def wait_until_ready(self) -> None:
        """Starts a server whenever there is none."""
        conninfo = make_conninfo(**self.parameters, connect_timeout=2).encode()
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        starts = 0
        while pq.PGconn.ping(conninfo) != pq.Ping.OK:
            with _try_lock(self.cluster.server_lock, fcntl.LOCK_EX) as lock:
                if lock is not None:
                    if self._watchdog:
                        self._watchdog.wait()
                    if starts == START_ATTEMPTS:
                        raise self.cluster.failure()
                    self._watchdog = self.cluster.start(lock)
                    starts += 1
            if time.monotonic() > deadline:
                raise self.cluster.failure()
            time.sleep(POLL_SECONDS)

    def leave(self) -> None:
        """The last user waits for the shutdown, so that its caller may move or delete the data."""
        with self._changing:
            self._left = True
        deadline = time.monotonic() + STOP_TIMEOUT_SECONDS
        while self._is_stopping() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        if self._watchdog:
            # It lives on while others use the server, and must not end as a zombie.
            threading.Thread(target=self._watchdog.wait, daemon=True).start()

    def _listens(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            return probe.connect_ex(str(self._socket_dir / SOCKET)) == 0

    def _is_stopping(self) -> bool:
        users, server = self.cluster.users_lock, self.cluster.server_lock
        in_use = not _is_free(users, fcntl.LOCK_EX) and _is_free(users, fcntl.LOCK_SH)
        return not in_use and not _is_free(server, fcntl.LOCK_EX)


@contextmanager
def use_server(data_dir: Path, server_settings: Mapping[str, str]) -> Iterator[EmbeddedServer]:
    cluster = Cluster(data_dir.expanduser().resolve(), server_settings)
    with ExitStack() as stack:
        with _plain_errors(cluster):
            cluster.lay_out()
            server = EmbeddedServer(cluster, stack.enter_context(_short_path_to(cluster.folder)))
            stack.callback(server.leave)
            fcntl.flock(stack.enter_context(cluster.users_lock.open()), fcntl.LOCK_SH)
            server.wait_until_ready()
        yield server


@contextmanager
def _short_path_to(folder: Path) -> Iterator[Path]:
    """The socket stays in the private data folder; a symlink gives it a shorter path."""
    if can_name_socket_in(folder):
        yield folder
        return
    with tempfile.TemporaryDirectory(prefix="quits-", dir="/tmp") as private:
        link = Path(private, "postgres")
        link.symlink_to(folder)
        yield link


@contextmanager
def _try_lock(path: Path, kind: int) -> Iterator[int | None]:
    with path.open() as file:
        try:
            fcntl.flock(file, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            descriptor = None
        else:
            descriptor = file.fileno()
        yield descriptor


def _is_free(path: Path, kind: int) -> bool:
    with _try_lock(path, kind) as lock:
        return lock is not None


@contextmanager
def _plain_errors(cluster: Cluster) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise CannotContinue(
            f"Cannot keep the database in {cluster.data_dir}: {error.strerror}{place}; "
            "mend that, or set QUITS_DATA_DIR to another folder."
        ) from None
