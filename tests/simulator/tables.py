"""What the bot's tables hold for one chat, read in one query."""

from dataclasses import dataclass

_QUERY = """
    WITH here AS (SELECT group_id AS id FROM chats WHERE id = %(chat_id)s),
    transfer AS (
        SELECT transfers.*, (
            SELECT array_agg(to_state) FROM transitions
            WHERE machine = 'transfers' AND subject_id = transfers.id
        ) AS states
        FROM transfers WHERE group_id = (TABLE here)
    )
    SELECT
        (SELECT json_agg(member) FROM (
            SELECT id, name, standing, merged_into, wallet_id FROM members
            WHERE group_id = (TABLE here)
        ) AS member),
        (SELECT json_agg(accounts) FROM accounts WHERE group_id = (TABLE here)),
        (SELECT json_agg(json_build_object(
            'number', number, 'currency', currency, 'total', amount_minor,
            'day', day,
            'postings', (
                SELECT json_agg(json_build_array(role, member_id, amount_minor))
                FROM postings WHERE postings.entry_id = expenses.entry_id
            )
        )) FROM expenses WHERE group_id = (TABLE here)),
        (SELECT json_agg(json_build_object(
            'id', id, 'payer', payer_id, 'recipient', recipient_id, 'currency', currency,
            'amount', amount_minor, 'state', state, 'is_reversed', reversed,
            'trail', (
                SELECT json_agg(
                    json_build_array(from_state, to_state, amount_minor, actor_id) ORDER BY id
                ) FROM transitions WHERE machine = 'settlements' AND subject_id = settlements.id
            ),
            'transfers', (
                SELECT json_agg(json_build_array(amount_minor, state) ORDER BY id) FROM transfer
                WHERE settlement_id = settlements.id AND 'funds_reserved' = ANY(states)
            ),
            'has_settled', EXISTS (
                SELECT FROM transfer
                WHERE settlement_id = settlements.id AND 'settled' = ANY(states)
            )
        ) ORDER BY id) FROM settlements WHERE group_id = (TABLE here)),
        (SELECT count(*) FROM transfer WHERE 'funds_reserved' <> ALL(states)),
        -- A repeating expense's first date is a section of its card.
        (SELECT json_agg(json_build_array(shown.subject, message_id) ORDER BY id)
         FROM cards, LATERAL (
            SELECT cards.subject UNION SELECT subject FROM card_sections
            WHERE card_id = cards.id AND starts_with(subject, 'expense:')
         ) AS shown
         WHERE group_id = (TABLE here) AND chat_id = %(chat_id)s)
"""


@dataclass(frozen=True)
class Tables:
    """With the model's names for members, and its numbers for settlements."""

    current: list
    wallets: set
    nets: dict
    overpay: dict
    expenses: dict
    settlements: dict
    refused_transfers: int
    # The ids of each subject's messages, oldest first.
    cards: dict
    # As last exported.
    plan: list

    def shares(self, number):
        return self.expenses.get(number, {}).get("shares")

    def system_ending(self, number):
        """The state to which nobody but the system has moved this settlement or its transfer."""
        settlement = self.settlements.get(number)
        if settlement is None:
            return None
        _, state, _, actor = settlement["trail"][-1]
        return "settled" if settlement["has_settled"] else None if actor else state


def names_by_id(members):
    """A guest and the member that they were merged into share the guest's name."""
    merged = {each["merged_into"]: each["name"] for each in members if each["merged_into"]}
    return {each["id"]: merged.get(each["id"], each["name"]) for each in members}


def read_tables(connection, stage):
    row = connection.execute(_QUERY, {"chat_id": stage.chat.id}).fetchone()
    members, accounts, expenses, settlements, refused, cards = row
    names = names_by_id(members)
    merged = {each["id"] for each in members if each["merged_into"]}
    accounts = [each for each in accounts or [] if each["member_id"] not in merged]
    numbered = dict(enumerate(settlements or [], start=1))
    return Tables(
        current=[names[each["id"]] for each in members if each["standing"] == "active"],
        wallets=_wallets(members, names),
        plan=stage.plan,
        nets=_by_account(accounts, names, "net_minor"),
        overpay=_by_account(accounts, names, "overpay_minor"),
        expenses={each["number"]: _expense(each, names) for each in expenses or []},
        settlements={number: _settlement(each, names) for number, each in numbered.items()},
        refused_transfers=refused,
        cards=_cards(cards or [], {each["id"]: number for number, each in numbered.items()}),
    )


def _wallets(members, names):
    return {
        frozenset(names[each["id"]] for each in members if each["wallet_id"] == wallet_id)
        for wallet_id in {each["wallet_id"] for each in members} - {None}
    }


def _by_account(accounts, names, column):
    return {(names[each["member_id"]], each["currency"]): each[column] for each in accounts}


def _expense(row, names):
    postings = row["postings"] or []
    return row | {
        "paid": {names[who]: amount for role, who, amount in postings if role == "paid"},
        "shares": {names[who]: -amount for role, who, amount in postings if role == "used"},
    }


def _settlement(row, names):
    return row | {
        "payer": names[row["payer"]],
        "recipient": names[row["recipient"]],
        "trail": [[*step, names.get(actor)] for *step, actor in row["trail"]],
        "transfers": row["transfers"] or [],
    }


def _cards(rows, settlement_numbers):
    cards = {}
    for subject, message_id in rows:
        kind, _, key = subject.partition(":")
        number = settlement_numbers[int(key)] if kind == "settlement" else int(key)
        cards.setdefault((kind, number), []).append(message_id)
    return cards
