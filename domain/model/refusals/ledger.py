"""What any write to the ledger may be refused for."""

from domain.model.refusals import Refusal


class LedgerRefusal(Refusal):
    pass


class KeyReused(LedgerRefusal):
    """The same idempotency key came with other content."""


class NetTooLarge(LedgerRefusal):
    pass
