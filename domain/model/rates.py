"""Exchange rates."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Rate:
    """On `day`, one unit of the currency with the code `base` was worth `value` of `quote`."""

    base: str
    quote: str
    value: Decimal
    source: str
    day: date
