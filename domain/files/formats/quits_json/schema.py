"""The shape of the document, and the range of each value. Anyone may have edited it."""

import datetime
import re
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, Field

from domain.core.model import limits
from domain.core.model.members import Standing
from domain.core.model.text import folded
from domain.files.formats.texts import clean
from domain.payments.model.settlements import State
from domain.schedules.model.recurrence import Frequency


def _text(most: int, least: int = 0) -> Any:
    def tidied(text: str) -> str:
        if not least <= len(text := clean(text)) <= most:
            raise ValueError("too long, or empty")
        return text

    return AfterValidator(tidied)


def _ratio(value: object) -> Fraction:
    """`Fraction` alone would work out `1e999999999`."""
    if not re.fullmatch(r"[0-9]{1,40}(\.[0-9]{1,40}|/[1-9][0-9]{0,39})?", str(value).strip()):
        raise ValueError("not a ratio")
    return Fraction(str(value))


@lru_cache(maxsize=256)
def _code(typed: str) -> str:
    return folded(typed).rstrip(".").upper()


def _in_range(day: datetime.date) -> datetime.date:
    if not 1000 <= day.year <= 9000:
        raise ValueError("out of range")
    return day


Id = Annotated[int, Field(gt=0, lt=2**63)]
Minor = Annotated[int, Field(ge=-limits.NET_MINOR, le=limits.NET_MINOR)]
Size = Annotated[int, Field(ge=0, le=limits.AMOUNT_MINOR)]
Ratio = Annotated[Fraction, BeforeValidator(_ratio)]
Name = Annotated[str, _text(limits.NAME_CHARACTERS, 1)]
Code = Annotated[str, AfterValidator(_code)]
Day = Annotated[datetime.date, AfterValidator(_in_range)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]
Ids = Annotated[list[Id], Field(max_length=limits.IMPORT_COLUMNS)]


class Member(BaseModel):
    id: Id
    name: Name
    telegram_id: Id | None = None
    username: Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,64}$")] | None = None
    standing: Standing = Standing.ACTIVE
    weight: Annotated[Ratio, Field(gt=0, le=limits.WEIGHT)] = Fraction(1)
    merged_into: Id | None = None
    forgotten: bool = False
    wallet: Id | None = None


class Trip(BaseModel):
    id: Id
    name: Annotated[str, _text(limits.TITLE_CHARACTERS, 1)]
    currency: Code | None = None
    stays_home: Ids = []
    started_at: Moment
    ended_at: Moment | None = None


class Team(BaseModel):
    name: Name
    members: Ids


class Absence(BaseModel):
    member: Id
    first: Day
    last: Day


class MembershipChange(BaseModel):
    member: Id
    date: Day
    joined: bool
    stated: bool = False


class FormerWallet(BaseModel):
    members: Ids
    ended_at: Moment


class Posting(BaseModel):
    member: Id
    currency: Code
    amount_minor: Minor


class Part(BaseModel):
    member: Id
    amount_minor: Minor
    rounding: Annotated[int, Field(ge=-(10**12), le=10**12)] = 0


class Portion(BaseModel):
    who: Id
    exact_minor: Size | None = None
    percent: Ratio | None = None
    weight: Ratio | None = None
    extra_minor: Annotated[int, Field(ge=-limits.AMOUNT_MINOR, le=limits.AMOUNT_MINOR)] = 0
    days: Annotated[int, Field(ge=0, le=limits.PERIOD_DAYS)] | None = None
    by_days_lived: bool = False


class Period(BaseModel):
    first: Day
    last: Day


class Unit(BaseModel):
    code: Code


class Original(BaseModel):
    minor: Minor
    currency: Unit


class Split(BaseModel):
    payers: Annotated[list[Portion], Field(max_length=limits.IMPORT_COLUMNS)]
    sharers: Annotated[list[Portion], Field(max_length=limits.IMPORT_COLUMNS)]
    everyone: bool = False
    excluded: Ids = []
    period: Period | None = None
    original: Original | None = None
    debt: bool = False
    from_pot: bool = False


class Version(BaseModel):
    title: Annotated[str, _text(limits.TITLE_CHARACTERS)]
    date: Day
    currency: Code
    amount_minor: Minor
    void: bool = False
    category: Annotated[str, _text(limits.CATEGORY_CHARACTERS)] | None = None
    paid: list[Part]
    shares: list[Part]
    split: Split | None = None
    trip: Id | None = None
    author: Id | None = None
    recorded_at: Moment | None = None
    added_in_private: bool = False
    changed_by: Id | None = None
    changed_at: Moment | None = None


class Receipt(BaseModel):
    file_id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,256}$")]
    kind: Literal["document", "photo"]


class Awaited(BaseModel):
    """A date of a varying schedule that waits for its amount."""

    date: Day
    title: Annotated[str, _text(limits.TITLE_CHARACTERS)]
    currency: Code
    category: Annotated[str, _text(limits.CATEGORY_CHARACTERS)] | None = None
    split: Split


class Schedule(BaseModel):
    frequency: Frequency
    first: Day
    until: Day | None = None
    every: Annotated[int, Field(ge=1, le=limits.PERIOD_DAYS)] = 1
    weekdays: frozenset[Annotated[int, Field(ge=0, le=6)]] = frozenset()
    month_day: Annotated[int, Field(ge=1, le=31)] | None = None
    posted: Day | None = None
    next: Day | None = None
    paused: bool = False
    title: Annotated[str, _text(limits.TITLE_CHARACTERS)]
    currency: Code
    amount_minor: Minor
    category: Annotated[str, _text(limits.CATEGORY_CHARACTERS)] | None = None
    split: Split
    author: Id | None = None
    awaited: Annotated[list[Awaited], Field(max_length=limits.CAUGHT_UP_OCCURRENCES)] = []


class Expense(Version):
    receipts: Annotated[list[Receipt], Field(max_length=limits.IMPORT_VERSIONS)] = []
    number: Id
    earlier_versions: Annotated[list[Version], Field(max_length=limits.IMPORT_VERSIONS)] = []


class Settlement(BaseModel):
    payer: Id
    recipient: Id
    currency: Code
    amount_minor: Annotated[Size, Field(gt=0)]
    state: State
    reversed: bool = False
    date: Day
    note: Annotated[str, _text(limits.NOTE_CHARACTERS)] | None = None
    changed_at: Moment | None = None
    unanswered_since: Moment | None = None
    collection: Id | None = None


class Line(BaseModel):
    member: Id
    asked_minor: Size = 0
    paid_minor: Size = 0


class Collection(BaseModel):
    id: Id
    kind: Literal["collection", "pot"]
    organiser: Id
    title: Annotated[str, _text(limits.TITLE_CHARACTERS)] = ""
    currency: Code
    amount_minor: Annotated[Size, Field(gt=0)]
    everyone: bool = True
    opened_at: Moment
    asked_at: Moment
    closed_at: Moment | None = None
    expenses: Annotated[list[Id], Field(max_length=limits.IMPORT_ROWS)] = []
    lines: Annotated[list[Line], Field(max_length=limits.IMPORT_COLUMNS)] = []


Detail = Annotated[str, _text(limits.TITLE_CHARACTERS)]


class Entry(BaseModel):
    kind: Literal["write_off", "conversion", "merge", "adjustment"]
    date: Day
    reversed: bool = False
    details: Annotated[dict[Name, Detail | bool | Minor | None], Field(max_length=20)] = {}
    postings: Annotated[list[Posting], Field(min_length=1)]


class Head(BaseModel):
    """The long lists are checked an item at a time."""

    currency: Code | None = None
    timezone: Name | None = None
    language: Annotated[str, Field(pattern=r"^[a-z]{2}(_[A-Z]{2})?$")] | None = None
    quiet_hours: bool = True
    statements: bool = True
    members: list[Member]
    trips: Annotated[list[Trip], Field(max_length=limits.IMPORT_COLUMNS)] = []
    teams: Annotated[list[Team], Field(max_length=limits.TEAMS)] = []
    absences: Annotated[list[Absence], Field(max_length=limits.IMPORT_ROWS)] = []
    membership_changes: Annotated[list[MembershipChange], Field(max_length=limits.IMPORT_ROWS)] = []
    former_wallets: Annotated[list[FormerWallet], Field(max_length=limits.IMPORT_COLUMNS)] = []
    schedules: Annotated[list[Schedule], Field(max_length=limits.IMPORT_COLUMNS)] = []
    balances: list[Posting] | None = None
    collections: Annotated[list[Collection], Field(max_length=limits.IMPORT_COLUMNS)] = []
    set_aside: list[Posting] = []
    overpay_limits: list[Posting] = []
    expenses: list[Any]
    settlements: list[Any] = []
    entries: list[Any] = []
