"""A joined message, from the outbox's rows to its record. Its parts are kept, to redraw it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbound import joining, outbox
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import Cause, ClaimedMessage, Sent
from bot.delivery.tables import cards, joined_parts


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
    calls: Sequence[OutboxMessage]

    @classmethod
    def new(cls, rows: Sequence[ClaimedMessage]) -> Self:
        rows = sorted(rows, key=lambda row: row.id)
        parts = [Part(row.card_id, joining.part_of(row.message) or row.message) for row in rows]
        return cls._of(rows, parts)

    @classmethod
    async def redrawn(cls, connection: AsyncConnection, rows: Sequence[ClaimedMessage]) -> Self:
        """A part stays as it is while its card shows something with no brief form, as a menu."""
        changed = {row.card_id: joining.part_of(row.message) for row in rows}
        stored = select(joined_parts).filter_by(**_place_of(rows[0])).order_by(joined_parts.c.id)
        parts = [
            Part(part.card_id, changed.get(part.card_id) or OutboxMessage.from_json(part.letter))
            for part in await connection.execute(stored)
        ]
        return replace(cls._of(rows, parts), calls=())

    @classmethod
    def _of(cls, rows: Sequence[ClaimedMessage], parts: Sequence[Part]) -> Self:
        message, calls = joining.join([part.message for part in parts])
        silent = all(row.message.silent for row in rows)
        message = replace(message, thread_id=rows[0].message.thread_id, silent=silent)
        whole = replace(rows[0], message=message, age=min(row.age for row in rows))
        return cls(rows, parts, whole, () if silent else calls)

    async def finish(self, connection: AsyncConnection, sent: Sent) -> None:
        """In the order of the cards, as redraws are queued, so that the two cannot deadlock."""
        for row in sorted(self.rows, key=lambda row: (row.card_id or 0, row.id)):
            await outbox.finish(connection, row, replace(sent, rest=None))
        whole = self.whole
        if message_id := sent.message_id or (whole.redraws if sent.is_redrawn else None):
            await self._keep_parts(connection, message_id, sent)
            for message in filter(None, [sent.rest, *self.calls]):
                below = replace(message, thread_id=whole.message.thread_id, reply_to=message_id)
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


def _place_of(redraw: ClaimedMessage) -> dict[str, int | None]:
    return {"chat_id": redraw.chat_id, "message_id": redraw.redraws}
