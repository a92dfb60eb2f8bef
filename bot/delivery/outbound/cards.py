"""Cards: messages that are redrawn when their subject changes. A subject may have several."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.tables import cards

# The group id of a card in a private chat that is about no group.
NO_GROUP = 0
# The subject kind of the bot's questions.
DRAFT = "draft"
# Starts the stored subject of a deleted card. Nothing redraws it, but a reply can still be edited.
_REMOVED = "removed "
# The subject kind of a joined message that holds a card, or of sections that a reply could confuse.
JOINED = "joined"

_OF_SUBJECTS = text("""
    SELECT cards.id, shown.subject, chat_id, cards.thread_id, message_id, language,
        EXISTS (SELECT FROM card_sections WHERE card_id = cards.id) AS has_sections
    FROM (
        SELECT id, subject FROM cards WHERE group_id = :group_id AND subject = ANY(:subjects)
        UNION
        SELECT card_id, subject FROM card_sections
        WHERE group_id = :group_id AND subject = ANY(:subjects)
    ) AS shown
    JOIN cards USING (id) LEFT JOIN chats ON chats.id = chat_id ORDER BY cards.id
""")

# A card's own subject comes before those of its sections.
_AT_MESSAGE = text("""
    SELECT group_id, shown.subject, EXISTS (
        SELECT FROM joined_parts WHERE chat_id = :chat_id AND message_id = :message_id
    ) AS is_joined
    FROM cards, LATERAL (
        SELECT 0, cards.subject
        UNION ALL
        SELECT id, subject FROM card_sections WHERE card_id = cards.id AND subject IS NOT NULL
    ) AS shown (place, subject)
    WHERE chat_id = :chat_id AND message_id = :message_id ORDER BY id, place
""")

_REASSIGN = text("""
    WITH sections AS (
        UPDATE card_sections SET subject = :new WHERE group_id = :group_id AND subject = :old
    )
    UPDATE cards SET subject = :new WHERE group_id = :group_id AND subject = :old
""")

_TURN_DRAFT = text(f"""
    WITH card AS (
        UPDATE cards SET subject = :new
        WHERE chat_id = :chat_id AND message_id = :message_id AND starts_with(subject, '{DRAFT}:')
        RETURNING id
    ), section AS (
        UPDATE card_sections SET subject = :new FROM card
        WHERE card_id = card.id AND starts_with(subject, '{DRAFT}:')
    )
    SELECT id FROM card
""")


@dataclass(frozen=True, slots=True)
class Subject:
    """What a card shows, such as settlement 12."""

    kind: str
    id: int

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"

    @classmethod
    def parse(cls, stored: str) -> "Subject":
        kind, _, subject_id = stored.partition(":")
        return cls(kind, int(subject_id))


# That of a message about several things, so that a reply is never taken to mean one of them.
SEVERAL = Subject(JOINED, 0)


@dataclass(frozen=True, slots=True)
class Card:
    id: int
    subject: Subject
    chat_id: int
    thread_id: int | None
    # None until it has been sent.
    message_id: int | None
    # Set only in a private chat.
    language: str | None
    has_sections: bool


async def of_subjects(
    connection: AsyncConnection, group_id: int, subjects: Collection[Subject]
) -> list[Card]:
    values = {"group_id": group_id, "subjects": list(map(str, subjects))}
    return [
        Card(row.id, Subject.parse(row.subject), *row[2:])
        for row in await connection.execute(_OF_SUBJECTS, values)
    ]


async def at_message(
    connection: AsyncConnection, chat_id: int, message_id: int
) -> tuple[int, Subject] | None:
    """The group and the subject of the card that this message is."""
    rows = await connection.execute(_AT_MESSAGE, {"chat_id": chat_id, "message_id": message_id})
    if (row := rows.first()) is None:
        return None
    return row.group_id, SEVERAL if row.is_joined else _subject_of(row.subject)


async def all_at_message(
    connection: AsyncConnection, chat_id: int, message_id: int
) -> list[tuple[int, Subject]]:
    """Also the subjects of its sections."""
    rows = await connection.execute(_AT_MESSAGE, {"chat_id": chat_id, "message_id": message_id})
    found = ((row.group_id, _subject_of(row.subject)) for row in rows.unique())
    return [(group_id, subject) for group_id, subject in found if subject.kind != JOINED]


def _subject_of(stored: str) -> Subject:
    return Subject.parse(stored.removeprefix(_REMOVED))


async def turn_draft_into(
    connection: AsyncConnection, chat_id: int, message_id: int, subject: Subject
) -> bool:
    """Make a draft's message the card of another subject. False if it is not a draft."""
    values = {"chat_id": chat_id, "message_id": message_id, "new": str(subject)}
    return await connection.scalar(_TURN_DRAFT, values) is not None


async def reassign(connection: AsyncConnection, group_id: int, old: Subject, new: Subject) -> None:
    """Make the cards of one subject those of another."""
    await connection.execute(_REASSIGN, {"group_id": group_id, "old": str(old), "new": str(new)})


async def mark_removed(connection: AsyncConnection, group_id: int, subject: Subject) -> None:
    await reassign(connection, group_id, subject, Subject(_REMOVED + subject.kind, subject.id))


async def subjects_of(connection: AsyncConnection, group_id: int) -> list[Subject]:
    """Not those of deleted cards, which a redraw would post again."""
    stored = await connection.scalars(select(cards.c.subject).filter_by(group_id=group_id))
    return [Subject.parse(each) for each in stored.unique() if not each.startswith(_REMOVED)]


async def hand_over(
    connection: AsyncConnection, group_id: int, new_group_id: int, subjects: Collection[Subject]
) -> None:
    moving = cards.c.group_id == group_id, cards.c.subject.in_(list(map(str, subjects)))
    await connection.execute(update(cards).where(*moving).values(group_id=new_group_id))
