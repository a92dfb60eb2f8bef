"""The invariants, each as a query for the rows that break it."""

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

# A merged guest's postings go to the member they became, so entries are compared by that member.
_FINAL_MEMBER = "(SELECT coalesce(merged_into, id) FROM members WHERE id = member_id)"

INVARIANTS = {
    "every entry has postings that sum to zero in each currency": """
        SELECT 'entry ' || id FROM entries LEFT JOIN postings ON entry_id = id
        GROUP BY id, currency HAVING sum(amount_minor) IS DISTINCT FROM 0
    """,
    "every account equals the sum of its postings": """
        SELECT 'member ' || member_id || ' in ' || currency
        FROM accounts FULL JOIN (
            SELECT member_id, currency, sum(amount_minor) AS minor, sum(rounded_down_nanos) AS nanos
            FROM postings GROUP BY member_id, currency
        ) AS posted USING (member_id, currency)
        WHERE (net_minor, rounded_down_nanos)
            IS DISTINCT FROM (coalesce(minor, 0), coalesce(nanos, 0))
    """,
    "every group's nets sum to zero in each currency": """
        SELECT 'group ' || group_id || ' in ' || currency FROM accounts
        GROUP BY group_id, currency HAVING sum(net_minor) <> 0
    """,
    "every posting stays in its entry's group": """
        SELECT DISTINCT 'entry ' || entry_id FROM postings
        JOIN entries ON entries.id = entry_id JOIN members ON members.id = member_id
        WHERE members.group_id <> entries.group_id
    """,
    "every reversal undoes its entry exactly": f"""
        SELECT DISTINCT 'entry ' || id FROM entries JOIN postings ON entry_id IN (id, reverses_id)
        WHERE reverses_id IS NOT NULL
        GROUP BY id, {_FINAL_MEMBER}, currency HAVING sum(amount_minor) <> 0
    """,
    "every date that waits for an amount has come due, and waits once": """
        SELECT 'schedule ' || number || ' of group ' || group_id
        FROM schedules, jsonb_array_elements(awaited) AS terms
        GROUP BY group_id, number
        HAVING count(*) <> count(DISTINCT terms ->> 'day')
            OR (max(CAST(terms ->> 'day' AS date)) <= posted_day) IS NOT TRUE
    """,
    "every expense is paid and shared in full": """
        SELECT 'expense ' || number || ' of group ' || group_id FROM expenses
        WHERE amount_minor <> (SELECT sum(value::bigint) FROM jsonb_each(paid))
           OR amount_minor <> (SELECT sum((value -> 0)::bigint) FROM jsonb_each(shares))
    """,
    "every expense matches its entry": f"""
        SELECT DISTINCT 'expense ' || number || ' of group ' || group_id FROM expenses, LATERAL (
            SELECT key::bigint AS member_id, currency, value::bigint AS minor FROM jsonb_each(paid)
            UNION ALL SELECT key::bigint, currency, -(value -> 0)::bigint FROM jsonb_each(shares)
            UNION ALL SELECT member_id, currency, -amount_minor FROM postings
                      WHERE entry_id = expenses.entry_id
        ) AS part
        WHERE entry_id IS NOT NULL
        GROUP BY group_id, number, {_FINAL_MEMBER}, part.currency HAVING sum(minor) <> 0
    """,
    "every expense and payment entry stands exactly while its expense or transfer does": """
        SELECT 'entry ' || id FROM entries AS entry
        LEFT JOIN (
            SELECT entry_id, count(*) AS owners FROM (
                SELECT entry_id FROM expenses
                UNION ALL SELECT entry_id FROM transfers WHERE state IN ('posted', 'settled')
            ) AS live GROUP BY entry_id
        ) AS owned ON entry_id = id
        WHERE kind IN ('expense', 'payment') AND reverses_id IS NULL
          AND coalesce(owners, 0) + (SELECT count(*) FROM entries WHERE reverses_id = entry.id) <> 1
    """,
    "every captured transfer matches its entry": """
        SELECT 'transfer ' || id FROM transfers WHERE entry_id IS NOT NULL AND (
            SELECT count(*) FROM postings
            WHERE entry_id = transfers.entry_id AND currency = transfers.currency
              AND (member_id, amount_minor)
                  IN ((payer_id, captured_minor), (recipient_id, -captured_minor))
        ) <> 2
    """,
    "every settlement has the transfer that its state calls for": """
        SELECT 'settlement ' || settlement.id FROM settlements AS settlement
        LEFT JOIN transfers AS live ON settlement_id = settlement.id
            AND live.state NOT IN ('failed', 'expired')
        WHERE NOT coalesce(CASE settlement.state
            WHEN 'marked_paid' THEN live.state = 'funds_reserved'
                AND live.amount_minor = settlement.amount_minor
                AND live.expires_at = settlement.expires_at
            WHEN 'confirmed' THEN live.captured_minor = settlement.amount_minor
                AND (live.state = 'reversed') = reversed
            ELSE live.id IS NULL
        END, false)
    """,
    "no two settlements are open for one payer, recipient and currency, or for one line": """
        SELECT 'settlement ' || max(id) FROM settlements
        WHERE state IN ('requested', 'marked_paid', 'disputed')
        GROUP BY payer_id, recipient_id, currency, collection_id HAVING count(*) > 1
    """,
    "every audit trail runs unbroken from the start to the present state": """
        WITH steps AS (
            SELECT machine, subject_id, from_state, to_state,
                   lag(to_state, 1, 'new') OVER trail AS previous_state,
                   lead(id) OVER trail IS NULL AS is_last
            FROM transitions WINDOW trail AS (PARTITION BY machine, subject_id ORDER BY id)
        )
        SELECT rtrim(machine, 's') || ' ' || subject_id FROM (
            SELECT machine, subject_id FROM steps WHERE from_state <> previous_state
            UNION
            SELECT machine, subject_id FROM (
                SELECT 'settlements' AS machine, id AS subject_id, state FROM settlements
                UNION ALL SELECT 'transfers', id, state FROM transfers
                EXCEPT SELECT machine, subject_id, to_state FROM steps WHERE is_last
            ) AS astray
        ) AS broken
    """,
    "every wallet has several unmerged members of one group, and the lowest of their ids": """
        SELECT 'wallet ' || wallet_id FROM members WHERE wallet_id IS NOT NULL GROUP BY wallet_id
        HAVING count(*) < 2 OR min(id) <> wallet_id OR count(DISTINCT group_id) > 1
            OR bool_or(standing = 'merged' OR is_forgotten)
    """,
    "every account sets aside exactly its unpaid lines and its part of the open pot": """
        SELECT 'member ' || member_id || ' in ' || currency
        FROM accounts FULL JOIN set_asides USING (member_id, currency)
        WHERE coalesce(set_aside_minor, 0) <> coalesce(minor, 0)
    """,
    "every payment of a line goes to its organiser, in its collection's currency": """
        SELECT DISTINCT 'settlement ' || paid.id FROM settlements AS paid
        LEFT JOIN collections AS its ON its.id = paid.collection_id
        LEFT JOIN transfers ON settlement_id = paid.id
        WHERE (transfers.id IS NOT NULL AND transfers.collection_id IS DISTINCT FROM its.id)
           OR (its.id IS NOT NULL AND transfers.state NOT IN ('failed', 'expired', 'reversed')
               AND (its.group_id, its.currency, successor_of(organiser_id))
                   <> (paid.group_id, paid.currency, successor_of(paid.recipient_id)))
    """,
    "every expense of an open collection or pot is paid by its organiser, in its currency": """
        SELECT DISTINCT 'expense ' || number || ' of group ' || its.group_id
        FROM collection_expenses JOIN expenses USING (group_id, number)
        JOIN collections AS its ON its.id = collection_id, jsonb_each(paid)
        WHERE closed_at IS NULL AND entry_id IS NOT NULL
          AND (expenses.currency, successor_of(key::bigint))
              <> (its.currency, successor_of(organiser_id))
    """,
    "every merged guest has a net of zero": """
        SELECT DISTINCT 'member ' || id FROM members JOIN accounts ON member_id = id
        WHERE standing = 'merged' AND net_minor <> 0
    """,
    "every day of joining or leaving is that of an unmerged member of its group": """
        SELECT DISTINCT 'member ' || member_id
        FROM membership_changes AS change JOIN members ON members.id = member_id
        WHERE members.group_id <> change.group_id OR standing = 'merged'
    """,
}


async def breaches(connection: AsyncConnection) -> dict[str, list[str]]:
    """The invariants that do not hold, each with what breaks it. One query sees one snapshot."""
    found = {
        invariant: list((await connection.execute(text(query))).scalars())
        for invariant, query in INVARIANTS.items()
    }
    return {invariant: culprits for invariant, culprits in found.items() if culprits}
