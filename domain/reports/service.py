"""Reading the history, what a net is made of, and what a group has spent."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, TypeVar

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Trip
from domain.core.model.money import Money
from domain.core.model.periods import Period
from domain.core.model.text import folded
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.store import expenses
from domain.people.store import trips
from domain.reports.model import (
    LATEST_PAYMENTS,
    PAGE,
    Breakdown,
    FoundExpenses,
    PaymentMade,
    Search,
    Spending,
)
from domain.reports.store import searches, totals

Key = TypeVar("Key")


@use_case(rights.KEEP_RECORDS)
async def keep_search(tx: GroupTransaction, actor: Actor, search: Search) -> int:
    """A button is too small for a search, so it carries this id."""
    return await searches.keep(tx, search)


async def find_search(tx: GroupTransaction, search_id: int) -> Search | None:
    return await searches.find(tx, search_id)


async def find_expenses(tx: GroupTransaction, search: Search, cursor: int) -> FoundExpenses:
    """One more than a page, so that the caller knows whether there is another."""
    found = await searches.find_expenses(tx, tx.roster, search, cursor, PAGE + 1)
    is_first_page = cursor == 0 or (cursor < 0 and len(found) <= PAGE)
    payments = []
    if is_first_page and search.fits_payments:
        payments = await searches.find_payments(tx, tx.roster, search, 0, LATEST_PAYMENTS + 1)
    return FoundExpenses(found, await expenses.previous_versions(tx, found), payments)


async def find_payments(tx: GroupTransaction, search: Search, cursor: int) -> list[PaymentMade]:
    return await searches.find_payments(tx, tx.roster, search, cursor, PAGE + 1)


async def breakdown(tx: GroupTransaction, member_id: int) -> Breakdown:
    """A merged guest's history counts as the member's own, so the merge itself cancels out."""
    return await totals.breakdown(tx, tx.roster.ids_of(member_id))


async def spending(
    tx: GroupTransaction,
    period: Period | None,
    trip: Trip | None,
    category: str | None,
    category_key: Callable[[str], str],
) -> list[Spending]:
    """One for each currency, the busiest first. Categories with one key count as one."""
    wanted = None
    if category:
        used = await totals.categories(tx)
        wanted = [each for each in used if category_key(each) == category_key(category)]

    def member(member_id: str) -> int:
        return tx.roster.successor(int(member_id)).id

    by_currency = await totals.spending(tx, period, trip.id if trip else None, wanted)
    spendings = [
        Spending(
            total=Money(sums["category"].total(), currency),
            count=sums["count"].total(),
            by_category=_rekeyed(sums["category"], lambda name: name and category_key(name)),
            by_month=_rekeyed(sums["month"], date.fromisoformat),
            paid_by_member=_rekeyed(sums["paid"], member),
            used_by_member=_rekeyed(sums["used"], member),
        )
        for currency, sums in by_currency.items()
    ]
    return sorted(spendings, key=lambda each: (-each.count, each.total.currency))


async def trip_named(tx: GroupTransaction, name: str) -> Trip | None:
    """The latest trip of that name, or the latest of all for no name."""
    newest_first = await trips.of_group(tx)
    return next((trip for trip in newest_first if folded(name) in ("", folded(trip.name))), None)


def _rekeyed(sums: Mapping[Any, int], key_of: Callable[[Any], Key]) -> dict[Key, int]:
    merged: Counter[Key] = Counter()
    for key, minor in sums.items():
        merged[key_of(key)] += minor
    return dict(merged)
