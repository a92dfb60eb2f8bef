"""What any write to the ledger may be refused for."""

from domain.model.refusals import Refusal


class LedgerRefusal(Refusal):
    pass


class KeyReused(LedgerRefusal, code="ledger.key_reused"):
    """The same idempotency key came with other content."""


class RefusedBefore(LedgerRefusal, code="ledger.refused_before"):
    """The key's first outcome was a refusal that this release no longer has."""


class NetTooLarge(LedgerRefusal, code="ledger.net_too_large"):
    pass
