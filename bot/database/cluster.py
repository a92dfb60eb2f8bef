"""The embedded server's files: making them, and starting a server on them."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bot.database import watchdog
from bot.database.account import Account
from bot.database.archive import opened, sync_folder
from bot.errors import CannotContinue

USER = "quits"
PORT = "5432"
SOCKET = f".s.PGSQL.{PORT}"
BACKUPS = "backups"
PID_FILE = "postmaster.pid"
LONGEST_SOCKET_PATH_BYTES = 103  # On macOS; Linux takes four more.

SERVER_SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_permissions": "0700",
    "fsync": "on",
    "timezone": "UTC",
    "shared_buffers": "32MB",
    "max_wal_size": "256MB",
    # The log stays short, and quotes nobody's expenses.
    "log_checkpoints": "off",
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
}
INITDB_OPTIONS = (
    f"--username={USER}",
    "--auth-local=trust",
    "--auth-host=reject",
    "--encoding=UTF8",
    "--locale=C",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
)


def can_name_socket_in(folder: Path) -> bool:
    """A socket's path has a length limit, and PostgreSQL parses its folder as a list item."""
    fits = len(bytes(folder / SOCKET)) <= LONGEST_SOCKET_PATH_BYTES
    return fits and re.fullmatch(r"[\w/. -]*\w", str(folder), re.ASCII) is not None


def has_cluster(data_dir: Path) -> bool:
    """False for a missing or empty folder, and True for one that cannot be read."""
    try:
        return any((data_dir / "postgres").iterdir())
    except OSError as error:
        return not isinstance(error, FileNotFoundError)


def make_data_folder(data_dir: Path) -> None:
    # Under root the server runs as another user, who must traverse it. Its contents are private.
    data_dir.mkdir(mode=0o711 if os.geteuid() == 0 else 0o700, parents=True, exist_ok=True)
    (data_dir / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    give_to_folders_owner(data_dir / BACKUPS)


def give_to_folders_owner(path: Path) -> None:
    """`sudo quits status` must not lock the service's own user out."""
    if os.geteuid() == 0:
        owner = path.parent.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


class Cluster:
    def __init__(self, data_dir: Path, settings: Mapping[str, str]) -> None:
        self.data_dir = data_dir
        self.folder = data_dir / "postgres"
        self.log = data_dir / "postgres.log"
        self.last_log = data_dir / "postgres.log.old"
        self.users_lock = data_dir / "users.lock"
        self.server_lock = data_dir / "server.lock"
        self._settings = {**SERVER_SETTINGS, **settings}

    def lay_out(self) -> None:
        make_data_folder(self.data_dir)
        for file in (self.log, self.last_log, self.users_lock, self.server_lock):
            os.close(os.open(file, os.O_CREAT | os.O_NOFOLLOW, 0o600))
            give_to_folders_owner(file)

    def start(self, server_lock: int) -> subprocess.Popen[bytes]:
        """Start the watchdog. The caller holds the lock, and every process started inherits it."""
        is_new = not has_cluster(self.data_dir)
        account = Account.for_data_in(self.data_dir if is_new else self.folder)
        programs = account.programs()
        if is_new:
            self._create(account, programs, server_lock)
        self._check_version(programs)
        # The lock was free, so the process id in these files is stale.
        for stale in (PID_FILE, f"{SOCKET}.lock"):
            (self.folder / stale).unlink(missing_ok=True)

        with opened(self.folder) as folder, self._fresh_log() as log:
            path = account.path_to(self.folder, folder)
            direct = path == self.folder and can_name_socket_in(path)
            settings = {**self._settings, "unix_socket_directories": path if direct else "."}
            command = [str(programs / "postgres"), "-D", str(path)]
            command += [f"--{name}={value}" for name, value in settings.items()]
            inherited = [server_lock, folder]
            arguments = {
                "command": command,
                "options": {**account.process_options, "pass_fds": inherited},
                "users_lock": str(self.users_lock),
                "pid_file": str(self.folder / PID_FILE),
            }
            return subprocess.Popen(
                [sys.executable, "-I", "-S", watchdog.__file__, json.dumps(arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                pass_fds=inherited,
                start_new_session=True,  # So that Ctrl-C does not reach it.
            )

    def failure(self) -> CannotContinue:
        reasons = re.findall(r"(?:FATAL|PANIC|error): +(.+)", self.log.read_text(errors="replace"))
        causes = [reason for reason in reasons if not reason.startswith("the database system is")]
        cause = f" ({causes[0]})" if causes else ""
        return CannotContinue(f"The embedded PostgreSQL did not start{cause}; see {self.log}.")

    def _create(self, account: Account, programs: Path, server_lock: int) -> None:
        """Build it under another name and rename it, so that it is never half made."""
        draft = self.folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        maker = account.with_a_name()
        maker.take_over(draft)
        command = [str(programs / "initdb"), *INITDB_OPTIONS]
        if self._settings["fsync"] == "off":
            command.append("--no-sync")
        with opened(draft) as folder, self._fresh_log() as log:
            initdb = subprocess.run(
                [*command, "-D", maker.path_to(draft, folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[server_lock, folder],
                **maker.process_options,
            )
        if initdb.returncode != 0:
            raise self.failure()
        account.take_over(draft)
        draft.rename(self.folder)
        sync_folder(self.data_dir)

    def _check_version(self, programs: Path) -> None:
        written_by = (self.folder / "PG_VERSION").read_text().strip()
        banner = subprocess.check_output([programs / "postgres", "--version"], text=True)
        installed = re.findall(r"\d+", banner)[0]
        if written_by != installed:
            raise CannotContinue(
                f"The data in {self.folder} is from PostgreSQL {written_by} and this Quits has "
                f"{installed}, so move that folder away and run `quits restore` on a backup made "
                "by the Quits that wrote it."
            )

    @contextmanager
    def _fresh_log(self) -> Iterator[int]:
        """The log, emptied, with the last run's kept beside it."""
        self.last_log.write_bytes(self.log.read_bytes())
        with opened(self.log, os.O_WRONLY | os.O_TRUNC | os.O_APPEND) as log:
            yield log
