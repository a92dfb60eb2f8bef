"""The declared columns of the tables that carry updates in and messages out."""

from sqlalchemy import BigInteger, Boolean, Date, Integer, LargeBinary, Table, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from domain.core.store.tables import Moment, key, metadata, optional, required

chats = Table(
    "chats",
    metadata,
    key("id", BigInteger),
    optional("group_id", BigInteger),
    required("title", Text),
    optional("upgraded_to", BigInteger),
    optional("added_by", BigInteger),
    optional("language", Text),
    required("reachable", Boolean),
    optional("thread_id", BigInteger),
    optional("headcount", Integer),
    optional("headcount_at", Moment),
    required("active_on", Date),
    required("is_basic_group", Boolean),
    required("bot_is_admin", Boolean),
    optional("upgraded_from", BigInteger),
    optional("adopted_group_id", BigInteger),
    required("logged_since", Moment),
)

inbox = Table(
    "inbox",
    metadata,
    key("id", BigInteger),
    required("fingerprint", LargeBinary),
    required("chat_id", BigInteger),
    optional("payload", Text),
    required("state", Text),
    required("attempts", Integer),
    required("received_at", Moment),
    required("not_before", Moment),
    optional("leased_until", Moment),
    required("is_suspect", Boolean),
    required("unfinished_starts", Integer),
    required("sender_was_told", Boolean),
)

cards = Table(
    "cards",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("subject", Text),
    required("chat_id", BigInteger),
    optional("thread_id", BigInteger),
    optional("message_id", BigInteger),
    optional("redrawn_at", Moment),
)

card_sections = Table(
    "card_sections",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("card_id", BigInteger),
    optional("subject", Text),
    # An OutboxMessage, as JSON.
    required("letter", Text),
)

joined_parts = Table(
    "joined_parts",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("chat_id", BigInteger),
    required("message_id", BigInteger),
    optional("card_id", BigInteger),
    # An OutboxMessage, as JSON.
    required("letter", Text),
)

outbox = Table(
    "outbox",
    metadata,
    key("id", BigInteger),
    required("chat_id", BigInteger),
    optional("card_id", BigInteger),
    # An OutboxMessage, as JSON.
    required("letter", Text),
    optional("attachment", LargeBinary),
    optional("sender_id", BigInteger),
    required("worth", Text),
    required("is_surplus", Boolean),
    required("revision", Integer),
    required("attempts", Integer),
    required("queued_at", Moment),
    required("not_before", Moment),
    optional("leased_until", Moment),
    required("group_id", BigInteger),
)

recent_sends = Table(
    "recent_sends",
    metadata,
    key("chat_id", BigInteger),
    required("sent_at", ARRAY(Moment)),
)

drafts = Table(
    "drafts",
    metadata,
    key("id", BigInteger),
    required("origin", Text),
    required("chat_id", BigInteger),
    optional("group_id", BigInteger),
    required("version", Integer),
    optional("said", Text),
    required("question", Text),
    required("choices", JSONB),
    optional("letter", Text),
    optional("prompt_for", Text),
    required("asked_at", Moment),
)

heartbeat = Table("heartbeat", metadata, key("only_row", Boolean), optional("beat_at", Moment))
