"""Telling what an edit of a line changed."""

from collections.abc import Iterable
from dataclasses import replace

from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.core.model.text import folded
from domain.expenses.model.readings import DebtReading, ExpenseReading, LineReading, as_expense
from domain.expenses.model.source_messages import Wording
from domain.expenses.model.splits import Portion

_FIELDS = {
    "amount": ("amount", "original", "per_head", "working"),
    "title": ("title",),
    "payers": ("payers",),
    "sharers": ("sharers", "everyone", "with_payer", "excluded"),
    "day": ("day",),
    "period": ("period",),
    "category": ("category",),
}


def wording_of(stated: LineReading) -> Wording:
    reading = as_expense(stated)
    payers = _listed(reading.payers, reading.amount)
    sharers = [
        _listed(reading.sharers, reading.amount),
        "all" if reading.everyone else "",
        f"with {payers}" if reading.with_payer else "",
        *sorted(f"not {_known_as(person)}" for person in reading.excluded),
    ]
    topics = {
        "amount": " ".join(_money(each) for each in (reading.amount, reading.original) if each),
        "title": reading.title,
        "payers": payers,
        "sharers": "\n".join(filter(None, sharers)),
        "day": reading.day,
        "period": reading.period and f"{reading.period.first} {reading.period.last}",
        "category": reading.category,
        "kind": "debt" if isinstance(stated, DebtReading) else "",
    }
    return {topic: str(said) for topic, said in topics.items() if said}


def newly_said(reading: ExpenseReading, earlier: Wording) -> ExpenseReading:
    """Without what the line said before, so that changes made since in other ways stand."""
    blank = ExpenseReading()
    same = [topic for topic, said in wording_of(reading).items() if earlier.get(topic) == said]
    return replace(
        reading, **{name: getattr(blank, name) for topic in same for name in _FIELDS[topic]}
    )


def excepts(wording: Wording, person: Person) -> bool:
    return f"not {_known_as(person)}" in wording.get("sharers", "").splitlines()


def names_as_sharer(wording: Wording, person: Person) -> bool:
    listed = next(iter(wording.get("sharers", "").splitlines()), "")
    return any(each.startswith(f"{_known_as(person)}:") for each in listed.split(","))


def _listed(portions: Iterable[Portion[Person]], total: Money | None) -> str:
    def described(portion: Portion[Person]) -> str:
        is_money = total and (portion.exact_minor or portion.extra_minor)
        parts = (portion.exact_minor, portion.percent, portion.weight, portion.extra_minor)
        code = total.currency.code if total and is_money else ""
        return ":".join([_known_as(portion.who), *(str(part or 0) for part in parts), code])

    return ",".join(sorted(map(described, portions)))


def _known_as(person: Person) -> str:
    """The same for a newcomer and for the member that they become."""
    return (person.username or "").lower() or str(person.user_id or folded(person.name))


def _money(amount: Money) -> str:
    return f"{amount.minor} {amount.currency.code}"
