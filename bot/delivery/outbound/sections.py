"""One action's answer and its remarks, as sections of one message.

A remark with a subject is redrawn in its place. A redraw of the answer replaces the whole message.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbound import joining
from bot.delivery.outbound.cards import Card, Subject
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.tables import card_sections, cards
from domain.core.store.pipeline import defer

# The subject of a card whose answer has none.
ONLY_SECTIONS = Subject("sections", 0)

_KEEP = text("""
    INSERT INTO card_sections (group_id, card_id, subject, letter)
    VALUES (:group_id, currval(pg_get_serial_sequence('cards', 'id')), :subject, :letter)
""")


def fit_together(sections: Sequence[OutboxMessage]) -> bool:
    """Not if someone would go unnotified whom their own message would notify."""
    *earlier, last = sections
    whole = combined(sections)
    notified = {*joining.notified_by(combined(earlier)), *joining.notified_by(last)}
    return joining.size_of(whole) <= 1 and notified <= {*joining.notified_by(whole)}


def combined(sections: Sequence[OutboxMessage]) -> OutboxMessage:
    first, *remarks = sections
    if not remarks:
        return first
    rows = [row for each in sections for row in joining.keyboard_of(each)]
    return replace(
        first,
        text="\n".join(each.text for each in sections),
        markup={"inline_keyboard": rows} if rows else None,
        # A brief form would leave the remarks out.
        brief=None,
        joins=first.joins and not rows,
    )


async def keep(
    connection: AsyncConnection,
    group_id: int,
    sections: Sequence[tuple[Subject | None, OutboxMessage]],
) -> None:
    """For the card that this connection has just queued."""
    for subject, message in sections:
        letter = OutboxMessage(message.text, message.markup).to_json()
        values = {"group_id": group_id, "subject": subject and str(subject), "letter": letter}
        await defer(connection, _KEEP, values)


async def redrawn(connection: AsyncConnection, card: Card, message: OutboxMessage) -> OutboxMessage:
    """The whole message, once the card's subject shows `message`."""
    ours = card_sections.c.card_id == card.id
    if not card.is_section:
        await connection.execute(delete(card_sections).where(ours))
        return message
    its_own = ours, card_sections.c.subject == str(card.subject)
    changed = update(card_sections).where(*its_own).values(letter=message.to_json())
    await connection.execute(delete(card_sections).where(*its_own) if message.removes else changed)
    stored = select(card_sections.c.letter).where(ours).order_by(card_sections.c.id)
    if not (left := [OutboxMessage.from_json(each) for each in await connection.scalars(stored)]):
        return message
    whole = combined(left)
    return replace(message, text=whole.text, markup=whole.markup, removes=False)


async def subjects_at(connection: AsyncConnection, chat_id: int, message_id: int) -> list[Subject]:
    its_card = select(cards.c.id).filter_by(chat_id=chat_id, message_id=message_id)
    shown = select(card_sections.c.subject).where(card_sections.c.card_id.in_(its_card))
    return [Subject.parse(each) for each in await connection.scalars(shown) if each]
