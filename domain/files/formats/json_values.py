"""Parsing JSON, and taking values from a document of unknown shape."""

import json
import re
from collections.abc import Container
from decimal import Decimal
from typing import Any

import msgspec

from domain.files.formats.tables import NumericCell
from domain.files.model.refusals import BrokenJson, UnknownFormat


def document_in(text: str | bytes) -> Any:
    try:
        return json.loads(text, parse_float=Decimal, parse_constant=str, strict=False)
    except json.JSONDecodeError as error:
        raise BrokenJson(error.lineno) from None
    except (ValueError, ArithmeticError, RecursionError):
        raise UnknownFormat from None


def lazy_document_in(data: bytes, long_lists: Container[str]) -> dict[str, Any]:
    """The items of the long lists stay as slices of `data` until each is `loaded`."""
    try:
        return {
            key: msgspec.json.decode(raw, type=list[msgspec.Raw])
            if key in long_lists
            else loaded(raw)
            for key, raw in msgspec.json.decode(data, type=dict[str, msgspec.Raw]).items()
        }
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        # A file that is cut short has no offset: the damage is at its end.
        offset = re.search(r"byte (\d+)", str(error))
        raise BrokenJson(data.count(b"\n", 0, int(offset[1]) if offset else None) + 1) from None


def loaded(value: object) -> Any:
    return document_in(bytes(value)) if isinstance(value, msgspec.Raw) else value


def cell_of(record: object, key: str) -> str:
    return as_cell(record.get(key) if isinstance(record, dict) else None)


def as_cell(value: object) -> str:
    if isinstance(value, Decimal) or type(value) is int:
        return NumericCell(value)
    return "" if value is None else str(value).strip()


def list_of(record: object, key: str) -> list[Any]:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, list) else []
