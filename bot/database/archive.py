"""The backup file: a zip of a manifest and one COPY stream for each table.

It holds rows and no SQL, since the migrations can make the schema of any version. So it moves
between PostgreSQL's versions in either direction, and needs no pg_dump: the embedded one has no
TLS, and writes commands that older servers refuse.
"""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from bot.errors import CannotContinue

MANIFEST = "manifest.json"
PARTIAL = ".partial"


class Manifest(BaseModel):
    format: Literal["quits-backup"]
    schema_version: str
    columns_by_table: dict[str, list[str]]
    next_by_sequence: dict[str, int]


def rows_of(table: str) -> str:
    return f"tables/{table}.tsv"


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """The path gets a whole backup, for its owner's eyes only, or stays as it was."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise CannotContinue(f"Cannot write {path}: name a file, such as quits-backup.zip.")
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".quits-", suffix=PARTIAL)
        try:
            with os.fdopen(descriptor, "wb") as file:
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
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValidationError, zlib.error):
        raise CannotContinue(
            f"{path} is not a file made by `quits backup`, or it is damaged."
        ) from None
    with ZipFile(path) as archive:
        yield archive, manifest


def sync_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is on the disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
