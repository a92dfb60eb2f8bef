"""Drafts: what was said, kept until a question about it is answered. Each is used once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Executable, Row, bindparam, delete, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.incoming import Incoming
from bot.delivery.outbound.cards import DRAFT, Subject
from bot.delivery.outbound.screen import Choice
from bot.delivery.tables import drafts
from domain.core.model.text import folded
from domain.core.store.clock import NOW

KEEP = timedelta(days=30)

_INCOMING = TypeAdapter(Incoming)

_WAITING = (
    select(drafts)
    .where(drafts.c.group_id == bindparam("group"), drafts.c.said.is_not(None))
    .order_by(drafts.c.id)
    .with_for_update(key_share=True)
)
_BY_ID = _WAITING.where(drafts.c.id == bindparam("wanted"))
_OF_ORIGIN = _WAITING.where(drafts.c.origin == bindparam("wanted"))
_ASKING = _WAITING.where(drafts.c.question == bindparam("wanted"))
_IN_CHAT = _WAITING.where(drafts.c.chat_id == bindparam("wanted"))
_MARK_USED = (
    update(drafts)
    .filter_by(id=bindparam("draft"), version=bindparam("seen"))
    .values(said=None, question="", choices=[], letter=None)
)
_FORGET_OLD = delete(drafts).where(drafts.c.asked_at < NOW - KEEP)


@dataclass(frozen=True, slots=True)
class Draft:
    id: int
    version: int
    incoming: Incoming
    question: str
    choices: list[Choice]

    @property
    def subject(self) -> Subject:
        return Subject(DRAFT, self.id)

    def choice_named(self, typed: str) -> Choice | None:
        """The one choice whose label is these words or, failing that, has them all."""
        words = _words(typed)
        found = [each for each in self.choices if words == _words(each.label)]
        found = found or [each for each in self.choices if words <= _words(each.label)]
        return found[0] if words and len(found) == 1 else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", folded(text)))


async def keep(
    connection: AsyncConnection,
    group_id: int,
    incoming: Incoming,
    question: str,
    choices: Sequence[Choice] = (),
    prompt_for: str | None = None,
) -> Draft | None:
    """None if this is a second delivery of a message that has had its question."""
    content = {
        "said": _INCOMING.dump_json(incoming).decode(),
        "question": question,
        "choices": [(choice.label, choice.answer) for choice in choices],
        "prompt_for": prompt_for,
    }
    new = insert(drafts).values(
        origin=incoming.origin, chat_id=incoming.chat_id, group_id=group_id, **content
    )
    if incoming.answers or incoming.is_edit:
        again = {**content, "version": drafts.c.version + 1, "asked_at": NOW}
        new = new.on_conflict_do_update(index_elements=["origin"], set_=again)
    else:
        new = new.on_conflict_do_nothing()
    row = (await connection.execute(new.returning(drafts.c.id, drafts.c.version))).first()
    return Draft(row.id, row.version, incoming, question, list(choices)) if row else None


async def waiting(connection: AsyncConnection, group_id: int) -> list[Draft]:
    """The group's unused drafts, oldest first, locked."""
    return await _loaded(connection, _WAITING, group_id)


async def _loaded(
    connection: AsyncConnection, query: Executable, group_id: int, **values: object
) -> list[Draft]:
    rows = await connection.execute(query, {"group": group_id, **values})
    return [_from_row(row) for row in rows]


async def peek(connection: AsyncConnection, draft_id: int) -> Draft | None:
    """An unused draft, without its lock, for before its group's is taken."""
    its_row = select(drafts).where(drafts.c.id == draft_id, drafts.c.said.is_not(None))
    row = (await connection.execute(its_row)).first()
    return _from_row(row) if row else None


def _from_row(row: Row[*tuple[Any, ...]]) -> Draft:
    choices = [Choice(*choice) for choice in row.choices]
    return Draft(row.id, row.version, _INCOMING.validate_json(row.said), row.question, choices)


async def find(connection: AsyncConnection, group_id: int, draft_id: int) -> Draft | None:
    return next(iter(await _loaded(connection, _BY_ID, group_id, wanted=draft_id)), None)


async def of_origin(connection: AsyncConnection, group_id: int, origin: str) -> Draft | None:
    return next(iter(await _loaded(connection, _OF_ORIGIN, group_id, wanted=origin)), None)


async def asking(connection: AsyncConnection, group_id: int, question: str) -> list[Draft]:
    return await _loaded(connection, _ASKING, group_id, wanted=question)


async def of_message(connection: AsyncConnection, group_id: int, incoming: Incoming) -> list[Draft]:
    """The question and the prompts that wait for an answer about this message."""
    in_its_chat = await _loaded(connection, _IN_CHAT, group_id, wanted=incoming.chat_id)
    return [draft for draft in in_its_chat if draft.incoming.message_id == incoming.message_id]


async def prompt_of(
    connection: AsyncConnection, draft_id: int, prefix: str
) -> tuple[bool, str | None] | None:
    """Whether it is still open, and the command whose text it asked for. It takes no lock.

    None unless the draft is a prompt, whose origin starts with `prefix`.
    """
    found = select(drafts.c.said.is_not(None), drafts.c.prompt_for).where(
        drafts.c.id == draft_id, drafts.c.origin.startswith(prefix)
    )
    row = (await connection.execute(found)).first()
    return (row[0], row[1]) if row else None


async def sent_questions(
    connection: AsyncConnection, group_id: int, chat_id: int, since: datetime
) -> dict[Subject, str]:
    """The open questions of a chat, as they were sent."""
    rows = await connection.execute(
        select(drafts.c.id, drafts.c.letter)
        .where(drafts.c.group_id == group_id, drafts.c.said.is_not(None))
        .where(drafts.c.chat_id == chat_id, drafts.c.asked_at > since, drafts.c.letter.is_not(None))
        .order_by(drafts.c.id)
    )
    return {Subject(DRAFT, draft_id): message for draft_id, message in rows}


async def hand_over(connection: AsyncConnection, moving: Sequence[Draft], group_id: int) -> None:
    theirs = drafts.c.id.in_([draft.id for draft in moving])
    await connection.execute(update(drafts).where(theirs).values(group_id=group_id))


async def mark_used(connection: AsyncConnection, draft: Draft) -> bool:
    """False if the draft has since been replaced by another question."""
    used = await connection.execute(_MARK_USED, {"draft": draft.id, "seen": draft.version})
    return used.rowcount == 1


async def forget_old(connection: AsyncConnection) -> None:
    await connection.execute(_FORGET_OLD)
