"""What one feature does when another emits an event, so that neither imports the other.

Reactions run in this order, in the same transaction, as soon as the use case returns.
"""

from domain.collections.model.collections import CollectionChanged
from domain.collections.service import upkeep as collections
from domain.core.model.events import MemberLeft, MemberReturned
from domain.core.service.transaction import Reaction
from domain.erasure.service import erasure
from domain.expenses.model.expenses import ExpensesRecorded, ExpensesRevised
from domain.merges.service import members as merges
from domain.payments.model.settlements import SettlementChanged
from domain.people.model.members import NamesakeJoined
from domain.schedules import service as schedules

REACTIONS: list[Reaction] = [
    Reaction(MemberLeft, schedules.pause_for_leaver),
    Reaction(MemberReturned, schedules.resume_for_returning_member),
    Reaction(NamesakeJoined, merges.propose_to_namesake),
    Reaction(ExpensesRecorded, erasure.stop_on_new_expense),
    Reaction(ExpensesRecorded, collections.follow_new_expenses),
    Reaction(ExpensesRevised, collections.follow_corrections),
    Reaction(SettlementChanged, collections.follow_payment),
    Reaction(CollectionChanged, collections.refresh),
]
