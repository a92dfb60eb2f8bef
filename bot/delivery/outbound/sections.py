"""What one action says in a chat, as sections of one message.

Each is redrawn in its place: by its subject, or by a tap on one of its buttons.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from sqlalchemy import Row, delete, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.client import Json
from bot.delivery.outbound import joining
from bot.delivery.outbound.cards import Card, Subject
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.tables import card_sections
from domain.core.store.pipeline import defer

# The subject of a card whose sections have none.
ONLY_SECTIONS = Subject("sections", 0)
# Telegram refuses a message with more.
_TELEGRAM_BUTTONS = 100

_KEEP = text("""
    INSERT INTO card_sections (group_id, card_id, subject, letter)
    VALUES (:group_id, currval(pg_get_serial_sequence('cards', 'id')), :subject, :letter)
""")

_AT_MESSAGE = text("""
    SELECT id, thread_id FROM cards WHERE chat_id = :chat_id AND message_id = :message_id
        AND EXISTS (SELECT FROM card_sections WHERE card_id = cards.id)
""")


def fit_together(sections: Sequence[OutboxMessage]) -> bool:
    """Not if two have a button of one name, or if someone would go unnotified."""
    *earlier, last = sections
    names = [name for each in _told_apart(sections) for name in _of_buttons(each, "text")]
    if len(set(names)) < len(names):
        return False
    whole = combined(sections)
    notified = {*joining.notified_by(combined(earlier)), *joining.notified_by(last)}
    return joining.size_of(whole) <= 1 and notified <= {*joining.notified_by(whole)}


def combined(sections: Sequence[OutboxMessage]) -> OutboxMessage:
    first, *remarks = sections
    if not remarks:
        return first
    rows = _rows_that_fit([[*joining.keyboard_of(each)] for each in _told_apart(sections)])
    return replace(
        first,
        text=first.text + "".join(_gap_above(each) + each.text for each in remarks),
        markup={"inline_keyboard": rows} if rows else None,
        # A brief form would leave the remarks out.
        brief=None,
        joins=not rows and all(each.joins for each in sections),
        silent=all(each.silent for each in sections),
    )


async def keep(
    connection: AsyncConnection,
    group_id: int,
    sections: Sequence[tuple[Subject | None, OutboxMessage]],
) -> None:
    """For the card that this connection has just queued."""
    for subject, message in sections:
        letter = OutboxMessage(message.text, message.markup, label=message.label).to_json()
        values = {"group_id": group_id, "subject": subject and str(subject), "letter": letter}
        await defer(connection, _KEEP, values)


async def card_at(connection: AsyncConnection, chat_id: int, message_id: int) -> Card | None:
    """None unless the message has sections."""
    found = await connection.execute(_AT_MESSAGE, {"chat_id": chat_id, "message_id": message_id})
    if (row := found.first()) is None:
        return None
    return Card(row.id, ONLY_SECTIONS, chat_id, row.thread_id, message_id, None, has_sections=True)


async def redrawn(
    connection: AsyncConnection, card: Card, message: OutboxMessage
) -> OutboxMessage | None:
    """The whole message, once the subject's section shows `message`. None if it has none."""
    return await _replace(connection, card, message, lambda row: row.subject == str(card.subject))


async def redrawn_by_tap(
    connection: AsyncConnection, card: Card, message: OutboxMessage, data: str
) -> OutboxMessage | None:
    """As `redrawn`, for the section whose button has this data."""
    return await _replace(connection, card, message, partial(_has_button, data))


async def subject_tapped(connection: AsyncConnection, card: Card, data: str) -> Subject | None:
    """That of the section whose button has this data."""
    rows = await connection.execute(select(card_sections).filter_by(card_id=card.id))
    stored = next((row.subject for row in rows if _has_button(data, row)), None)
    return Subject.parse(stored) if stored else None


async def drop(connection: AsyncConnection, card: Card) -> None:
    await connection.execute(delete(card_sections).filter_by(card_id=card.id))


async def _replace(
    connection: AsyncConnection,
    card: Card,
    message: OutboxMessage,
    is_meant: Callable[[Row[Any]], bool],
) -> OutboxMessage | None:
    # Locked, or a change made in private at the same time would be drawn over.
    ours = select(card_sections).filter_by(card_id=card.id).with_for_update()
    rows = (await connection.execute(ours.order_by(card_sections.c.id))).all()
    if (meant := next(filter(is_meant, rows), None)) is None:
        return None
    shown = {row.id: OutboxMessage.from_json(row.letter) for row in rows}
    if message.removes:
        del shown[meant.id]
        await connection.execute(delete(card_sections).filter_by(id=meant.id))
    else:
        shown[meant.id] = replace(shown[meant.id], text=message.text, markup=message.markup)
        its_row = update(card_sections).filter_by(id=meant.id)
        await connection.execute(its_row.values(letter=shown[meant.id].to_json()))
    if not shown:
        return message
    whole = combined(_cut_to_fit([*shown.values()]))
    return replace(message, text=whole.text, markup=whole.markup, removes=False, brief=None)


def _cut_to_fit(sections: Sequence[OutboxMessage]) -> Sequence[OutboxMessage]:
    """Or each redraw would post what does not fit as a new message."""
    if not sections[1:]:
        return sections
    texts = joining.fitted([each.text for each in sections])
    return [replace(each, text=cut) for each, cut in zip(sections, texts, strict=True)]


def _rows_that_fit(keyboards: Sequence[list[list[Json]]]) -> list[list[Json]]:
    """Sections may grow when they are redrawn. The longest then lose their last rows."""
    while sum(len(row) for rows in keyboards for row in rows) > _TELEGRAM_BUTTONS:
        max(keyboards, key=len).pop()
    return [row for rows in keyboards for row in rows]


def _told_apart(sections: Sequence[OutboxMessage]) -> Iterator[OutboxMessage]:
    """A section's buttons get its label if one could be taken for another section's."""
    for place, section in enumerate(sections):
        others = [*sections[:place], *sections[place + 1 :]]
        theirs = {name for each in others for name in _of_buttons(each, "text")}
        pairs = product(_of_buttons(section, "text"), theirs)
        if section.label and any(a.startswith(b) or b.startswith(a) for a, b in pairs):
            yield _with_label(section)
        else:
            yield section


def _with_label(section: OutboxMessage) -> OutboxMessage:
    """One button a row, or a phone would cut the label off."""
    keys = (key for row in joining.keyboard_of(section) for key in row)
    rows = [[{**key, "text": f"{key['text']} · {section.label}"}] for key in keys]
    return replace(section, markup={"inline_keyboard": rows})


def _has_button(data: str, section: Row[Any]) -> bool:
    """In private, a button's data starts with its group."""
    offered = _of_buttons(OutboxMessage.from_json(section.letter), "callback_data")
    return any(re.sub(r"^\d+/", "", each) == data for each in offered)


def _gap_above(remark: OutboxMessage) -> str:
    return "\n\n" if remark.markup or "\n" in remark.text else "\n"


def _of_buttons(message: OutboxMessage, field: str) -> set[str]:
    rows = message.markup["inline_keyboard"] if message.markup else []
    return {key[field] for row in rows for key in row if field in key}
