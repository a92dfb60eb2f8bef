"""What each chat message last said."""

from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Table, Text, or_, select, text
from sqlalchemy.dialects.postgresql import JSONB

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, optional, required
from domain.expenses.model.source_messages import SourceMessage

statements = Table(
    "statements",
    metadata,
    key("group_id", BigInteger),
    key("origin", Text),
    optional("reply_origin", Text),
    required("content", JSONB),
)

_SOURCE = TypeAdapter(SourceMessage)

# Also part of the statement that adds expenses. A null `:stated` writes nothing.
SAVE = """
    INSERT INTO statements
    SELECT :group_id, content ->> 'origin', content ->> 'reply_origin', content
    FROM CAST(:stated AS jsonb) AS content WHERE content IS NOT NULL
    ON CONFLICT (group_id, origin) DO UPDATE SET content = excluded.content
"""


def values_of(source: SourceMessage | None) -> dict[str, Any]:
    return {"stated": source and _SOURCE.dump_json(source).decode()}


async def save(scope: Scope, source: SourceMessage) -> None:
    await scope.run(text(SAVE), **values_of(source))


async def of_message(scope: Scope, origin: str) -> SourceMessage | None:
    ours = select(statements.c.content).filter_by(group_id=scope.group_id)
    has_origin = or_(statements.c.origin == origin, statements.c.reply_origin == origin)
    content = (await scope.run(ours.where(has_origin))).scalar()
    return _SOURCE.validate_python(content) if content else None
