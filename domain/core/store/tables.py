"""The declared columns of the domain's core tables. Their guards are in `migrations/initial`."""

from functools import partial
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Integer,
    Interval,
    LargeBinary,
    MetaData,
    Numeric,
    SmallInteger,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB

metadata = MetaData()
Moment = DateTime(timezone=True)

key: partial[Column[Any]] = partial(Column, primary_key=True)
required: partial[Column[Any]] = partial(Column, nullable=False)
optional: partial[Column[Any]] = partial(Column, nullable=True)

clock = Table("clock", metadata, key("only_row", Boolean), required("shift", Interval))

currencies = Table("currencies", metadata, key("code", Text), required("decimals", SmallInteger))

groups = Table(
    "groups",
    metadata,
    key("id", BigInteger),
    optional("currency", Text),
    optional("timezone", Text),
    required("language", Text),
    required("quiet_hours", Boolean),
    required("statements", Boolean),
    required("statement_due_at", Moment),
    optional("stated_entry_id", BigInteger),
)

members = Table(
    "members",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("name", Text),
    optional("username", Text),
    optional("user_id", BigInteger),
    required("standing", Text),
    required("weight", Numeric),
    optional("merged_into", BigInteger),
    required("has_spoken", Boolean),
    required("is_forgotten", Boolean),
    optional("wallet_id", BigInteger),
)


accounts = Table(
    "accounts",
    metadata,
    key("member_id", BigInteger),
    key("currency", Text),
    required("group_id", BigInteger),
    required("net_minor", BigInteger),
    required("rounded_down_nanos", BigInteger),
    required("overpay_minor", BigInteger),
    required("set_aside_minor", BigInteger),
)

entries = Table(
    "entries",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("kind", Text),
    optional("reverses_id", BigInteger),
    optional("actor_id", BigInteger),
    required("happened_on", Date),
    required("recorded_at", Moment),
    required("details", JSONB),
)

postings = Table(
    "postings",
    metadata,
    key("entry_id", BigInteger),
    key("line", Integer),
    required("member_id", BigInteger),
    required("currency", Text),
    required("role", Text),
    required("amount_minor", BigInteger),
    required("rounded_down_nanos", BigInteger),
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    key("group_id", BigInteger),
    key("actor_id", BigInteger),
    key("key", Text),
    optional("content_digest", LargeBinary),
    optional("outcome", JSONB),
)

expense_counters = Table(
    "expense_counters", metadata, key("group_id", BigInteger), required("last_number", Integer)
)
