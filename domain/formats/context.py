"""What a reader knows besides the file."""

from collections.abc import Mapping
from dataclasses import dataclass

from domain.model.money import Currencies, Currency


@dataclass(frozen=True, slots=True)
class Context:
    currencies: Currencies
    default_currency: Currency | None
    answers: Mapping[str, str]
