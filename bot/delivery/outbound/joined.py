"""A joined message, from the outbox's rows to its record. Its parts are kept, to redraw it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import delete, insert, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery import chats
from bot.delivery.outbound import joining, outbox
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import Cause, ClaimedMessage, Sent
from bot.delivery.tables import cards, joined_parts
from bot.language.catalogs import words_in
from bot.language.text.vocabulary import ENGLISH

_MARK_PREVIEWED = text("""
    UPDATE outbox SET letter = (letter::jsonb || jsonb_build_object('was_previewed', true))::text
    WHERE id = :id
""")


@dataclass(frozen=True, slots=True)
class Part:
    card_id: int | None
    message: OutboxMessage


@dataclass(frozen=True, slots=True)
class Single:
    """A message that goes by itself. The sender treats it as it does a joined one."""

    whole: ClaimedMessage

    @property
    def rows(self) -> Sequence[ClaimedMessage]:
        return [self.whole]

    async def finish(self, connection: AsyncConnection, sent: Sent) -> None:
        await outbox.finish(connection, self.whole, sent)


@dataclass(frozen=True, slots=True)
class Joined:
    rows: Sequence[ClaimedMessage]
    parts: Sequence[Part]
    # What is sent for the rows.
    whole: ClaimedMessage
    calls: Sequence[OutboxMessage] = ()
    # These stay in the outbox, to follow by themselves.
    previewed: Sequence[ClaimedMessage] = ()

    @classmethod
    async def new(cls, connection: AsyncConnection, turn: Sequence[ClaimedMessage]) -> Self:
        """Those that cannot be joined are previewed."""
        rows, previewed, parts = [], [], []
        for row in sorted(turn, key=lambda row: row.id):
            if part := joining.part_if_joinable(row.message):
                rows.append(row)
                parts.append(Part(row.card_id, part))
            else:
                previewed.append(row)
        if previewed:
            words = words_in(await chats.language_of(connection, turn[0].chat_id) or ENGLISH)
            parts.append(Part(None, joining.previews_heading(words)))
            parts += [Part(None, joining.preview_of(row.message)) for row in previewed]
        message, calls = joining.join([part.message for part in parts])
        silent = all(row.message.silent for row in rows)
        whole = _standing_for(turn, replace(message, silent=silent))
        return cls(rows, parts, whole, () if silent else calls, previewed)

    @classmethod
    async def redrawn(cls, connection: AsyncConnection, rows: Sequence[ClaimedMessage]) -> Self:
        """A part stays as it is while its card shows something with no brief form, as a menu."""
        changed = {row.card_id: joining.part_of(row.message) for row in rows}
        stored = select(joined_parts).filter_by(**_place_of(rows[0])).order_by(joined_parts.c.id)
        parts = [
            Part(part.card_id, changed.get(part.card_id) or OutboxMessage.from_json(part.letter))
            for part in await connection.execute(stored)
        ]
        message, _ = joining.join([part.message for part in parts])
        silent = all(row.message.silent for row in rows)
        return cls(rows, parts, _standing_for(rows, replace(message, silent=silent)))

    async def finish(self, connection: AsyncConnection, sent: Sent) -> None:
        """In the order of the cards, as redraws are queued, so that the two cannot deadlock."""
        for row in sorted([*self.rows, *self.previewed], key=lambda r: (r.card_id or 0, r.id)):
            if row in self.previewed:
                await connection.execute(_MARK_PREVIEWED, {"id": row.id})
            else:
                await outbox.finish(connection, row, sent)
        whole = self.whole
        if message_id := sent.message_id or (whole.redraws if sent.is_redrawn else None):
            await self._keep_parts(connection, message_id, sent)
            for call in self.calls:
                below = replace(call, thread_id=sent.thread_id, reply_to=message_id)
                cause = Cause(group_id=whole.group_id)
                await outbox.queue(connection, whole.chat_id, below, cause=cause)

    async def _keep_parts(self, connection: AsyncConnection, message_id: int, sent: Sent) -> None:
        whole = self.whole
        if whole.redraws:
            await connection.execute(delete(joined_parts).filter_by(**_place_of(whole)))
        if whole.redraws and sent.message_id:
            # It was deleted, and has been posted again.
            its_cards = update(cards).filter_by(**_place_of(whole))
            moved = its_cards.values(message_id=message_id, thread_id=sent.thread_id)
            await connection.execute(moved)
        if any(part.card_id for part in self.parts):
            place = {"group_id": whole.group_id, "chat_id": whole.chat_id, "message_id": message_id}
            values = [
                {**place, "card_id": part.card_id, "letter": part.message.to_json()}
                for part in self.parts
            ]
            await connection.execute(insert(joined_parts).values(values))


def _standing_for(rows: Sequence[ClaimedMessage], message: OutboxMessage) -> ClaimedMessage:
    placed = replace(message, thread_id=rows[0].message.thread_id)
    return replace(rows[0], message=placed, age=min(row.age for row in rows))


def _place_of(redraw: ClaimedMessage) -> dict[str, int | None]:
    return {"chat_id": redraw.chat_id, "message_id": redraw.redraws}
