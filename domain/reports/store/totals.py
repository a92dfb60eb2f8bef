"""Adding up the postings of a member by cause, and the expenses of a group."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import text

from domain.core.model.ledger import Kind, PostingRole
from domain.core.model.money import Currency
from domain.core.model.periods import Period
from domain.core.store.scope import Scope
from domain.reports.model import Breakdown, Cause, cause_of

_POSTINGS = text("""
    SELECT currency, kind, role, (amount_minor > 0) = (reverses_id IS NULL), details ? 'debt',
        sum(amount_minor)
    FROM entries JOIN postings ON entry_id = id
    WHERE group_id = :group_id AND member_id = ANY(:member_ids)
    GROUP BY 1, 2, 3, 4, 5 ORDER BY 1
""")


async def breakdown(scope: Scope, member_ids: Collection[int]) -> Breakdown:
    """The postings of these members, added together."""
    sums: defaultdict[Currency, Counter[Cause]] = defaultdict(Counter)
    rows = await scope.run(_POSTINGS, member_ids=list(member_ids))
    for code, kind, role, raised, is_debt, minor in rows:
        cause = cause_of(Kind(kind), PostingRole(role), raised, is_debt)
        sums[scope.currencies[code]][cause] += int(minor)
    return {
        currency: {cause: by_cause[cause] for cause in Cause if by_cause[cause]}
        for currency, by_cause in sums.items()
        if any(by_cause.values())
    }


_SPENDING = text("""
    WITH chosen AS MATERIALIZED (
        SELECT currency, category, day, amount_minor, paid, shares FROM expenses
        WHERE group_id = :group_id AND entry_id IS NOT NULL AND NOT split ? 'debt'
          AND (CAST(:first AS date) IS NULL OR day BETWEEN :first AND CAST(:last AS date))
          AND (CAST(:trip_id AS bigint) IS NULL OR trip_id = :trip_id)
          AND (CAST(:categories AS text[]) IS NULL OR category = ANY(:categories))
    )
    SELECT currency, 'count', NULL, count(*) FROM chosen GROUP BY currency
    UNION ALL SELECT currency, 'category', category, sum(amount_minor) FROM chosen GROUP BY 1, 3
    UNION ALL SELECT currency, 'month', to_char(day, 'YYYY-MM-01'), sum(amount_minor)
        FROM chosen GROUP BY 1, 3
    UNION ALL SELECT currency, 'paid', key, sum(value::bigint)
        FROM chosen, jsonb_each(paid) GROUP BY 1, 3
    UNION ALL SELECT currency, 'used', key, sum((value -> 0)::bigint)
        FROM chosen, jsonb_each(shares) GROUP BY 1, 3
""")

_CATEGORIES = text("""
    SELECT DISTINCT category FROM expenses WHERE group_id = :group_id AND category IS NOT NULL
""")


async def spending(
    scope: Scope, period: Period | None, trip_id: int | None, categories: Collection[str] | None
) -> Mapping[Currency, Mapping[str, Counter[Any]]]:
    """In each currency: the "count", and the sums by "category", "month", "paid" and "used"."""
    rows = await scope.run(
        _SPENDING,
        first=period and period.first,
        last=period and period.last,
        trip_id=trip_id,
        categories=None if categories is None else list(categories),
    )
    found: dict[Currency, dict[str, Counter[Any]]] = defaultdict(lambda: defaultdict(Counter))
    for code, facet, key, total in rows:
        found[scope.currencies[code]][facet][key] = int(total)
    return found


async def categories(scope: Scope) -> list[str]:
    return list((await scope.run(_CATEGORIES)).scalars())
