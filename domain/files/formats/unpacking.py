"""How large a file may be, as it is sent and once it is unpacked."""

import gzip
import io
import zlib
from contextlib import suppress

from domain.core.model import limits
from domain.files.formats.quits_json.writer import OPENING
from domain.files.model.refusals import ContentTooLarge, FileTooLarge, UnknownFormat

_GZIP = b"\x1f\x8b"


def most_bytes(opening: bytes) -> int:
    """For a file that starts so. Only our own export may exceed Telegram's download limit."""
    if opening.startswith(OPENING):
        return limits.IMPORT_UNPACKED_BYTES
    return limits.EXPORT_BYTES if opening.startswith(_GZIP) else limits.IMPORT_BYTES


def most_seconds(data: bytes) -> float:
    """The time to read a file grows with its size, but our own export packs very tightly."""
    with suppress(OSError, EOFError, zlib.error), gzip.open(io.BytesIO(data)) as packed:
        if packed.read(len(OPENING)) == OPENING:
            return limits.SUBPROCESS_SECONDS
    growing = limits.IMPORT_SECONDS + limits.IMPORT_SECONDS_PER_MB * len(data) / 10**6
    return min(growing, limits.SUBPROCESS_SECONDS)


def unpacked(data: bytes) -> bytes:
    if len(data) > most_bytes(data):
        raise FileTooLarge
    if not data.startswith(_GZIP):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            opening = packed.read(len(OPENING))
            most = most_bytes(opening if opening == OPENING else b"")
            data = opening + packed.read(most)
    except (OSError, EOFError, zlib.error):
        raise UnknownFormat from None
    if len(data) > most:
        raise ContentTooLarge
    return data
