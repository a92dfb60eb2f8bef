"""Finding what a group's books hold of one person, and removing it."""

import asyncio
import json
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.store.scope import Scope
from domain.erasure.model.redaction import BLANK, Redactor
from domain.erasure.store.erasure import declared_tables, erasing

# People's own words are in the columns with these names, and under these keys in JSON.
FREE_TEXT = {"title", "category", "folded_text", "note", "name", "username"}
# Telegram gives a chat its title. Members and teams are renamed whole.
_NOT_REDACTED = {"chats", "members", "teams"}
# In the tables that can be large, only these rows can hold a name.
_CANDIDATES = {
    "expenses": "folded_text LIKE ANY(:patterns)",
    "expense_revisions": "expense ->> 'folded_text' LIKE ANY(:patterns)",
    "entries": "kind <> 'expense' AND details ? 'title'",
    "idempotency_keys": "outcome ? 'refusal'",
}

_GROUPS_OF_USER = text("""
    SELECT group_id FROM members WHERE user_id = :user_id
    UNION SELECT group_id FROM awaited_users WHERE user_id = :user_id ORDER BY group_id
""")

_UNDOABLE_UNTIL = text("""
    SELECT max(until) FROM (
        SELECT settles_at FROM transfers
        WHERE group_id = :group_id AND state = 'posted'
          AND (payer_id = ANY(:ids) OR recipient_id = ANY(:ids))
        UNION ALL
        SELECT recorded_at + :window FROM entries JOIN postings ON entry_id = id
        WHERE group_id = :group_id AND kind <> 'expense' AND kind = 'write_off'
          AND member_id = ANY(:ids)
    ) AS undoable (until) WHERE until > :now
""")

_HAS_OPEN_OBJECTION = text("""
    SELECT EXISTS (
        SELECT FROM objections JOIN expenses USING (group_id, number, version)
        WHERE group_id = :group_id AND member_id = ANY(:ids) AND NOT answered
    )
""")

_NAMES_IN_FILES = text("""
    SELECT person ->> 'name' FROM imports, jsonb_array_elements(facts -> 'matches') AS person
    WHERE group_id = :group_id AND CAST(person ->> 'member_id' AS bigint) = ANY(:ids)
""")

# A file's headings and answers may name them, so both go. That cancels a preview of the file.
_BLANK_IN_FILES = text("""
    UPDATE imports SET
        stage = CASE stage WHEN 'previewed' THEN 'cancelled' ELSE stage END,
        facts = (facts #- '{survey,assumed}')
        || jsonb_build_object('file_id', NULL, 'answers', '{}'::jsonb, 'matches', (
            SELECT jsonb_agg(
                CASE WHEN CAST(person ->> 'member_id' AS bigint) = ANY(:ids)
                THEN person || jsonb_build_object('name', CAST(:blank AS text)) ELSE person END
                ORDER BY place
            ) FROM jsonb_array_elements(facts -> 'matches') WITH ORDINALITY AS it (person, place)
        ))
    WHERE group_id = :group_id AND EXISTS (
        SELECT FROM jsonb_array_elements(facts -> 'matches') AS person
        WHERE CAST(person ->> 'member_id' AS bigint) = ANY(:ids)
    )
""")

# Typed commands and searches may name them by a nickname or an earlier username, so all go.
_DELETE = text("""
    WITH typed AS (DELETE FROM statements WHERE group_id = :group_id),
    sought AS (DELETE FROM searches WHERE group_id = :group_id),
    keys AS (DELETE FROM idempotency_keys WHERE group_id = :group_id AND actor_id = ANY(:ids)),
    chosen AS (DELETE FROM preferences WHERE member_id = ANY(:ids)),
    awaited AS (DELETE FROM awaited_users WHERE group_id = :group_id AND member_id = ANY(:ids)),
    nudged AS (DELETE FROM nudges WHERE member_id = ANY(:ids) OR about_id = ANY(:ids))
    DELETE FROM merge_proposals
    WHERE group_id = :group_id AND (guest_id = ANY(:ids) OR member_id = ANY(:ids))
""")


async def groups_of(connection: AsyncConnection, user_id: int) -> list[int]:
    """Those that know the user, or await them after an import. Ascending, as locks are taken."""
    return list(await connection.scalars(_GROUPS_OF_USER, {"user_id": user_id}))


async def undoable_until(
    scope: Scope, member_ids: Collection[int], now: datetime, window: timedelta
) -> datetime | None:
    found = await scope.run(_UNDOABLE_UNTIL, ids=list(member_ids), now=now, window=window)
    return found.scalar()


async def has_open_objection(scope: Scope, member_ids: Collection[int]) -> bool:
    return bool((await scope.run(_HAS_OPEN_OBJECTION, ids=list(member_ids))).scalar_one())


async def names_in_files(scope: Scope, member_ids: Collection[int]) -> list[str]:
    return list((await scope.run(_NAMES_IN_FILES, ids=list(member_ids))).scalars())


async def remove_traces(scope: Scope, member_ids: Collection[int], redactor: Redactor) -> None:
    """Everything but the member rows themselves. The caller holds the group's exclusive lock."""
    await scope.run(_DELETE, ids=list(member_ids))
    await scope.run(_BLANK_IN_FILES, ids=list(member_ids), blank=BLANK)
    async with erasing(scope.connection):
        for name, table in declared_tables().items():
            columns = [c.name for c in table.c if c.name in FREE_TEXT or isinstance(c.type, JSONB)]
            if columns and "group_id" in table.c and name not in _NOT_REDACTED:
                await _redact(scope, name, columns, redactor)


async def _redact(scope: Scope, table: str, columns: list[str], redactor: Redactor) -> None:
    listed, condition = ", ".join(columns), _CANDIDATES.get(table, "true")
    rows = f"SELECT ctid::text, {listed} FROM {table} WHERE group_id = :group_id AND {condition}"
    candidates = await scope.run(text(rows), patterns=[f"%{w}%" for w in redactor.first_words])
    # In a large group there may be many, and other groups must not wait for them.
    changes = await asyncio.to_thread(_changed, candidates.all(), columns, redactor)
    change = text(f"""
        UPDATE {table} SET ({listed}) = (
            SELECT {listed} FROM jsonb_populate_record(NULL::{table}, CAST(:row AS jsonb))
        ) WHERE ctid = CAST(:place AS tid)
    """)
    if changes:
        await scope.connection.execute(change, changes)


def _changed(
    candidates: Sequence[Sequence[Any]], columns: list[str], redactor: Redactor
) -> list[dict[str, str]]:
    changes = []
    for place, *values in candidates:
        row = dict(zip(columns, values, strict=True))
        if (blanked := redactor.redact_under(FREE_TEXT, _without_answers(row))) != row:
            changes.append({"place": place, "row": json.dumps(blanked)})
    return changes


def _without_answers(row: dict[str, Any]) -> dict[str, Any]:
    """Stored answers quote what was typed, in their keys too. A question can be asked again."""
    return {
        column: value | {"answers": {}} if column == "content" and "answers" in value else value
        for column, value in row.items()
    }
