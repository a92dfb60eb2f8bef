"""A digest of a request's content that stays the same from one release to the next."""

import json
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from hashlib import blake2b


def digest_of(content: object) -> bytes:
    """It covers values and their order, and no name of a class or a field."""
    encoded = json.dumps(content, default=_as_json, sort_keys=True, separators=(",", ":"))
    return blake2b(encoded.encode(), digest_size=16).digest()


def _as_json(value: object) -> object:
    if is_dataclass(value):
        given = [(getattr(value, field.name), field.default) for field in fields(value)]
        # Without trailing defaults, so that a new optional field changes no old digest.
        while given and given[-1][0] == given[-1][1]:
            given.pop()
        return [item for item, _ in given]
    match value:
        case Fraction() | Decimal() | date():
            return str(value)
        case Set():
            return sorted(value)
        case Mapping():
            return dict(value)
    raise TypeError(f"{type(value).__name__} has no stable form")
