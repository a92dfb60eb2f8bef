"""Detecting messages of the bot's that a restore or an erasure has made stale.

After a restore or an erasure, ids and versions are issued again. A message from the lost period
may name things that are gone, or that now mean something else. Message ids only grow within a
chat, so we record the range that this database sent, and need not compare two clocks.
"""

from sqlalchemy import BigInteger, Table, text
from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import MaybeInaccessibleMessage, Message

from domain.core.store.tables import Moment, key, metadata, optional

sent_ranges = Table(
    "sent_ranges",
    metadata,
    key("chat_id", BigInteger),
    key("restore_id", BigInteger),
    optional("first_message_id", BigInteger),
    optional("last_message_id", BigInteger),
    optional("redrawn_at", Moment),
    optional("sent_before", Moment),
)

_LAST_RESTORE = "(SELECT coalesce(max(id), 0) FROM restores)"

# Part of the statement that finishes a send or a redraw. An unknown chat is not recorded, except
# that a card may reach a supergroup before the bot has followed the upgrade.
RECORD = f"""
    extended AS (
        INSERT INTO sent_ranges AS sent
        SELECT :chat_id, {_LAST_RESTORE}, :message_id, :message_id,
            CASE WHEN :is_redrawn THEN quits_now() END
        WHERE (CAST(:message_id AS bigint) IS NOT NULL OR :is_redrawn) AND (
            CAST(:card_id AS bigint) IS NOT NULL OR EXISTS (SELECT FROM chats WHERE id = :chat_id)
        )
        ON CONFLICT (chat_id, restore_id) DO UPDATE SET
            first_message_id = least(sent.first_message_id, excluded.first_message_id),
            last_message_id = greatest(sent.last_message_id, excluded.last_message_id),
            redrawn_at = greatest(sent.redrawn_at, excluded.redrawn_at)
    ), renewed AS (
        UPDATE cards SET redrawn_at = quits_now()
        WHERE chat_id = :chat_id AND message_id = :redrawn_id AND :is_redrawn
    )
"""

# Telegram's dates are whole seconds, rounded down.
_IS_CURRENT = text(f"""
    WITH sent AS (SELECT * FROM sent_ranges WHERE chat_id = :chat_id),
    card AS (SELECT * FROM cards WHERE chat_id = :chat_id AND message_id = :message_id LIMIT 1)
    SELECT coalesce(
        -- Sent since the last restore.
        (SELECT :message_id >= first_message_id FROM sent WHERE restore_id = {_LAST_RESTORE}),
        -- The first such send may not be recorded yet.
        (SELECT :sent_at >= date_trunc(
            'second', greatest(logged_since, (SELECT max(restored_at) FROM restores))
        ) FROM chats WHERE id = :chat_id),
        false
    ) OR (
        -- Sent before a backup. A deleted message has the date 0.
        EXISTS (
            SELECT FROM sent WHERE :message_id BETWEEN first_message_id AND last_message_id
                OR :sent_at > 'epoch' AND :sent_at < sent_before
        )
        -- And not redrawn between the last redraw that a backup knew of and its restore.
        AND NOT EXISTS (
            SELECT FROM restores
            WHERE CAST(:edited_at AS timestamptz) < date_trunc('second', restored_at)
              AND NOT EXISTS (SELECT FROM card WHERE :edited_at <= redrawn_at)
              AND NOT EXISTS (
                  SELECT FROM sent WHERE restore_id < restores.id AND :edited_at <= greatest(
                      sent_before,
                      -- Within the second of the chat's last redraw, use the card's own time.
                      redrawn_at - interval '1 second' * (SELECT count(*) FROM card)
                  )
              )
        )
    )
""")


async def is_current(connection: AsyncConnection, message: MaybeInaccessibleMessage) -> bool:
    """For a message of the bot's that someone has tapped or replied to."""
    values = {
        "chat_id": message.chat.id,
        "message_id": message.message_id,
        "sent_at": message.date,
        "edited_at": message.edit_date if isinstance(message, Message) else None,
    }
    return bool(await connection.scalar(_IS_CURRENT, values))
