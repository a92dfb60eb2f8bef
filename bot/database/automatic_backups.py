"""The backups that Quits makes by itself, in the data folder, and which of them it keeps."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Self

from bot.database import archive, schema
from bot.database.backup import write
from bot.database.cluster import BACKUPS, give_to_folders_owner, make_data_folder
from bot.database.connect import Database
from bot.errors import CannotContinue

DAY_SECONDS = 86_400
NEWEST_KEPT = 7
WEEKS_KEPT = 4
MONTHS_KEPT = 6

_NAME = r"(?:daily-(?P<day>\d{4}-\d\d-\d\d)|schema-\w+-before-migration)"


@dataclass(frozen=True, slots=True)
class AutomaticBackups:
    database: Database
    data_dir: Path
    # Tells external databases apart, since several may share the folder.
    suffix: str = ""

    @classmethod
    def of(cls, database: Database, data_dir: Path) -> Self:
        address = blake2b(database.description.encode(), digest_size=4).hexdigest()
        suffix = "" if database.embedded else f"-{address}"
        return cls(database, data_dir.expanduser().resolve(), suffix)

    @property
    def folder(self) -> Path:
        return self.data_dir / BACKUPS

    def written_at(self) -> dict[Path, float]:
        """This database's backups. The operator's own files are not among them."""
        written = {}
        for path in self.folder.glob("*.zip"):
            if re.fullmatch(f"{_NAME}{self.suffix}", path.stem):
                with suppress(FileNotFoundError):  # Another process has just pruned it.
                    written[path] = path.stat().st_mtime
        return written

    def make_daily(self) -> None:
        """Does nothing until the newest is a day old."""
        archive.remove_unfinished(self.folder)
        if not self._is_due():
            return
        with self.database.transaction("back up") as connection:
            schema.lock_schema(connection)
            if self._is_due():  # Another process may have made it meanwhile.
                self._make(f"daily-{datetime.now(UTC):%Y-%m-%d}")

    def make_before_migration(self, version: str) -> None:
        """The caller holds the schema's lock."""
        # One name for each version, so a migration that keeps failing cannot push the others out.
        self._make(f"schema-{version}-before-migration")

    def _is_due(self) -> bool:
        # abs: one backup dated in the future by a wrong clock must not prevent later ones.
        recent = (
            path for path, at in self.written_at().items() if abs(time.time() - at) < DAY_SECONDS
        )
        # Ignore a backup with no groups, or the first group would go a day without one.
        return not any(map(archive.has_had_groups, recent))

    def _make(self, name: str) -> None:
        try:
            make_data_folder(self.data_dir)
        except OSError as error:
            raise CannotContinue(
                f"Cannot keep backups in {self.folder}: {error.strerror}; "
                "set QUITS_DATA_DIR to another folder, or QUITS_BACKUPS to off."
            ) from None
        newest = self.folder / f"{name}{self.suffix}.zip"
        write(self.database, newest)
        give_to_folders_owner(newest)
        oldest_first = sorted(self.written_at().items(), key=lambda item: item[1])
        days = {path: _day_of(path, written_at) for path, written_at in oldest_first}
        for path in days.keys() - to_keep(days) - {newest}:
            path.unlink(missing_ok=True)


def to_keep(days: Mapping[Path, date]) -> set[Path]:
    """The newest few, and the first of each of the latest weeks and months that have one."""
    newest_first = sorted(days, key=days.__getitem__)[::-1]
    # Each period ends up with its oldest backup.
    by_week = {days[path].isocalendar()[:2]: path for path in newest_first}
    by_month = {days[path].replace(day=1): path for path in newest_first}
    return {
        *newest_first[:NEWEST_KEPT],
        *list(by_week.values())[:WEEKS_KEPT],
        *list(by_month.values())[:MONTHS_KEPT],
    }


def _day_of(path: Path, written_at: float) -> date:
    """Prefer the date in its name, since copying the folder resets every file's time."""
    named = re.match(_NAME, path.stem)
    with suppress(ValueError):
        if named and named["day"]:
            return date.fromisoformat(named["day"])
    return datetime.fromtimestamp(written_at, UTC).date()
