"""Past payments, objections and write-offs between two members.

A member is given as a list of ids, which includes the guests that were merged into them.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import BigInteger, Table, Text, text

from domain.core.model.money import Currency, Money
from domain.core.store.scope import Scope
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.payments.model.matching import CountedPayment
from domain.payments.model.refusals import NothingToUndo
from domain.payments.model.write_offs import WriteOff

# The audit trail of settlements and transfers, which triggers write.
transitions = Table(
    "transitions",
    metadata,
    key("id", BigInteger),
    required("machine", Text),
    required("subject_id", BigInteger),
    required("from_state", Text),
    required("to_state", Text),
    required("amount_minor", BigInteger),
    optional("actor_id", BigInteger),
    required("at", Moment),
)


# Each amount that a settlement was claimed for, and each payment that was added to that claim.
# It inherits those of the expired claims that it replaced.
_CLAIMED = """
    WITH RECURSIVE lineage (id) AS (
        SELECT CAST({} AS bigint)
        UNION SELECT settlements.id FROM settlements JOIN lineage ON successor_id = lineage.id
    )
    SELECT unnest(ARRAY[
        amount_minor,
        amount_minor - lag(amount_minor, 1, 0) OVER (PARTITION BY subject_id ORDER BY step.id)
    ])
    FROM lineage JOIN transitions AS step ON machine = 'settlements' AND subject_id = lineage.id
    WHERE to_state = 'marked_paid'
"""

# A side's members, and their former partners until the moment of parting. A wallet that held
# both sides is left out, or a payment between the two would match one in the other direction.
_SIDE = """
    SELECT unnest(CAST(:{0} AS bigint[])), CAST('infinity' AS timestamptz)
    UNION ALL
    SELECT unnest(member_ids), ended_at FROM former_wallets
    WHERE group_id = :group_id AND ended_at > :since
      AND member_ids && CAST(:{0} AS bigint[]) AND NOT member_ids && CAST(:{1} AS bigint[])
"""

_COUNTED = text(f"""
    WITH payers (id, until) AS ({_SIDE.format("payer_ids", "recipient_ids")}),
    recipients (id, until) AS ({_SIDE.format("recipient_ids", "payer_ids")})
    SELECT * FROM (
        SELECT entry_id, paid.id, version, paid.payer_id, paid.recipient_id, paid.amount_minor,
            paid.changed_at AS counted_at,
            ARRAY({_CLAIMED.format("paid.id")}), paid.collection_id IS NOT NULL
        FROM settlements AS paid
        JOIN transfers ON settlement_id = paid.id AND transfers.state IN ('posted', 'settled')
        WHERE paid.payer_id = ANY(ARRAY(SELECT id FROM payers))
          AND paid.recipient_id = ANY(ARRAY(SELECT id FROM recipients))
          AND paid.currency = :code AND paid.changed_at > :since
        UNION ALL
        SELECT id, NULL, 0, sent.member_id, received.member_id, sent.amount_minor,
            (details ->> 'at')::timestamptz, '{{}}', false
        FROM entries
        JOIN postings AS sent ON sent.entry_id = id AND sent.amount_minor > 0
        JOIN postings AS received ON received.entry_id = id AND received.amount_minor < 0
        WHERE group_id = :group_id AND kind = 'imported_payment' AND reverses_id IS NULL
          AND recorded_at > :since AND (details ->> 'at')::timestamptz > :since
          AND sent.member_id = ANY(ARRAY(SELECT id FROM payers))
          AND received.member_id = ANY(ARRAY(SELECT id FROM recipients))
          AND sent.currency = :code
          AND NOT EXISTS (SELECT FROM entries AS later WHERE later.reverses_id = entries.id)
    ) AS counted
    WHERE counted_at <= ANY(SELECT until FROM payers WHERE id = payer_id)
      AND counted_at <= ANY(SELECT until FROM recipients WHERE id = recipient_id)
    ORDER BY counted_at, entry_id
""")

# Confirming only a part of a claim contests the rest.
# A payment of another amount that the recipient confirms says nothing about the contested one.
_IS_CONTESTED = text("""
    WITH theirs AS (
        SELECT * FROM settlements
        WHERE payer_id = ANY(:payer_ids) AND recipient_id = ANY(:recipient_ids)
    ), objections AS (
        SELECT currency, amount_minor, changed_at AS at FROM theirs
        WHERE late_receipt = 'denied' OR (reversed AND changed_by <> ALL(:payer_ids))
        UNION ALL
        SELECT currency, step.amount_minor, at FROM theirs JOIN transitions AS step
            ON machine = 'settlements' AND subject_id = theirs.id AND to_state = 'disputed'
        UNION ALL
        SELECT currency, claimed.amount_minor - theirs.amount_minor, step.at FROM theirs
        JOIN transitions AS step ON machine = 'settlements' AND subject_id = theirs.id
            AND from_state IN ('marked_paid', 'disputed') AND to_state = 'confirmed'
        JOIN LATERAL (
            SELECT amount_minor FROM transitions
            WHERE machine = 'settlements' AND subject_id = theirs.id AND id < step.id
            ORDER BY id DESC LIMIT 1
        ) AS claimed ON claimed.amount_minor > theirs.amount_minor
    )
    SELECT EXISTS (
        SELECT FROM objections WHERE NOT EXISTS (
            SELECT FROM theirs
            JOIN transfers ON settlement_id = theirs.id AND transfers.state IN ('posted', 'settled')
            WHERE NOT automatic AND theirs.changed_at > objections.at AND (
                (objections.currency, objections.amount_minor) <> (:code, :minor)
                OR (theirs.currency, theirs.amount_minor) = (:code, :minor)
            )
        )
    )
""")


async def counted_since(
    scope: Scope,
    payer_ids: Sequence[int],
    recipient_ids: Sequence[int],
    currency: Currency,
    since: datetime,
) -> list[CountedPayment]:
    """Oldest first, with those of former partners, and without those that were undone."""
    rows = await scope.run(
        _COUNTED, payer_ids=payer_ids, recipient_ids=recipient_ids, code=currency.code, since=since
    )
    return [
        CountedPayment(
            entry_id, paid_id, version, payer_id, recipient_id, Money(minor, currency), *more
        )
        for entry_id, paid_id, version, payer_id, recipient_id, minor, *more in rows
    ]


async def claimed_minor(scope: Scope, settlement_id: int) -> set[int]:
    return set((await scope.run(text(_CLAIMED.format(":id")), id=settlement_id)).scalars())


async def is_contested(
    scope: Scope, payer_ids: Sequence[int], recipient_ids: Sequence[int], amount: Money
) -> bool:
    """Whether the recipient has said that a payment did not arrive, and confirmed none since."""
    found = await scope.run(
        _IS_CONTESTED,
        payer_ids=payer_ids,
        recipient_ids=recipient_ids,
        code=amount.currency.code,
        minor=amount.minor,
    )
    return bool(found.scalar_one())


_WRITE_OFF = text("""
    SELECT debtor.member_id, creditor.member_id, debtor.amount_minor, debtor.currency, recorded_at
    FROM entries AS entry
    JOIN postings AS debtor ON debtor.entry_id = id AND debtor.amount_minor > 0
    JOIN postings AS creditor ON creditor.entry_id = id AND creditor.member_id = actor_id
        AND creditor.amount_minor = -debtor.amount_minor
    WHERE id = :entry_id AND group_id = :group_id AND kind = 'write_off' AND reverses_id IS NULL
      AND NOT EXISTS (SELECT FROM entries WHERE reverses_id = entry.id)
""")


async def write_off(scope: Scope, entry_id: int) -> WriteOff:
    """Refused unless the entry is a write-off that its creditor made, and nobody has undone."""
    row = (await scope.run(_WRITE_OFF, entry_id=entry_id)).first()
    if row is None:
        raise NothingToUndo
    debtor_id, creditor_id, minor, code, made_at = row
    return WriteOff(entry_id, debtor_id, creditor_id, scope.money(minor, code), made_at)
