"""What became of each message that was addressed to the bot, for when an edit of it arrives."""

from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import BigInteger, LargeBinary, Table, Text, bindparam, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.incoming import Incoming
from bot.delivery.outbound.cards import DRAFT
from domain.core.store.pipeline import defer
from domain.core.store.tables import key, metadata, optional, required
from domain.expenses.model.source_messages import storable

message_log = Table(
    "message_log",
    metadata,
    key("chat_id", BigInteger),
    key("message_id", BigInteger),
    required("key", Text),
    required("checksum", LargeBinary),
    required("route", Text),
    optional("effect", Text),
    optional("chosen_group", BigInteger),
    optional("replied_id", BigInteger),
)

_RECORD = text("""
    INSERT INTO message_log AS logged
        (chat_id, message_id, key, checksum, route, effect, replied_id)
    SELECT id, :message_id, :key, :checksum, :route, :effect, :replied_id
    FROM chats WHERE id = :chat_id
    ON CONFLICT (chat_id, message_id) DO UPDATE SET
        key = excluded.key,
        checksum = excluded.checksum,
        route = CASE WHEN logged.effect IS NULL THEN excluded.route ELSE logged.route END
    WHERE :is_edit OR logged.key = excluded.key
""")
_RECORD_EFFECT = text("""
    UPDATE message_log SET effect = :effect
    WHERE chat_id = :chat_id AND message_id = :message_id AND effect IS NULL
""")
_STOP_FOLLOWING = text("""
    UPDATE message_log SET effect = :effect FROM chats
    WHERE chats.id = chat_id AND :group_id IN (group_id, chosen_group)
      AND (effect = ANY(:routes) OR route = '/edit')
""")
_FRESH_QUESTION = text(f"""
    SELECT message_id, drafts.group_id, drafts.id FROM (
        SELECT message_id, subject FROM cards WHERE chat_id = :chat_id AND message_id IS NOT NULL
        ORDER BY message_id DESC LIMIT 1
    ) AS newest JOIN drafts ON drafts.id = CAST(split_part(subject, ':', 2) AS bigint)
    WHERE starts_with(subject, '{DRAFT}:') AND said IS NOT NULL
      AND asked_at > quits_now() - :within AND NOT EXISTS (
        SELECT FROM message_log WHERE chat_id = :chat_id AND message_id > newest.message_id
    )
""")

# The effect of a message whose text has been deleted, so that an edit has nothing to compare with.
TEXT_ERASED = "text erased"

_FIND = select(
    *message_log.c["key", "checksum", "route", "effect", "chosen_group", "replied_id"]
).filter_by(chat_id=bindparam("chat"), message_id=bindparam("message"))


@dataclass(frozen=True, slots=True)
class Logged:
    key: str
    checksum: bytes
    # Where its text was sent. It stays once there is an effect.
    route: str
    # The route that changed something. `/paid 30 dinner` is sent to /paid, and ends at /add.
    effect: str | None
    # For a message in private, the group that it went to.
    chosen_group: int | None
    # The bot's message that it replied to.
    replied_id: int | None

    def is_repeated_by(self, edit: Incoming) -> bool:
        """The same text under a new key. A retried update keeps its key, and so must run."""
        return self.checksum == _checksum(edit) and self.key != edit.key


async def find(connection: AsyncConnection, chat_id: int, message_id: int) -> Logged | None:
    row = (await connection.execute(_FIND, {"chat": chat_id, "message": message_id})).first()
    return Logged(*row) if row else None


async def fresh_question(
    connection: AsyncConnection, chat_id: int, within: timedelta
) -> tuple[int, int, int] | None:
    """The chat's newest card, if it is an open question and nothing was said since.

    Returns the ids of its message, its group and its draft.
    """
    values = {"chat_id": chat_id, "within": within}
    row = (await connection.execute(_FRESH_QUESTION, values)).first()
    return (row[0], row[1], row[2]) if row else None


async def record(
    connection: AsyncConnection, incoming: Incoming, route: str, effect: str | None = None
) -> bool:
    """`incoming` is not routed yet. False for a message that arrives after an edit of itself."""
    replied = incoming.replied
    values = {
        "chat_id": incoming.chat_id,
        "message_id": incoming.message_id,
        "key": incoming.key,
        "checksum": _checksum(incoming),
        "route": route,
        "effect": effect,
        "replied_id": replied.message_id if replied and not replied.author else None,
        "is_edit": incoming.is_edit,
    }
    return (await connection.execute(_RECORD, values)).rowcount == 1


async def record_effect(connection: AsyncConnection, incoming: Incoming) -> None:
    values = {
        "chat_id": incoming.chat_id,
        "message_id": incoming.message_id,
        "effect": incoming.route,
    }
    await defer(connection, _RECORD_EFFECT, values)


async def record_group(connection: AsyncConnection, incoming: Incoming, group_id: int) -> None:
    its_row = update(message_log).filter_by(
        chat_id=incoming.chat_id, message_id=incoming.message_id, chosen_group=None
    )
    await connection.execute(its_row.values(chosen_group=group_id))


async def stop_following_edits(connection: AsyncConnection, group_id: int) -> None:
    values = {"group_id": group_id, "effect": TEXT_ERASED, "routes": ["/add", "/owe", "/lent"]}
    await connection.execute(_STOP_FOLLOWING, values)


def _checksum(incoming: Incoming) -> bytes:
    """Four bytes tell two texts apart, and are too few to recover an account number from."""
    return sha256(f"{incoming.route}\n{storable(incoming.typed.text)}".encode()).digest()[:4]
