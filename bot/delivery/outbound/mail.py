"""The posts of one transaction, which reach the outbox at its end as one message a chat."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from markupsafe import Markup
from sqlalchemy import bindparam, update
from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import ForceReply, InlineKeyboardMarkup

from bot.delivery.client import Json
from bot.delivery.outbound import cards, outbox, sections
from bot.delivery.outbound.cards import DRAFT, NO_GROUP, SEVERAL, Card, Subject
from bot.delivery.outbound.messages import Attachment, OutboxMessage
from bot.delivery.outbound.outbox import NEWS, Cause
from bot.delivery.outbound.screen import Screen, in_group, plain
from bot.delivery.tables import drafts
from bot.language.catalogs import Words, without_foreign_commands, words_in

Draw = Callable[[Words], Screen]

_KEEP_QUESTION = update(drafts).where(drafts.c.id == bindparam("draft"), drafts.c.said.is_not(None))


@dataclass(frozen=True, slots=True)
class Address:
    chat_id: int
    thread_id: int | None = None
    reply_to: int | None = None

    def is_near(self, other: "Address") -> bool:
        """False in another topic, or if the two answer different messages."""
        replied = {self.reply_to, other.reply_to} - {None}
        return self.thread_id == other.thread_id and len(replied) <= 1


@dataclass(frozen=True, slots=True)
class Posted:
    screen: Screen
    to: Address
    # Makes the message a card of this subject.
    subject: Subject | None = None
    # Sends it as a reply to that subject's card, in the card's topic.
    beside: Subject | None = None
    # Redraws this message instead of sending a new one.
    edits: int | None = None
    # The data of the button that was tapped there. Only its section is redrawn.
    tapped: str | None = None
    attachment: Attachment | None = None
    # Sent instead if the chat is closed to the bot.
    otherwise: "Posted | None" = None
    # It is for the speaker alone, so the group gets no copy when it is said in private.
    is_aside: bool = False
    # It may be joined although it is a card. Replies to it must then also work by `JOINED`.
    joins: bool = False
    # It goes last, below whichever message of the action has room. If it is a card, the other
    # card's handler gets the replies, and must tell which of the two they mean.
    is_remark: bool = False
    # What it is about. Its buttons say so too, if another section has one like them.
    label: str | None = None

    @property
    def may_be_section(self) -> bool:
        return not (self.screen.asks_for_reply or self.edits or self.attachment or self.otherwise)

    @property
    def is_question(self) -> bool:
        return self.subject is not None and self.subject.kind == DRAFT

    @property
    def may_change(self) -> bool:
        return bool(self.screen.buttons or self.subject)


@dataclass
class Mail:
    group_id: int = NO_GROUP
    posted: list[Posted] = field(default_factory=list)
    redraws: dict[Subject, Draw] = field(default_factory=dict)
    cause: Cause = NEWS
    # Its messages make no sound.
    silent: bool = False
    # Whoever caused it gets no toast, so they see nothing until it comes.
    is_awaited: bool = False
    # Who typed what it answers.
    asker: str | None = None
    # Names the group, above each message that goes to a private chat.
    heading: Markup | None = None
    # The users whose private cards are redrawn only if the subject concerns them.
    outsiders: set[int] = field(default_factory=set)
    concerned: dict[Subject, set[int | None]] = field(default_factory=dict)
    # The kinds of subject that a reply can change or answer.
    replied_kinds: Collection[str] = (DRAFT,)

    async def flush(self, connection: AsyncConnection, words: Words) -> None:
        """Cards are redrawn in the order of their ids, so two transactions cannot deadlock."""
        subjects = {*self.redraws, *(posted.beside for posted in self.posted if posted.beside)}
        known = await cards.of_subjects(connection, self.group_id, subjects) if subjects else []
        cause = replace(self.cause, group_id=self.group_id)
        edited = {(posted.to.chat_id, posted.edits) for posted in self.posted if posted.edits}
        removed = set()
        for card in known:
            if (draw := self.redraws.get(card.subject)) and self._may_show(card):
                screen = draw(words_in(card.language) if card.language else words)
                if screen.removes:
                    removed.add(card.subject)
                    # A question that is redrawn as its own answer stays.
                    if (card.chat_id, card.message_id) in edited and not card.has_sections:
                        continue
                place = Address(card.chat_id, card.thread_id)
                message = self._to_message(Posted(screen, place, card.subject))
                if self.posted:
                    # Those are the answer, so the card can wait.
                    message = replace(message, is_awaited=False)
                if card.has_sections and screen.drops_remarks:
                    await sections.drop(connection, card)
                elif card.has_sections:
                    if not (whole := await sections.redrawn(connection, card, message)):
                        continue
                    message = whole
                message = self._headed(card.chat_id, message)
                await outbox.queue_redraw(connection, card, message, cause)
                await _keep_if_question(connection, card.subject, message)
        for subject in removed:
            await cards.mark_removed(connection, self.group_id, subject)
        for posts, parts in self._messages(known):
            await self._queue(connection, posts, parts, cause)

    async def _queue(
        self,
        connection: AsyncConnection,
        posts: Sequence[Posted],
        parts: Sequence[OutboxMessage],
        cause: Cause,
    ) -> None:
        first, chat_id = posts[0], posts[0].to.chat_id
        tapped = first.tapped and first.edits
        if card := tapped and await sections.card_at(connection, chat_id, tapped):
            await self._redraw_tapped(connection, card, first, cause)
            return
        message, about = self._headed(chat_id, sections.combined(parts)), self._subject_of(posts)
        if has_sections := _needs_sections(posts):
            about = about or sections.ONLY_SECTIONS
        content = first.attachment.content if first.attachment else None
        card_of = (self.group_id, about) if about else None
        await outbox.queue(connection, chat_id, message, content, card_of, cause)
        if has_sections:
            own = [each.subject for each in posts]
            await sections.keep(connection, self.group_id, [*zip(own, parts, strict=True)])
        await _keep_if_question(connection, about, message)

    async def _redraw_tapped(
        self, connection: AsyncConnection, card: Card, posted: Posted, cause: Cause
    ) -> None:
        """If the button is gone by now, its answer is a new message, which spares the sections."""
        posted = replace(posted, edits=None)
        message = self._to_message(posted)
        if whole := await sections.redrawn_by_tap(connection, card, message, posted.tapped or ""):
            whole = self._headed(card.chat_id, replace(whole, reply_to=None))
            await outbox.queue_redraw(connection, card, whole, cause)
        elif not message.removes:
            await outbox.queue(connection, card.chat_id, self._alone(posted), cause=cause)

    def _messages(self, known: Sequence[Card]) -> list[tuple[list[Posted], list[OutboxMessage]]]:
        """The posts that each message is made of, and its sections."""
        messages: list[tuple[list[Posted], list[OutboxMessage]]] = []
        for posted in sorted(self.posted, key=lambda each: each.is_remark):
            part, chat_id = self._to_message(_placed(posted, known)), posted.to.chat_id
            earlier = [m for m in messages if m[0][0].to.chat_id == chat_id and not m[0][0].edits]
            # Anything but a remark keeps its place in the order.
            offered = earlier if posted.is_remark else earlier[-1:]
            # What goes beside a new card must not seem to be about another one.
            if posted.beside and any(_shows(posts, posted.beside) for posts, _ in earlier):
                offered = [each for each in offered if _shows(each[0], posted.beside)]
            for posts, parts in reversed(offered):
                if self._may_follow(posts, posted) and sections.fit_together([*parts, part]):
                    posts.append(posted)
                    parts.append(part)
                    break
            else:
                messages.append(([posted], [part]))
        return messages

    def _may_follow(self, posts: Sequence[Posted], posted: Posted) -> bool:
        """Two cards that take replies stay apart, unless a handler tells which one is meant."""
        if not (posts[0].may_be_section and posted.may_be_section):
            return False
        # Sections are stored, and these may hold pay details, which no erasure would then find.
        if self.group_id == NO_GROUP and _needs_sections([*posts, posted]):
            return False
        rivals = [*filter(self._takes_replies, posts)] if self._takes_replies(posted) else []
        if posted.is_remark:
            return not any(each.is_question for each in rivals)
        is_near = all(each.to.is_near(posted.to) for each in posts)
        return is_near and all(each.joins and posted.joins for each in rivals)

    def _takes_replies(self, posted: Posted) -> bool:
        return posted.subject is not None and posted.subject.kind in self.replied_kinds

    def _subject_of(self, posts: Sequence[Posted]) -> Subject | None:
        """The one that a reply goes to. If it could be about several things, it must say which."""
        if not (shown := [each for each in posts if each.subject]):
            return None
        main = next(filter(self._takes_replies, shown), shown[0])
        others = (each for each in posts if each is not main and not each.is_remark)
        has_rival = any(each.screen.buttons or each.beside or each.joins for each in others)
        return SEVERAL if main.joins and has_rival else main.subject

    def _alone(self, posted: Posted) -> OutboxMessage:
        return self._headed(posted.to.chat_id, self._to_message(posted))

    def _headed(self, chat_id: int, message: OutboxMessage) -> OutboxMessage:
        if chat_id < 0 or self.heading is None:
            return message
        return replace(message, text=f"{without_foreign_commands(self.heading)}\n{message.text}")

    def _may_show(self, card: Card) -> bool:
        """A private chat has the id of its user."""
        is_theirs = card.chat_id in self.concerned.get(card.subject, ())
        return card.chat_id not in self.outsiders or card.subject.kind == DRAFT or is_theirs

    def _to_message(self, posted: Posted) -> OutboxMessage:
        screen, attachment, other = posted.screen, posted.attachment, posted.otherwise
        if posted.to.chat_id > 0 and self.group_id != NO_GROUP:
            screen = in_group(self.group_id, screen)
        markup = _markup_of(screen)
        is_plain = not (posted.subject or markup or attachment or posted.edits)
        brief = screen.brief if posted.to.chat_id < 0 else None
        # A notice names whoever caused it.
        is_notice = posted.joins and not markup
        return OutboxMessage(
            text=without_foreign_commands(screen.text),
            markup=markup,
            thread_id=posted.to.thread_id,
            reply_to=posted.to.reply_to,
            edits=posted.edits,
            file_kind=attachment.kind if attachment else None,
            file_name=attachment.name if attachment else None,
            silent=self.silent or screen.silent,
            removes=screen.removes,
            is_awaited=self.is_awaited,
            asker=self.asker if posted.to.reply_to and not is_notice else None,
            joins=posted.to.chat_id < 0 and not other and (is_plain or posted.joins),
            brief=_as_part(brief).to_json() if brief else None,
            label=posted.label and plain(posted.label),
            otherwise=(other.to.chat_id, self._alone(other).to_json()) if other else None,
        )


def _shows(posts: Sequence[Posted], subject: Subject) -> bool:
    return any(each.subject == subject for each in posts)


def _needs_sections(posts: Sequence[Posted]) -> bool:
    """A plain remark goes at its card's next redraw, since it may be untrue by then."""
    first, *others = posts
    if any(each.may_change for each in others):
        return True
    return first.may_change and any(first.is_question or not each.is_remark for each in others)


def _markup_of(screen: Screen) -> Json | None:
    if screen.asks_for_reply:
        return ForceReply(selective=True).to_dict()
    return InlineKeyboardMarkup(screen.buttons).to_dict() if screen.buttons else None


def _as_part(screen: Screen) -> OutboxMessage:
    return OutboxMessage(without_foreign_commands(screen.text), _markup_of(screen))


async def _keep_if_question(
    connection: AsyncConnection, subject: Subject | None, message: OutboxMessage
) -> None:
    """Store a question's text, since unlike other cards it cannot be drawn again from data."""
    if subject and subject.kind == DRAFT:
        await connection.execute(_KEEP_QUESTION, {"draft": subject.id, "letter": message.to_json()})


def _placed(posted: Posted, known: Sequence[Card]) -> Posted:
    for card in reversed(known):
        if (card.subject, card.chat_id) == (posted.beside, posted.to.chat_id):
            return replace(posted, to=Address(card.chat_id, card.thread_id, card.message_id))
    return posted
