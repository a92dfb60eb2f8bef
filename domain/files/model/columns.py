"""What each column of a sheet is taken for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum


class ColumnRole(StrEnum):
    DATE = "date"
    TITLE = "title"
    AMOUNT = "amount"
    CURRENCY = "currency"
    CATEGORY = "category"
    KIND = "kind"
    PAYER = "payer"
    # The first of these paid what the first PLUS column adds, and so on.
    OTHER_PAYER = "other_payer"
    # Lists of names: those who share, those who share with the payer, and those who do not.
    SHARERS = "sharers"
    WITH = "with"
    EXCEPT = "except"
    # A list of figures, one for each sharer.
    SPLIT = "split"
    # The column of the person whom its heading names.
    SHARE = "share"
    WEIGHT = "weight"
    PAID = "paid"
    NET = "net"
    # Such as a tip, a discount and a quantity.
    PLUS = "plus"
    MINUS = "minus"
    TIMES = "times"
    IGNORE = "ignore"


# A sheet has at most one column of each of these.
SINGLE_ROLES = (
    ColumnRole.DATE,
    ColumnRole.TITLE,
    ColumnRole.AMOUNT,
    ColumnRole.CURRENCY,
    ColumnRole.CATEGORY,
    ColumnRole.PAYER,
    ColumnRole.SPLIT,
)
LIST_ROLES = (ColumnRole.SHARERS, ColumnRole.WITH, ColumnRole.EXCEPT)
PERSONAL_ROLES = (ColumnRole.SHARE, ColumnRole.WEIGHT, ColumnRole.PAID, ColumnRole.NET)


@dataclass(frozen=True, slots=True)
class SheetColumn:
    index: int
    heading: str
    role: ColumnRole

    @property
    def label(self) -> str:
        return column_label(self.index, self.heading)


def column_label(index: int, heading: str) -> str:
    """A column with no heading goes by its letter in a spreadsheet."""
    if heading:
        return heading
    before, last = divmod(index, 26)
    return (column_label(before - 1, "") if before else "") + chr(ord("A") + last)


class ColumnIndexes:
    """Where a sheet's columns of each role are."""

    def __init__(self, columns: Sequence[SheetColumn]) -> None:
        self._by_role = {role: [c.index for c in columns if c.role is role] for role in ColumnRole}

    def __getitem__(self, role: ColumnRole) -> list[int]:
        return self._by_role[role]

    def of(self, *roles: ColumnRole) -> list[int]:
        return [index for role in roles for index in self._by_role[role]]

    def first(self, role: ColumnRole) -> int | None:
        return next(iter(self._by_role[role]), None)


def column_key(index: int) -> str:
    """The answer that gives a column its role."""
    return f"column_{index + 1}"


def role_key(role: ColumnRole) -> str:
    """The answer that gives a role its column, counted from 1."""
    return f"{role}_column"


def reassigned(
    answers: Mapping[str, str], columns: Sequence[SheetColumn], index: int, role: ColumnRole
) -> dict[str, str]:
    """The answers that give one column this role, and keep the others as they were shown."""
    roles = {column.index: column.role for column in columns}
    if role in SINGLE_ROLES:
        roles |= {other: ColumnRole.IGNORE for other, held in roles.items() if held is role}
    # People's columns are read as a set, which would not add up while only one had changed.
    if roles[index] in PERSONAL_ROLES and role in PERSONAL_ROLES:
        roles |= {other: role for other, held in roles.items() if held is roles[index]}
    roles[index] = role
    outdated = {role_key(each) for each in SINGLE_ROLES}
    kept = {key: answer for key, answer in answers.items() if key not in outdated}
    return kept | {column_key(at): held.value for at, held in roles.items()}
