"""A file's contents packed small, to pass from the process that read it to the one that writes."""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from domain.formats.contents import Contents
from domain.model.marks import Mark, mark_of
from domain.model.snapshot import Item, Versions

# Enough for a statement to be worth its round trip, and little enough to hold up no other chat.
_BATCH_POSTINGS = 1500


@dataclass(frozen=True, slots=True)
class Batch:
    _marks: bytes
    _items: bytes

    @property
    def marks(self) -> list[tuple[str, Mark]]:
        """Each item's fingerprint and mark, which unpack much quicker than the items."""
        marks: list[tuple[str, Mark]] = pickle.loads(zlib.decompress(self._marks))
        return marks

    @property
    def items(self) -> list[Item]:
        items: list[Item] = pickle.loads(zlib.decompress(self._items))
        return items


@dataclass(frozen=True, slots=True)
class Parcel:
    # With no rows: they are in the batches.
    contents: Contents
    batches: Sequence[Batch]


def packed(contents: Contents) -> Parcel:
    batches = [
        Batch(
            _squeezed([(fingerprint, mark_of(item)) for fingerprint, item in rows]),
            _squeezed([item for _, item in rows]),
        )
        for rows in _in_batches(contents.rows)
    ]
    return Parcel(replace(contents, rows=()), batches)


def _in_batches(rows: Sequence[tuple[str, Item]]) -> Iterator[Sequence[tuple[str, Item]]]:
    start = postings = 0
    for end, (_, item) in enumerate(rows, start=1):
        if isinstance(item, Versions):
            postings += (2 + len(item.now.division.shares)) * (1 + len(item.earlier))
        else:
            postings += 2 + len(item.entry.postings)
        if postings >= _BATCH_POSTINGS or end == len(rows):
            yield rows[start:end]
            start, postings = end, 0


def _squeezed(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value), level=1)
