"""All that a group has recorded, at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from domain.model.expenses import Expense
from domain.model.groups import Group
from domain.model.ledger import Account, Entry
from domain.model.members import Member
from domain.model.money import Currency
from domain.model.plan import Line
from domain.model.settlements import Settlement


@dataclass(frozen=True, slots=True)
class Snapshot:
    group: Group
    members: Sequence[Member]
    expenses: Sequence[Expense]
    earlier_versions: Sequence[Expense]
    settlements: Sequence[Settlement]
    # Every entry that is not an expense's, by id.
    entries: Mapping[int, Entry]
    accounts: Sequence[Account]
    plan: Mapping[Currency, Sequence[Line]]
