"""What a chat message said, kept so that an edit of it changes only what was edited."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import product
from operator import eq

from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.core.model.text import folded, one_line
from domain.expenses.model.readings import DebtReading, ExpenseReading, LineReading, as_expense
from domain.expenses.model.splits import Portion

# What one line said, by topic, such as "amount". A topic that it left out is missing.
Wording = Mapping[str, str]

_FIELDS = {
    "amount": ("amount", "original", "per_head", "working"),
    "title": ("title",),
    "payers": ("payers", "from_pot"),
    "sharers": ("sharers", "everyone", "with_payer", "excluded"),
    "day": ("day",),
    "period": ("period",),
    "category": ("category",),
}

_LIKE_TITLES = 0.6
_FIGURE = re.compile(r"\d[\d.,]*")


@dataclass(frozen=True, slots=True)
class SourceLine:
    wording: Wording
    # The number of its expense, once that is recorded.
    number: int | None = None


@dataclass(frozen=True, slots=True)
class SourceMessage:
    origin: str
    text: str
    # Empty for a message that only corrected an expense.
    lines: tuple[SourceLine, ...]
    # The code that a bare amount stood for when it was first sent.
    currency: str | None
    # The answers to the questions that it raised.
    answers: Mapping[str, str]
    # The origin of the reply that completed it.
    reply_origin: str | None = None
    # The topic and the words of each doubt that its draft settled.
    doubts: tuple[tuple[str, str], ...] = ()

    @property
    def numbers(self) -> list[int]:
        return [line.number for line in self.lines if line.number]

    def numbered(self, new_numbers: Iterator[int]) -> "SourceMessage":
        lines = (replace(line, number=line.number or next(new_numbers)) for line in self.lines)
        return replace(self, lines=tuple(lines))

    def earlier_lines(
        self, edited: Sequence[Wording], given: Mapping[int, int | None] | None = None
    ) -> list[SourceLine | None]:
        """For each line of an edit, the line that it was. None for one that is new.

        A line with a new title and a new amount is known by a like title, or by the line above.
        `given` has the new place of some old lines, or None for one that is gone.
        """
        was, given = self._known_by_words(edited), given or {}
        was |= {new: old for old, new in given.items() if new is not None}
        for new, old in product(range(len(edited)), range(len(self.lines))):
            if new in was or old in was.values() or old in given:
                continue
            above = max((place for place in was if place < new), default=-1)
            if was.get(above) == max((each for each in was.values() if each < old), default=None):
                was[new] = old
        return [self.lines[was[new]] if new in was else None for new in range(len(edited))]

    def has_settled(self, doubts: Iterable[tuple[str, str]]) -> bool:
        """Whether its draft had all these doubts too, apart from the figures in their words."""
        now, then = (
            {(topic, _FIGURE.sub("#", typed)) for topic, typed in each}
            for each in (doubts, self.doubts)
        )
        return now <= then

    def distance_to(self, edited: Sequence[Wording]) -> int:
        earlier = (line.wording if line else {} for line in self.earlier_lines(edited))
        return sum(len(was.items() ^ now.items()) for was, now in zip(earlier, edited, strict=True))

    def unsure_lines(self, edited: Sequence[Wording]) -> tuple[list[int], list[int]]:
        """The old and new places that cannot be matched by wording, nor by position."""
        was = self._known_by_words(edited)
        old = [place for place in range(len(self.lines)) if place not in was.values()]
        new = [place for place in range(len(edited)) if place not in was]
        is_in_place = len(old) == len(new) and all(self.earlier_lines(edited))
        return ([], []) if is_in_place or not new else (old, new)

    def _known_by_words(self, edited: Sequence[Wording]) -> dict[int, int]:
        """The old place of each new line that can be matched by its wording."""
        was: dict[int, int] = {}
        same_title, same_amount = partial(agree_on, "title"), partial(agree_on, "amount")
        for agree in (eq, same_title, same_amount, _have_like_titles):
            for (new, wording), (old, line) in product(enumerate(edited), enumerate(self.lines)):
                if new not in was and old not in was.values() and agree(wording, line.wording):
                    was[new] = old
        return was


def storable(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def agree_on(topic: str, one: Wording, other: Wording) -> bool:
    return topic in one and one[topic] == other.get(topic)


def _have_like_titles(one: Wording, other: Wording) -> bool:
    title, other_title = (folded(wording.get("title", "")) for wording in (one, other))
    return bool(title) and SequenceMatcher(None, title, other_title).ratio() >= _LIKE_TITLES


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
        "payers": "pot" if reading.from_pot else payers,
        "sharers": "\n".join(filter(None, sharers)),
        "day": reading.day,
        "period": reading.period and f"{reading.period.first} {reading.period.last}",
        "category": reading.category,
        "kind": "debt" if isinstance(stated, DebtReading) else "",
    }
    return {topic: str(said) for topic, said in topics.items() if said}


def newly_said(reading: ExpenseReading, earlier: Wording) -> ExpenseReading:
    """Without what the line said before, so that changes made since in other ways are kept."""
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
    """A key that is the same for a newcomer and for the member that they become."""
    return (person.username or "").lower() or str(person.user_id or folded(person.name))


def _money(amount: Money) -> str:
    return f"{amount.minor} {amount.currency.code}"
