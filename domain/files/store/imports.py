"""Imports, and the fingerprints of the rows that they brought."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import (
    BigInteger,
    Executable,
    Integer,
    Table,
    Text,
    bindparam,
    delete,
    insert,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import JSONB

from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, optional, required
from domain.files.model.imports import Import, ImportStage

imports = Table(
    "imports",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("stage", Text),
    required("facts", JSONB),
)

imported_rows = Table(
    "imported_rows",
    metadata,
    key("group_id", BigInteger),
    key("fingerprint", Text),
    required("import_id", BigInteger),
    optional("number", Integer),
    optional("entry_id", BigInteger),
)


class WrittenRow(NamedTuple):
    """What a row became: an expense, or else an entry."""

    number: int | None = None
    entry_id: int | None = None


_IMPORT = TypeAdapter(Import)

# LATERAL forces an index lookup for each, since the statistics are stale right after an import.
_KNOWN = text("""
    SELECT known.* FROM unnest(CAST(:fingerprints AS text[])) AS wanted, LATERAL (
        SELECT fingerprint, import_id FROM imported_rows
        WHERE group_id = :group_id AND fingerprint = wanted LIMIT 1
    ) AS known
""")

_REMEMBER = text("""
    INSERT INTO imported_rows SELECT :group_id, fingerprint, :import_id, number, entry_id
    FROM unnest(
        CAST(:fingerprints AS text[]), CAST(:numbers AS integer[]), CAST(:entry_ids AS bigint[])
    ) AS written (fingerprint, number, entry_id)
    ON CONFLICT DO NOTHING
""")

# Its entries, those of every later version of its expenses, and the reversals of either.
_MOVED = text("""
    WITH own AS (
        SELECT id FROM entries WHERE group_id = :group_id AND id BETWEEN :first_id AND :last_id
        UNION SELECT entry_id FROM expenses WHERE group_id = :group_id AND origin = :origin
        UNION SELECT CAST(expense ->> 'entry_id' AS bigint)
        FROM expense_revisions JOIN expenses USING (group_id, number)
        WHERE group_id = :group_id AND origin = :origin
    )
    SELECT member_id, currency, sum(amount_minor) FROM entries JOIN postings ON entry_id = id
    WHERE group_id = :group_id AND id > :after_id AND id < :before_id
        AND coalesce(reverses_id, id) IN (SELECT id FROM own)
    GROUP BY member_id, currency
""")

_IN_GROUP = select(imports).filter_by(group_id=bindparam("group")).order_by(imports.c.id)
_BY_ID = _IN_GROUP.filter_by(id=bindparam("wanted"))
_AT_STAGE = _IN_GROUP.filter_by(stage=bindparam("wanted"))


async def save(scope: Scope, saved: Import) -> Import:
    """A new import comes back with its id."""
    facts = _IMPORT.dump_python(saved, mode="json", exclude={"id", "stage"})
    values = {"stage": saved.stage, "facts": facts}
    if saved.id:
        await scope.run(update(imports).where(imports.c.id == saved.id), **values)
        return saved
    new = insert(imports).returning(imports.c.id)
    return replace(saved, id=(await scope.run(new, group_id=scope.group_id, **values)).scalar_one())


async def load(scope: Scope, import_id: int) -> Import | None:
    return next(iter(await _loaded(scope, _BY_ID, import_id)), None)


async def at_stage(scope: Scope, stage: ImportStage) -> list[Import]:
    """Oldest first."""
    return await _loaded(scope, _AT_STAGE, stage)


async def known_among(scope: Scope, fingerprints: Collection[str]) -> dict[str, int]:
    """The id of the import that brought each known fingerprint."""
    rows = await scope.run(_KNOWN, fingerprints=list(fingerprints))
    return {row.fingerprint: row.import_id for row in rows}


async def remember(scope: Scope, import_id: int, rows: Mapping[str, WrittenRow]) -> None:
    await scope.run(
        _REMEMBER,
        import_id=import_id,
        fingerprints=list(rows),
        numbers=[row.number for row in rows.values()],
        entry_ids=[row.entry_id for row in rows.values()],
    )


async def written(scope: Scope) -> dict[str, WrittenRow]:
    """By fingerprint, the rows of all the imports that stand."""
    rows = await scope.run(select(imported_rows).where(imported_rows.c.group_id == scope.group_id))
    return {row.fingerprint: WrittenRow(row.number, row.entry_id) for row in rows}


async def take_over(scope: Scope, moved: Import) -> None:
    """From another group. It keeps its id, and so its buttons."""
    await scope.run(update(imports).where(imports.c.id == moved.id), group_id=scope.group_id)
    await save(scope, moved)


async def forget(scope: Scope, import_id: int) -> None:
    await scope.run(
        delete(imported_rows).where(
            imported_rows.c.group_id == scope.group_id, imported_rows.c.import_id == import_id
        )
    )


async def moved_between(
    scope: Scope, done: Import, after_id: int, before_id: int
) -> list[tuple[int, str, int]]:
    """What its rows added to each member's net in each currency, between these two entries."""
    first_id, last_id = done.entry_ids
    span = {"first_id": first_id, "last_id": last_id, "after_id": after_id, "before_id": before_id}
    rows = await scope.run(_MOVED, origin=done.origin, **span)
    return [(member_id, code, int(minor)) for member_id, code, minor in rows]


async def _loaded(scope: Scope, query: Executable, wanted: int | ImportStage) -> list[Import]:
    rows = await scope.run(query, group=scope.group_id, wanted=wanted)
    return [
        _IMPORT.validate_python({**row.facts, "id": row.id, "stage": row.stage}) for row in rows
    ]
