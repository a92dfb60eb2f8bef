"""What a reader knows besides the file."""

from collections.abc import Mapping
from dataclasses import dataclass

from domain.core.model.money import Currencies, Currency

# ISO 4217's code for none, for where there is no group to ask.
NO_CURRENCY = Currency("XXX", 2)


@dataclass(frozen=True, slots=True)
class Context:
    currencies: Currencies
    default_currency: Currency | None
    answers: Mapping[str, str]
