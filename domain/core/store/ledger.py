"""Appending entries and reading them back."""

import json
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Executable, bindparam, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.ledger import Entry, Kind, Posting, PostingRole
from domain.core.model.money import ISO_CURRENCIES, Currencies, Currency
from domain.core.store.scope import Scope
from domain.core.store.tables import currencies, entries, postings

_APPEND = text("""
    WITH given AS (
        SELECT nextval('entries_id_seq') AS id, *
        FROM json_to_recordset(CAST(:entries AS json)) AS given (
            kind text, reverses_id bigint, happened_on date, details jsonb, postings json
        )
    ), new_entries AS (
        INSERT INTO entries
            (id, group_id, kind, reverses_id, actor_id, happened_on, recorded_at, details)
        SELECT id, :group_id, kind, reverses_id, :actor_id, happened_on, :now, details FROM given
    ), new_postings AS (
        INSERT INTO postings
            (entry_id, line, member_id, currency, role, amount_minor, rounded_down_nanos)
        SELECT id, posting.* FROM given, json_to_recordset(postings) AS posting (
            line integer, member_id bigint, currency text, role text, minor bigint, nanos bigint
        )
    )
    SELECT id FROM given ORDER BY id
""")

_LAST_IDS = text("""
    SELECT (SELECT id FROM entries WHERE group_id = :group_id ORDER BY id DESC LIMIT 1),
           (SELECT id FROM entries WHERE group_id = :group_id
                   AND (kind <> 'payment' OR reverses_id IS NOT NULL) ORDER BY id DESC LIMIT 1)
""")

_POSTING = postings.c["member_id", "amount_minor", "currency", "role", "rounded_down_nanos"]
_ITS_POSTINGS = (
    select(func.json_agg(func.json_build_array(*_POSTING)).aggregate_order_by(postings.c.line))
    .where(postings.c.entry_id == entries.c.id)
    .scalar_subquery()
)
_IN_GROUP = (
    select(entries, _ITS_POSTINGS.label("postings"))
    .where(entries.c.group_id == bindparam("group"))
    .order_by(entries.c.id)
)
_BY_IDS = _IN_GROUP.where(entries.c.id == func.any(bindparam("ids")))
_CURRENCIES = select(currencies)
_ADD_CURRENCIES = text("""
    INSERT INTO currencies (code, decimals)
    SELECT * FROM unnest(CAST(:codes AS text[]), CAST(:decimals AS smallint[]))
    ON CONFLICT DO NOTHING
""")


async def append(
    scope: Scope, new_entries: Sequence[Entry], actor_id: int | None, now: datetime
) -> list[int]:
    """The ids of the entries, in their order. The caller holds their accounts."""
    rows = [
        {
            "kind": entry.kind,
            "reverses_id": entry.reverses_id,
            "happened_on": entry.happened_on.isoformat(),
            "details": entry.details,
            "postings": [
                {
                    "line": line,
                    "member_id": posting.member_id,
                    "currency": posting.amount.currency.code,
                    "role": posting.role,
                    "minor": posting.amount.minor,
                    "nanos": posting.rounded_down_nanos,
                }
                for line, posting in enumerate(entry.postings)
            ],
        }
        for entry in new_entries
    ]
    appended = await scope.run(_APPEND, entries=json.dumps(rows), actor_id=actor_id, now=now)
    return list(appended.scalars())


async def load(scope: Scope, entry_ids: Collection[int]) -> dict[int, Entry]:
    return await _loaded(scope, _BY_IDS, ids=list(entry_ids))


async def load_where(scope: Scope, *conditions: ColumnElement[bool]) -> dict[int, Entry]:
    return await _loaded(scope, _IN_GROUP.where(*conditions))


async def _loaded(scope: Scope, query: Executable, **values: object) -> dict[int, Entry]:
    rows = await scope.run(query, group=scope.group_id, **values)
    return {
        row.id: Entry(
            Kind(row.kind),
            row.happened_on,
            tuple(
                Posting(member_id, scope.money(minor, code), PostingRole(role), nanos)
                for member_id, minor, code, role, nanos in row.postings
            ),
            row.reverses_id,
            row.details,
        )
        for row in rows
    }


async def besides_expenses(scope: Scope) -> dict[int, Entry]:
    return await load_where(scope, entries.c.kind != Kind.EXPENSE)


async def last_ids(scope: Scope) -> tuple[int, int]:
    """The id of the group's last entry, and of its last that is not a confirmed payment."""
    last, last_besides_payments = (await scope.run(_LAST_IDS)).one()
    return last or 0, last_besides_payments or 0


async def load_currencies(connection: AsyncConnection) -> Currencies:
    """Store the codes that are new, and return all that are stored."""
    stored = {row.code: Currency(*row) for row in await connection.execute(_CURRENCIES)}
    new = [ISO_CURRENCIES[code] for code in sorted(ISO_CURRENCIES.keys() - stored.keys())]
    if not new:
        return stored
    columns = {"codes": [each.code for each in new], "decimals": [each.decimals for each in new]}
    await connection.execute(_ADD_CURRENCIES, columns)
    return await load_currencies(connection)
