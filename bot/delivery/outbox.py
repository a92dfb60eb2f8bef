"""The transactional outbox: letters in order within a chat, and one waiting redraw a card."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.cards import Card, Subject
from bot.delivery.leases import IS_READY, LEASE_END
from bot.delivery.letters import Letter

_QUEUE = text("""
    INSERT INTO outbox (chat_id, letter, attachment) VALUES (:chat_id, :letter, :attachment)
""")

_QUEUE_CARD = text("""
    WITH card AS (
        INSERT INTO cards (group_id, subject, chat_id, thread_id)
        VALUES (:group_id, :subject, :chat_id, :thread_id) RETURNING id
    )
    INSERT INTO outbox (chat_id, card_id, letter) SELECT :chat_id, id, :letter FROM card
""")

_QUEUE_REDRAW = text("""
    INSERT INTO outbox (chat_id, card_id, letter) VALUES (:chat_id, :card_id, :letter)
    ON CONFLICT (card_id) WHERE card_id IS NOT NULL
    DO UPDATE SET letter = excluded.letter, revision = outbox.revision + 1
""")

_CLAIM = text(f"""
    UPDATE outbox SET leased_until = {LEASE_END}
    WHERE id = ANY(ARRAY(
        SELECT id FROM outbox AS waiting
        WHERE {IS_READY} AND id = (SELECT min(id) FROM outbox WHERE chat_id = waiting.chat_id)
        ORDER BY id LIMIT :count FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id, revision, chat_id, card_id, letter, attachment, attempts,
        quits_now() - queued_at AS age,
        (SELECT message_id FROM cards WHERE id = card_id) AS card_message_id
""")

# A card that changed while it was on its way stays queued, to be drawn again.
_FINISH = text("""
    WITH placed AS (
        UPDATE cards SET chat_id = :chat_id, message_id = :message_id
        WHERE id = :card_id AND CAST(:message_id AS bigint) IS NOT NULL
    ), gone AS (
        DELETE FROM outbox WHERE id = :id AND revision = :revision RETURNING id
    )
    UPDATE outbox SET leased_until = NULL, attempts = 0
    WHERE id = :id AND NOT EXISTS (SELECT FROM gone)
""")

_POSTPONE = text("""
    UPDATE outbox SET leased_until = NULL, not_before = quits_now() + :wait,
        attempts = attempts + :failures
    WHERE id = :id
""")


@dataclass(frozen=True, slots=True)
class Waiting:
    id: int
    revision: int
    chat_id: int
    card_id: int | None
    letter: Letter
    attachment: bytes | None
    attempts: int
    age: timedelta
    card_message_id: int | None

    @property
    def redraws(self) -> int | None:
        return self.card_message_id or self.letter.edits


async def queue(
    connection: AsyncConnection, chat_id: int, letter: Letter, attachment: bytes | None = None
) -> None:
    values = {"chat_id": chat_id, "letter": letter.to_json(), "attachment": attachment}
    await connection.execute(_QUEUE, values)


async def queue_card(
    connection: AsyncConnection, chat_id: int, letter: Letter, group_id: int, subject: Subject
) -> None:
    card = {"group_id": group_id, "subject": str(subject), "thread_id": letter.thread_id}
    await connection.execute(_QUEUE_CARD, {**card, "chat_id": chat_id, "letter": letter.to_json()})


async def queue_redraw(connection: AsyncConnection, card: Card, letter: Letter) -> None:
    values = {"chat_id": card.chat_id, "card_id": card.id, "letter": letter.to_json()}
    await connection.execute(_QUEUE_REDRAW, values)


async def claim(connection: AsyncConnection, count: int) -> list[Waiting]:
    """Lease the first letter of up to `count` chats."""
    rows = (await connection.execute(_CLAIM, {"count": count})).mappings()
    return [Waiting(**{**row, "letter": Letter.from_json(row["letter"])}) for row in rows]


async def finish(connection: AsyncConnection, sent: Waiting, message_id: int | None = None) -> None:
    """`message_id` is that of a new message, where a card now is."""
    values = {"id": sent.id, "revision": sent.revision, "card_id": sent.card_id}
    await connection.execute(_FINISH, {**values, "chat_id": sent.chat_id, "message_id": message_id})


async def postpone(
    connection: AsyncConnection, waiting: Waiting, wait: timedelta, *, failed: bool = False
) -> None:
    await connection.execute(_POSTPONE, {"id": waiting.id, "wait": wait, "failures": int(failed)})
