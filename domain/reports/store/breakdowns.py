"""Adding up postings by their cause."""

from collections import Counter, defaultdict
from collections.abc import Collection

from sqlalchemy import text

from domain.core.model.ledger import Kind, PostingRole
from domain.core.model.money import Currency
from domain.core.store.scope import Scope
from domain.reports.model.breakdowns import Breakdown, Cause, cause_of

_SUMS = text("""
    SELECT currency, kind, role, (amount_minor > 0) = (reverses_id IS NULL), details ? 'debt',
        sum(amount_minor)
    FROM entries JOIN postings ON entry_id = id
    WHERE group_id = :group_id AND member_id = ANY(:member_ids)
    GROUP BY 1, 2, 3, 4, 5 ORDER BY 1
""")


async def of_members(scope: Scope, member_ids: Collection[int]) -> Breakdown:
    """One breakdown for them all."""
    sums: defaultdict[Currency, Counter[Cause]] = defaultdict(Counter)
    rows = await scope.run(_SUMS, member_ids=list(member_ids))
    for code, kind, role, raised, is_debt, minor in rows:
        cause = cause_of(Kind(kind), PostingRole(role), raised, is_debt)
        sums[scope.currencies[code]][cause] += int(minor)
    return {
        currency: {cause: by_cause[cause] for cause in Cause if by_cause[cause]}
        for currency, by_cause in sums.items()
        if any(by_cause.values())
    }
