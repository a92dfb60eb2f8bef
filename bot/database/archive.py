"""The backup file: a zip of a manifest and one COPY stream for each table.

It holds rows and no SQL, since the migrations can make the schema of any version. So it moves
between PostgreSQL's versions in either direction, and needs no pg_dump: the embedded one has no
TLS, and writes commands that older servers refuse.
"""

import fcntl
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from bot.errors import CannotContinue

MANIFEST = "manifest.json"
# A backup is written under such a name, and renamed once it is complete.
PARTIAL_PREFIX, PARTIAL_SUFFIX = ".quits-", ".partial"

_DAMAGED = (BadZipFile, EOFError, KeyError, RuntimeError, ValidationError, zlib.error)


class Manifest(BaseModel):
    format: Literal["quits-backup"]
    schema_version: str
    columns_by_table: dict[str, list[str]]
    next_by_sequence: dict[str, int]
    # Release 0.1.0 did not write it.
    taken_at: datetime | None = None


def rows_of(table: str) -> str:
    return f"tables/{table}.tsv"


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """Replace the path atomically with a file that only its owner can read."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise CannotContinue(f"Cannot write {path}: name a file, such as quits-backup.zip.")
        remove_unfinished(target.parent)
        descriptor, draft = tempfile.mkstemp(PARTIAL_SUFFIX, PARTIAL_PREFIX, target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                    yield archive
                file.flush()
                os.fsync(descriptor)
                Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
        sync_folder(target.parent)
    except OSError as error:
        raise CannotContinue(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            for table in manifest.columns_by_table:
                archive.getinfo(rows_of(table))
            if archive.testzip() is not None:
                raise BadZipFile
    except OSError as error:
        raise CannotContinue(f"Cannot read {path}: {error.strerror}.") from None
    except _DAMAGED:
        raise CannotContinue(
            f"{path} is not a file made by `quits backup`, or it is damaged."
        ) from None
    with ZipFile(path) as archive:
        yield archive, manifest


def remove_unfinished(folder: Path) -> None:
    """Delete what killed backups left. One that is still being written locks its file."""
    for path in folder.glob(f"{PARTIAL_PREFIX}*{PARTIAL_SUFFIX}"):
        with suppress(OSError), path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()


def has_had_groups(path: Path) -> bool:
    """Also False for a file that is no backup."""
    manifest = _manifest_of(path)
    return manifest is not None and manifest.next_by_sequence.get("groups_id_seq", 1) > 1


def recency(path: Path) -> tuple[float, str]:
    """A key to sort backups by. Copying a file changes its own time, but not its manifest."""
    manifest = _manifest_of(path)
    taken_at = manifest and manifest.taken_at
    return taken_at.timestamp() if taken_at else path.stat().st_mtime, path.name


def _manifest_of(path: Path) -> Manifest | None:
    with suppress(OSError, *_DAMAGED), ZipFile(path) as archive:
        return Manifest.model_validate_json(archive.read(MANIFEST))
    return None


def sync_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is on the disk."""
    with opened(folder) as descriptor:
        os.fsync(descriptor)


@contextmanager
def opened(path: Path, flags: int = os.O_RDONLY) -> Iterator[int]:
    descriptor = os.open(path, flags)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
