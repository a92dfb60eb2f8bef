"""An import: a file's people, who each is in the group, and what its rows would add."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from domain.core.model.events import Event
from domain.core.model.members import Member, Roster, Standing
from domain.core.model.money import Money
from domain.core.model.text import folded
from domain.files.model.history import Assumptions, SkippedRow, Source
from domain.files.model.snapshot import PastPayment

# The answer that says what becomes of the rows that an earlier import seems to have brought.
EARLIER, REPLACE, ADD, ADD_ALL = "earlier", "replace", "add", "all"


class ImportStage(StrEnum):
    PREVIEWED = "previewed"
    CANCELLED = "cancelled"
    DONE = "done"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class PersonMatch:
    """Who a person of the file is. With no member they become a guest, who may have left."""

    person_id: int
    name: str
    member_id: int | None
    has_left: bool
    # Nobody chose this match, so a later preview may change it.
    is_suggested: bool = False


@dataclass(frozen=True, slots=True)
class Survey:
    """What a file would add to a group. People are those of the file."""

    source: Source
    expenses: int
    payments: int
    others: int
    already_here: int
    # It shares rows with an earlier import, some of whose rows it has changed or lost.
    rewrites_earlier: bool
    nets: Sequence[tuple[int, Money]]
    has_totals: bool
    # By reason: how many, and the first few.
    skipped: Sequence[tuple[int, Sequence[SkippedRow]]]
    assumed_weights: Sequence[int]
    assumed: Assumptions = field(default_factory=Assumptions)
    # The imports of earlier versions of this file.
    earlier_ids: Sequence[int] = ()
    # How many rows of those it takes out first.
    replaced_rows: int = 0

    @property
    def new_rows(self) -> int:
        return self.expenses + self.payments + self.others

    @property
    def may_repeat_earlier(self) -> bool:
        """With no full dates, this month's rent looks like last month's."""
        return bool(self.already_here and (self.assumed.day or self.assumed.year))

    @property
    def adds_anything(self) -> bool:
        """Our own export may hold only members and settings."""
        return bool(self.new_rows or not self.already_here)


@dataclass(frozen=True, slots=True)
class Import:
    matches: Sequence[PersonMatch]
    survey: Survey
    # Telegram's id for downloading the file again, and the answers that it was read with.
    file_id: str | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    id: int = 0
    version: int = 1
    stage: ImportStage = ImportStage.PREVIEWED
    # The guests that it brought in.
    guest_ids: Sequence[int] = ()
    # The first and the last of its entries.
    entry_ids: tuple[int, int] = (0, 0)
    # Restored settlements that are over and moved no money. They are kept for the next export.
    unpaid: Sequence[PastPayment] = ()
    paused_schedules: int = 0
    # The imports that it undoes first.
    replaces: Sequence[int] = ()
    # The currencies whose conversions were made again when it, or one that it replaced, was undone.
    reconverted: Sequence[str] = ()

    @property
    def origin(self) -> str:
        return f"import:{self.id}"

    def has_entry(self, entry_id: int) -> bool:
        return self.entry_ids[0] <= entry_id <= self.entry_ids[1]


class ImportFinished(Event):
    done: Import
    # None from the command line.
    actor_id: int | None


class ImportUndone(Event):
    undone: Import
    actor_id: int | None


Named = TypeVar("Named", Member, PersonMatch)


def by_name_key(people: Iterable[Named]) -> Iterator[tuple[str, Named]]:
    """Each with the key that is remembered between imports. Namesakes differ by their order."""
    seen: Counter[str] = Counter()
    for person in people:
        seen[name := folded(person.name)] += 1
        yield f"{name}\n{seen[name]}", person


def match_people(
    people: Sequence[Member], roster: Roster, remembered: Mapping[str, int]
) -> list[PersonMatch]:
    """Try the most reliable rules first. A name that fits two members matches neither."""
    people = [person for person in people if person.merged_into is None]
    found: dict[int, int] = {}
    for key, person in by_name_key(people):
        if person.user_id and (member := roster.with_user_id(person.user_id)):
            found[person.id] = member.id
        elif key in remembered:
            found[person.id] = roster.successor(remembered[key]).id

    # An undone import leaves its guests on the roster, as not having joined.
    present = [member for member in roster if member.has_joined or not member.is_guest]
    merged = [member for member in roster.with_merged if member.merged_into]
    left_behind = [member for member in roster if not member.has_joined and member.is_guest]
    for theirs, ours, alike in (
        (people, present, _Name.is_same),
        (people, merged, _Name.is_same),
        ([person for person in people if not person.has_joined], left_behind, _Name.is_same),
        (people, present, _Name.is_short_for),
    ):
        taken = set(found.values())
        unmatched = [person for person in theirs if person.id not in found]
        pairs = _pairs(unmatched, [member for member in ours if member.id not in taken], alike)
        found |= {person_id: roster.successor(member_id).id for person_id, member_id in pairs}
    return [
        PersonMatch(
            p.id, p.name, found.get(p.id), p.standing is not Standing.ACTIVE, is_suggested=True
        )
        for p in people
    ]


def _pairs(
    people: Sequence[Member], members: Sequence[Member], alike: Callable[["_Name", "_Name"], bool]
) -> Iterator[tuple[int, int]]:
    """Two Anas in the file are the group's two Anas, in order, as in the group's own export."""
    named = [(member, _Name.of(member)) for member in members]
    claimants: defaultdict[tuple[int, ...], list[Member]] = defaultdict(list)
    for person in people:
        name = _Name.of(person)
        fitting = (m for m, its in named if alike(name, its) and not (person.user_id and m.user_id))
        claimants[tuple(member.id for member in fitting)].append(person)
    claims = Counter(member_id for member_ids in claimants for member_id in member_ids)
    for member_ids, persons in claimants.items():
        is_rivalled = any(claims[member_id] > 1 for member_id in member_ids)
        is_in_order = len(persons) == 1 or alike is _Name.is_same
        if len(persons) == len(member_ids) and is_in_order and not is_rivalled:
            yield from zip((person.id for person in persons), member_ids, strict=True)


@dataclass(frozen=True, slots=True)
class _Name:
    words: list[str]
    username: str | None

    @classmethod
    def of(cls, member: Member) -> "_Name":
        words = folded(member.name).removeprefix("@").replace(".", " ").split()
        return cls(words, member.username and member.username.lower())

    def is_same(self, other: "_Name") -> bool:
        return self.words == other.words or self.words == [other.username]

    def is_short_for(self, other: "_Name") -> bool:
        """Either way: `Ana` or `Ana N.` for `Ana Novak`, but never `Ana Smith`."""
        return self.words[:1] == other.words[:1] and all(
            ours == theirs or (ours[0].isalpha() and (ours == theirs[0] or theirs == ours[0]))
            for ours, theirs in zip(self.words[1:], other.words[1:], strict=False)
        )


# Takes how much is done, and of how much.
Progress = Callable[[int, int], Awaitable[None]]
