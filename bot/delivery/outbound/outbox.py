"""The transactional outbox: ordered within a chat, with at most one pending redraw for a card."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Result, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbound import sent_ranges
from bot.delivery.outbound.cards import NO_GROUP, Card, Subject
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.queues import IS_READY, LEASE_END
from domain.core.store.pipeline import defer

# With this many messages of one member waiting, their next ones go behind other people's.
FAIR_SHARE = 5
# Of a chat's waiting messages, for its next send.
MOST_CONSIDERED = 200

# A file never jumps the queue, so an export follows the messages that it covers.
_IS_SURPLUS = f"""(
    SELECT count(*) FILTER (WHERE sender_id = :sender_id) >= {FAIR_SHARE}
        OR count(*) FILTER (WHERE is_surplus AND (sender_id = :sender_id OR :has_file)) > 0
    FROM outbox WHERE chat_id = :chat_id AND CAST(:sender_id AS bigint) IS NOT NULL
)"""


def _insert(card_id: str) -> str:
    return f"""
        INSERT INTO outbox
            (chat_id, group_id, card_id, letter, attachment, sender_id, worth, is_surplus)
        VALUES (
            :chat_id, :cause_group_id, {card_id}, :letter, :attachment, :sender_id, :worth,
            {_IS_SURPLUS}
        )
    """


_QUEUE = text(_insert("NULL"))

_QUEUE_CARD = text(f"""
    WITH card AS (
        INSERT INTO cards (group_id, subject, chat_id, thread_id)
        VALUES (:group_id, :subject, :chat_id, :thread_id) RETURNING id
    )
    {_insert("(SELECT id FROM card)")}
""")

# Only the text and the buttons change: a card that is yet to be sent still answers its command.
_QUEUE_REDRAW = text(f"""
    {_insert(":card_id")}
    ON CONFLICT (card_id) WHERE card_id IS NOT NULL DO UPDATE SET
        letter = (outbox.letter::jsonb - 'markup' || excluded.letter::jsonb)::text,
        revision = outbox.revision + 1,
        is_surplus = outbox.is_surplus AND excluded.is_surplus
""")

_BACKLOG = text("""
    SELECT worth, count(*) FROM outbox WHERE chat_id = :chat_id AND sender_id = :sender_id
    GROUP BY worth
""")

_AS_CLAIMED = """
    id, revision, chat_id, group_id, card_id, letter AS message, sender_id, attempts,
    quits_now() - queued_at AS age,
    (SELECT message_id FROM cards WHERE id = card_id) AS card_message_id,
    EXISTS (
        SELECT FROM joined_parts AS part JOIN cards USING (chat_id, message_id)
        WHERE part.card_id = outbox.card_id AND cards.id = part.card_id
    ) AS redraws_part
"""

# No need to wait for the disk: a lease that is lost in a crash would have expired anyway.
_CLAIM = text(f"""
    UPDATE outbox SET leased_until = {LEASE_END}
    FROM set_config('synchronous_commit', 'off', true)
    WHERE id = ANY(ARRAY(
        SELECT id FROM outbox AS waiting
        WHERE {IS_READY} AND id = (
            SELECT id FROM outbox WHERE chat_id = waiting.chat_id ORDER BY is_surplus, id LIMIT 1
        )
        ORDER BY id LIMIT :count FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING {_AS_CLAIMED}, attachment
""")

_WAITING = text(f"""
    SELECT {_AS_CLAIMED}, NULL AS attachment FROM outbox WHERE chat_id = :chat_id AND id <> :id
    ORDER BY is_surplus, id LIMIT {MOST_CONSIDERED}
""")

_ANOTHER_IS_LEASED = text("""
    SELECT EXISTS (
        SELECT FROM outbox
        WHERE chat_id = :chat_id AND id <> :id AND leased_until > clock_timestamp()
    )
""")

_ATTACHMENT = text("SELECT attachment FROM outbox WHERE id = :id")

# A card that changed while it was being sent stays queued, to be drawn again.
_FINISH = text(f"""
    WITH placed AS (
        UPDATE cards SET chat_id = :chat_id, message_id = :message_id, thread_id = :thread_id
        WHERE id = :card_id AND CAST(:message_id AS bigint) IS NOT NULL
    ), {sent_ranges.RECORD}, gone AS (
        DELETE FROM outbox WHERE id = :id AND revision = :revision AND NOT :has_rest RETURNING id
    )
    UPDATE outbox SET leased_until = NULL, attempts = 0
    WHERE id = :id AND NOT EXISTS (SELECT FROM gone)
""")

_KEEP_REST = text("""
    UPDATE outbox SET letter = :letter, card_id = NULL, attachment = NULL
    WHERE id = :id AND revision = :revision
""")

# A message that failed stays first in its chat, so that the others wait for its retry.
_POSTPONE = text("""
    UPDATE outbox SET leased_until = NULL, not_before = quits_now() + :wait,
        attempts = attempts + CAST(:failed AS integer), is_surplus = is_surplus AND NOT :failed
    WHERE id = :id
""")

_WAKE = text("""
    UPDATE outbox SET not_before = '-infinity' WHERE chat_id = :chat_id AND attempts > 0
""")

# Message ids belong to the old chat. Redraws stay there, unless Telegram has refused that too.
_READDRESS = text("""
    WITH moved AS (
        UPDATE outbox SET chat_id = :new_id, not_before = '-infinity',
            letter = (letter::jsonb - 'reply_to' - 'edits')::text
        WHERE chat_id = :old_id AND (id = :refused_id OR NOT (
            letter::jsonb ? 'edits'
            OR EXISTS (SELECT FROM cards WHERE id = card_id AND message_id IS NOT NULL)
        ))
        RETURNING card_id
    )
    UPDATE cards SET chat_id = :new_id, message_id = NULL FROM moved WHERE id = card_id
""")

_WITHDRAW_UNSENT_CARDS = text("""
    WITH withdrawn AS (
        DELETE FROM outbox USING cards
        WHERE cards.id = card_id AND cards.group_id = :group_id AND message_id IS NULL
          AND leased_until IS NULL
        RETURNING card_id
    )
    DELETE FROM cards USING withdrawn WHERE id = card_id
""")


class MessageKind(StrEnum):
    NEWS = "news"
    # Reports no change, so it can be asked for again.
    ANSWER = "answer"
    FLOOD_NOTICE = "flood notice"


@dataclass(frozen=True, slots=True)
class Cause:
    """Whose action caused a message. With no sender, flood limits do not apply."""

    sender_id: int | None = None
    kind: MessageKind = MessageKind.NEWS
    # Where it happened, so that an erasure finds the message even in a private chat.
    group_id: int = NO_GROUP


NEWS = Cause()


@dataclass(frozen=True, slots=True)
class ClaimedMessage:
    id: int
    revision: int
    chat_id: int
    group_id: int
    card_id: int | None
    message: OutboxMessage
    attachment: bytes | None
    sender_id: int | None
    attempts: int
    age: timedelta
    card_message_id: int | None
    # Its card is a part of a joined message.
    redraws_part: bool

    @property
    def redraws(self) -> int | None:
        return self.card_message_id or self.message.edits


@dataclass(frozen=True, slots=True)
class Sent:
    # Where a new message went. None after a redraw.
    message_id: int | None = None
    thread_id: int | None = None
    # What did not fit into it.
    rest: OutboxMessage | None = None
    # An existing message now shows this content.
    is_redrawn: bool = False


async def queue(
    connection: AsyncConnection,
    chat_id: int,
    message: OutboxMessage,
    attachment: bytes | None = None,
    card_of: tuple[int, Subject] | None = None,
    cause: Cause = NEWS,
) -> None:
    """`card_of` is a group's id and a subject, of which the message becomes a card."""
    values = _values(chat_id, message, attachment, cause)
    if card_of:
        group_id, subject = card_of
        values |= {"group_id": group_id, "subject": str(subject), "thread_id": message.thread_id}
    await defer(connection, _QUEUE_CARD if card_of else _QUEUE, values)


async def queue_redraw(
    connection: AsyncConnection, card: Card, message: OutboxMessage, cause: Cause
) -> None:
    values = _values(card.chat_id, message, None, cause)
    await defer(connection, _QUEUE_REDRAW, {**values, "card_id": card.id})


async def backlog(
    connection: AsyncConnection, chat_id: int, sender_id: int
) -> Counter[MessageKind]:
    rows = await connection.execute(_BACKLOG, {"chat_id": chat_id, "sender_id": sender_id})
    return Counter({MessageKind(kind): count for kind, count in rows})


async def claim(connection: AsyncConnection, count: int) -> list[ClaimedMessage]:
    """Lease the first message of up to `count` chats."""
    return _as_claimed(await connection.execute(_CLAIM, {"count": count}))


async def behind(connection: AsyncConnection, first: ClaimedMessage) -> list[ClaimedMessage]:
    """The chat's other messages, without their files. The first one's lease covers them."""
    values = {"chat_id": first.chat_id, "id": first.id}
    return _as_claimed(await connection.execute(_WAITING, values))


async def has_overtaken_a_send(connection: AsyncConnection, first: ClaimedMessage) -> bool:
    """A member's surplus may still be on its way when someone else's message becomes the first."""
    values = {"chat_id": first.chat_id, "id": first.id}
    return bool(await connection.scalar(_ANOTHER_IS_LEASED, values))


async def with_attachment(connection: AsyncConnection, waiting: ClaimedMessage) -> ClaimedMessage:
    if waiting.attachment or not waiting.message.file_name:
        return waiting
    return replace(waiting, attachment=await connection.scalar(_ATTACHMENT, {"id": waiting.id}))


async def finish(connection: AsyncConnection, claimed: ClaimedMessage, sent: Sent) -> None:
    """Needs a transaction if `sent.rest` is set, since that takes two statements."""
    row = {"id": claimed.id, "revision": claimed.revision}
    card = {"card_id": claimed.card_id, "message_id": sent.message_id, "thread_id": sent.thread_id}
    outcome = {"has_rest": sent.rest is not None, "is_redrawn": sent.is_redrawn}
    place = {"chat_id": claimed.chat_id, "redrawn_id": claimed.redraws}
    await connection.execute(_FINISH, {**row, **card, **outcome, **place})
    if sent.rest:
        await connection.execute(_KEEP_REST, {**row, "letter": sent.rest.to_json()})


async def postpone(
    connection: AsyncConnection, claimed: ClaimedMessage, wait: timedelta, *, failed: bool = False
) -> None:
    await connection.execute(_POSTPONE, {"id": claimed.id, "wait": wait, "failed": failed})


async def wake(connection: AsyncConnection, chat_id: int) -> None:
    """Retry the chat's failed messages at once, since it may be open again."""
    await connection.execute(_WAKE, {"chat_id": chat_id})


async def readdress(
    connection: AsyncConnection, old_id: int, new_id: int, refused: ClaimedMessage | None = None
) -> None:
    values = {"old_id": old_id, "new_id": new_id, "refused_id": refused and refused.id}
    await connection.execute(_READDRESS, values)


async def withdraw_unsent_cards(connection: AsyncConnection, group_id: int) -> None:
    await connection.execute(_WITHDRAW_UNSENT_CARDS, {"group_id": group_id})


def _as_claimed(rows: Result[Any]) -> list[ClaimedMessage]:
    return [
        ClaimedMessage(**{**row, "message": OutboxMessage.from_json(row["message"])})
        for row in rows.mappings()
    ]


def _values(
    chat_id: int, message: OutboxMessage, attachment: bytes | None, cause: Cause
) -> dict[str, Any]:
    return {
        "chat_id": chat_id,
        "letter": message.to_json(),
        "attachment": attachment,
        "has_file": message.file_kind == "document",
        "sender_id": cause.sender_id,
        "worth": cause.kind,
        "cause_group_id": cause.group_id,
    }
