"""Write-offs that cannot be made, or undone."""

from domain.model.money import Money
from domain.model.refusals import Refusal


class WriteOffRefusal(Refusal):
    pass


class MoreThanOwed(WriteOffRefusal):
    debtor_id: int
    most: Money


class NothingToUndo(WriteOffRefusal):
    pass


class TooLateToTakeBack(WriteOffRefusal):
    debtor_id: int
