"""A file's rows in compressed batches, so that a long history is never in memory whole."""

import pickle
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from domain.files.model.marks import Mark, mark_of
from domain.files.model.snapshot import Item, Versions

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


def in_batches(rows: Iterable[tuple[str, Item]]) -> list[Batch]:
    """`rows` gives each item after its fingerprint."""
    return [
        Batch(
            _squeezed([(fingerprint, mark_of(item)) for fingerprint, item in batch]),
            _squeezed([item for _, item in batch]),
        )
        for batch in _grouped(rows)
    ]


def _grouped(rows: Iterable[tuple[str, Item]]) -> Iterator[list[tuple[str, Item]]]:
    batch, postings = [], 0
    for fingerprint, item in rows:
        batch.append((fingerprint, item))
        if isinstance(item, Versions):
            postings += (2 + len(item.now.division.shares)) * (1 + len(item.earlier))
        else:
            postings += 2 + len(item.entry.postings)
        if postings >= _BATCH_POSTINGS:
            yield batch
            batch, postings = [], 0
    if batch:
        yield batch


def _squeezed(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value), level=1)
