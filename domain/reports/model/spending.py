"""What a group spent. Payments and forgiven debts are not spending."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from domain.core.model.money import Money


@dataclass(frozen=True, slots=True)
class Spending:
    """In one currency. Each mapping holds minor units and sums to `total`; refunds are negative."""

    total: Money
    count: int
    by_category: Mapping[str | None, int]
    by_month: Mapping[date, int]  # keyed by the month's first day
    paid_by_member: Mapping[int, int]
    used_by_member: Mapping[int, int]
