"""Collections and pots, from their records."""

from collections.abc import Mapping, Sequence

from domain.collections.model.collections import Collection, PastCollection
from domain.core.model.members import Roster
from domain.core.model.money import Currencies, Money
from domain.expenses.model.expenses import Expense
from domain.files.formats.quits_json import schema
from domain.files.formats.quits_json.expenses import require


def collections_of(
    stated: Sequence[schema.Collection],
    expenses: Mapping[int, Expense],
    roster: Roster,
    currencies: Currencies,
) -> list[PastCollection]:
    """`expenses` has, by number, those that the records name."""
    numbers = [number for each in stated for number in each.expenses]
    require(len({*numbers}) == len(numbers) and len({each.id for each in stated}) == len(stated))
    require(sum(each.kind == "pot" and not each.closed_at for each in stated) <= 1)
    return [_collection(each, expenses, roster, currencies) for each in stated]


def _collection(
    stated: schema.Collection,
    expenses: Mapping[int, Expense],
    roster: Roster,
    currencies: Currencies,
) -> PastCollection:
    is_pot, each = stated.kind == "pot", Money(stated.amount_minor, currencies[stated.currency])
    asked = {roster[line.member].id: line.asked_minor for line in stated.lines if line.asked_minor}
    paid = {roster[line.member].id: line.paid_minor for line in stated.lines if line.paid_minor}
    require(is_pot or (len(stated.expenses) <= 1 and not asked))
    organiser_ids = {*roster.ids_of(stated.organiser)}
    for expense in (expenses[number] for number in stated.expenses):
        amount = expense.terms.amount
        fits = amount.currency == each.currency and {*expense.division.paid} <= organiser_ids
        require(bool(stated.closed_at) or expense.void or (fits and (is_pot or amount.minor > 0)))
    collection = Collection(
        is_pot,
        stated.organiser,
        stated.title,
        each,
        stated.everyone,
        stated.opened_at,
        stated.asked_at,
        stated.id,
        closed_at=stated.closed_at,
    )
    return PastCollection(collection, stated.expenses, asked, paid)
