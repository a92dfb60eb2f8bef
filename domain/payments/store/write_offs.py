"""Write-offs, which are entries of the ledger and have no table of their own."""

from sqlalchemy import text

from domain.core.store.scope import Scope
from domain.payments.model.write_offs import WriteOff

_STANDING = text("""
    SELECT debtor.member_id, creditor.member_id, debtor.amount_minor, debtor.currency, recorded_at
    FROM entries AS entry
    JOIN postings AS debtor ON debtor.entry_id = id AND debtor.amount_minor > 0
    JOIN postings AS creditor ON creditor.entry_id = id AND creditor.member_id = actor_id
        AND creditor.amount_minor = -debtor.amount_minor
    WHERE id = :entry_id AND group_id = :group_id AND kind = 'write_off' AND reverses_id IS NULL
      AND NOT EXISTS (SELECT FROM entries WHERE reverses_id = entry.id)
""")


async def standing(scope: Scope, entry_id: int) -> WriteOff | None:
    """None unless it is one that its creditor made, and nobody has undone."""
    row = (await scope.run(_STANDING, entry_id=entry_id)).first()
    if row is None:
        return None
    debtor_id, creditor_id, minor, code, made_at = row
    return WriteOff(entry_id, debtor_id, creditor_id, scope.money(minor, code), made_at)
