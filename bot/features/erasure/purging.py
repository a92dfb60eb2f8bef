"""Erasure across all the tables: a whole group, or what is kept of a user outside the books.

The rows are found by their columns and foreign keys, so that a new table is covered as it is.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Table, delete, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

import bot.chat
import bot.database
import bot.delivery
import bot.features
from bot.delivery.outbound.cards import DRAFT, Subject
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.tables import card_sections, chats, drafts, inbox, joined_parts, outbox
from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.erasure.model.redaction import BLANK, Redactor
from domain.erasure.store.erasure import declared_tables, erasing

_OWNER_COLUMNS = {"group_id": "ANY(:group_ids)", "chat_id": "ANY(:chat_ids)"}
# Those that neither a column nor a foreign key leads to.
_OTHER_ROWS = {
    "groups": "id = ANY(:group_ids)",
    "transitions": """(machine, subject_id) IN (
        SELECT 'settlements', id FROM settlements WHERE group_id = ANY(:group_ids)
        UNION ALL SELECT 'transfers', id FROM transfers WHERE group_id = ANY(:group_ids)
    )""",
}

# A private chat has the id of its user.
_USER_COLUMNS = ("user_id", "sender_id", "chat_id")

_PARENTS = text("""
    SELECT conrelid::regclass::text, child.attname, confrelid::regclass::text, parent.attname
    FROM pg_constraint
    JOIN pg_attribute AS child ON (child.attrelid, child.attnum) = (conrelid, conkey[1])
    JOIN pg_attribute AS parent ON (parent.attrelid, parent.attnum) = (confrelid, confkey[1])
    WHERE contype = 'f' AND cardinality(conkey) = 1 AND child.attnotnull ORDER BY conname
""")

# The hash stays, so that an update which Telegram delivers again is still known. A row that a
# worker holds is skipped, since that worker may be waiting for the caller's lock on the group.
_EMPTY_INBOX = text("""
    UPDATE inbox SET chat_id = 0, payload = NULL, state = 'done' WHERE id IN (
        SELECT id FROM inbox
        WHERE (chat_id = ANY(:chat_ids) AND (:with_pending OR state <> 'pending')) OR id = ANY(:ids)
        FOR NO KEY UPDATE SKIP LOCKED
    )
""")

_MARKUP = re.compile(r"(<[^>]*>|&#?\w+;)")


def all_tables() -> Mapping[str, Table]:
    return declared_tables(bot.chat, bot.database, bot.delivery, bot.features)


@use_case(rights.ERASE, exclusive=True)
async def erase_group(tx: GroupTransaction, actor: Actor) -> None:
    """This use case is outside the domain, since it empties the chat's tables too."""
    connection, group_id = tx.connection, tx.group_id
    its_chats = (await connection.execute(select(chats).where(chats.c.group_id == group_id))).all()
    ids = {
        "group_ids": [group_id, *(c.adopted_group_id for c in its_chats if c.adopted_group_id)],
        "chat_ids": [chat.id for chat in its_chats],
    }
    await _empty_inbox(connection, ids["chat_ids"], with_pending=True)
    # In one statement, foreign keys are checked only once all the rows are gone.
    deletions = ", ".join(
        f"{table}_gone AS (DELETE FROM {table} WHERE {condition})"
        for table, condition in (await rows_of_groups(connection)).items()
    )
    async with erasing(connection):
        await connection.execute(text(f"WITH {deletions} SELECT"), ids)


async def rows_of_groups(connection: AsyncConnection) -> dict[str, str]:
    """For each table but the inbox, the condition for the rows of `:group_ids` or `:chat_ids`."""
    tables = {name: table.c for name, table in all_tables().items() if name != inbox.name}
    conditions = dict(_OTHER_ROWS)
    for name, columns in tables.items():
        if owners := [f"{c} = {ids}" for c, ids in _OWNER_COLUMNS.items() if c in columns]:
            conditions[name] = " OR ".join(owners)
    for child, column, parent, key in await connection.execute(_PARENTS):
        if child in tables and child not in conditions and parent in conditions:
            conditions[child] = (
                f"{column} IN (SELECT {key} FROM {parent} WHERE {conditions[parent]})"
            )
    return conditions


async def erase_user(connection: AsyncConnection, user_id: int, staying_in: Sequence[int]) -> None:
    """Their pay details and private chat, and their id wherever it is not a member's.

    The groups that they are `staying_in` keep their own rows, and the chat to remind them in.
    """
    await _empty_inbox(connection, [user_id], with_pending=False)
    theirs = update(outbox).where(outbox.c.sender_id == user_id)
    await connection.execute(theirs.values(sender_id=None))
    # The outbox is first, since its rows refer to cards.
    for table in sorted(all_tables().values(), key=lambda table: table is not outbox):
        elsewhere = [table.c.group_id.not_in(staying_in)] if "group_id" in table.c else []
        is_still_needed = staying_in and not elsewhere
        for name in ("user_id", "sender_id") if is_still_needed else _USER_COLUMNS:
            if name in table.c and table.name not in ("members", inbox.name):
                await connection.execute(delete(table).where(table.c[name] == user_id, *elsewhere))
    added = update(chats).where(chats.c.added_by == user_id, chats.c.group_id.not_in(staying_in))
    await connection.execute(added.values(added_by=None))
    if not staying_in:
        await connection.execute(delete(chats).where(chats.c.id == user_id))


async def erase_mentions(
    connection: AsyncConnection, group_id: int, user_id: int, redactor: Redactor
) -> list[Subject]:
    """Take a person out of all that waits in a group's queues. Returns the questions dropped."""

    def is_about_them(*stored: str | None) -> bool:
        """Written out again, since the JSON may have letters as escapes."""
        texts = (json.dumps(json.loads(each), ensure_ascii=False) for each in stored if each)
        return any(redactor.may_be_in(each.replace("\\n", " "), user_id) for each in texts)

    its_chats = select(chats.c.id).where(chats.c.group_id == group_id)
    parked = select(inbox.c.id, inbox.c.payload).where(
        inbox.c.state == "parked", inbox.c.chat_id.in_(its_chats)
    )
    ids = [row.id for row in await connection.execute(parked) if is_about_them(row.payload)]
    await _empty_inbox(connection, [], with_pending=False, ids=ids)

    queued = (outbox.c.group_id == group_id) | outbox.c.chat_id.in_(its_chats)
    # A file cannot be edited, and an export can be asked for again.
    await connection.execute(delete(outbox).where(queued, outbox.c.attachment.is_not(None)))
    shown = ((table, table.c.group_id == group_id) for table in (joined_parts, card_sections))
    for table, its_rows in ((outbox, queued), *shown):
        for row in await connection.execute(select(table.c.id, table.c.letter).where(its_rows)):
            message = _blanked(row.letter, user_id, redactor)
            await connection.execute(update(table).filter_by(id=row.id).values(letter=message))

    asked = select(drafts).where(drafts.c.group_id == group_id, drafts.c.said.is_not(None))
    dropped = [
        row.id
        for row in await connection.execute(asked)
        if is_about_them(row.said, row.letter, json.dumps([row.question, row.choices]))
    ]
    await connection.execute(delete(drafts).where(drafts.c.id.in_(dropped)))
    return [Subject(DRAFT, draft_id) for draft_id in dropped]


async def _empty_inbox(
    connection: AsyncConnection,
    chat_ids: Collection[int],
    *,
    with_pending: bool,
    ids: Collection[int] = (),
) -> None:
    values = {"chat_ids": list(chat_ids), "with_pending": with_pending, "ids": list(ids)}
    await connection.execute(_EMPTY_INBOX, values)


def _blanked(stored: str, user_id: int, redactor: Redactor) -> str:
    message = OutboxMessage.from_json(stored)
    unlinked = re.sub(rf'<a href="tg://user\?id={user_id}">.*?</a>', BLANK, message.text)
    pieces = _MARKUP.split(unlinked)
    pieces[::2] = map(redactor.redact, pieces[::2])
    other = message.otherwise
    return replace(
        message,
        text="".join(pieces),
        markup=redactor.redact_under({"text"}, message.markup),
        asker=message.asker and redactor.redact(message.asker),
        label=message.label and redactor.redact(message.label),
        brief=message.brief and _blanked(message.brief, user_id, redactor),
        otherwise=other and (other[0], _blanked(other[1], user_id, redactor)),
    ).to_json()
