"""Taking values from JSON of unknown shape."""

from decimal import Decimal
from typing import Any

from domain.formats.tables import Figure


def cell_of(record: object, key: str) -> str:
    return as_cell(record.get(key) if isinstance(record, dict) else None)


def as_cell(value: object) -> str:
    if isinstance(value, Decimal) or type(value) is int:
        return Figure(value)
    return "" if value is None else str(value).strip()


def list_of(record: object, key: str) -> list[Any]:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, list) else []
