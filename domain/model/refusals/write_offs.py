"""Write-offs that cannot be made, or undone."""

from domain.model.money import Money
from domain.model.refusals import Refusal


class WriteOffRefusal(Refusal):
    pass


class MoreThanOwed(WriteOffRefusal, code="write_offs.more_than_owed"):
    debtor_id: int
    most: Money


class NothingToUndo(WriteOffRefusal, code="write_offs.nothing_to_undo"):
    pass


class TooLateToTakeBack(WriteOffRefusal, code="write_offs.too_late_to_take_back"):
    debtor_id: int
