"""What a handler is given: who said what, the group's books, and the means to answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from markupsafe import Markup
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.incoming import Incoming, Speaker
from bot.chat.interruptions import DeadButton, Question
from bot.chat.runtime import Runtime
from bot.chat.views.names import Names
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.inbound.inbox import ClaimedUpdate
from bot.delivery.inbound.workers import Fetcher
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.mail import Address, Draw, Mail, Posted
from bot.delivery.outbound.screen import Choice, Screen
from bot.language.catalogs import Words, words_in
from bot.language.commands.requests import says
from bot.language.sentence.grammar import likelier_language
from bot.language.text.typed import ParseContext
from bot.language.text.vocabulary import ENGLISH
from domain.core.model.actors import Actor
from domain.core.model.groups import Group
from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction


@dataclass(kw_only=True)
class ChatContext:
    """A message or a tap, and the replies to it. In a private chat there may be no group."""

    runtime: Runtime
    connection: AsyncConnection
    mail: Mail
    fetcher: Fetcher
    incoming: Incoming
    speaker: Speaker
    # The chat where it was said.
    here: Chat
    # The message whose button was tapped. With a tap, a refusal is an alert.
    tapped_message_id: int | None = None
    # Shown to the tapper alone: briefly or, as a pop-up, until it is closed.
    toast: str | None = None
    pop_up: bool = False
    # How deeply this handler is nested in others that called `run_again`.
    depth: int = 0
    # The handler has asked a question or run another handler, and so has done nothing itself.
    is_deferred: bool = False

    @property
    def words(self) -> Words:
        """The language of the chat where it was said."""
        return words_in(self.here.language or ENGLISH)

    @property
    def is_private(self) -> bool:
        return self.here.id > 0

    @property
    def reply_address(self) -> Address:
        return (
            self.incoming.address
            if self.incoming.chat_id == self.here.id
            else Address(self.here.id)
        )

    @property
    def button_data(self) -> str:
        return ":".join((self.incoming.route, *self.incoming.arguments))

    def reply(self, screen: Screen | Markup, **options: Any) -> None:
        """`options` takes the fields of `Posted`."""
        self.mail.posted.append(Posted(_as_screen(screen), self.reply_address, **options))

    def show(self, screen: Screen | Markup, **options: Any) -> None:
        """Redraw the tapped message or, for a command, reply."""
        if self.tapped_message_id is None or self.incoming.chat_id != self.here.id:
            return self.reply(screen, **options)
        return self.reply(screen, edits=self.tapped_message_id, tapped=self.button_data, **options)

    def choose(self, key: str, text: Markup, choices: Sequence[Choice]) -> str:
        """The speaker's answer. Raises the question if there is none, or it is no longer valid."""
        answer = self.incoming.answers.get(key)
        if answer is None or all(answer != choice.answer for choice in choices):
            raise Question(key, text, choices)
        return answer


@dataclass(kw_only=True)
class GroupContext:
    """An open group, as a sweep, an announcer or a handler sees it."""

    runtime: Runtime
    mail: Mail
    tx: GroupTransaction
    # The group's own chat.
    chat: Chat

    @property
    def group(self) -> Group:
        return self.tx.group

    @property
    def group_words(self) -> Words:
        return words_in(self.group.language)

    @property
    def names(self) -> Names:
        return Names(self.tx.roster)

    @property
    def group_address(self) -> Address:
        return Address(self.chat.id, self.chat.thread_id)

    async def change_chat(self, **facts: Any) -> None:
        await chats.change(self.tx.connection, self.chat.id, **facts)
        self.chat = replace(self.chat, **facts)

    def tell(self, screen: Screen | Markup, **options: Any) -> None:
        """Post in the group's chat. `options` takes the fields of `Posted`."""
        self.mail.posted.append(Posted(_as_screen(screen), self.group_address, **options))

    def redraw(self, subject: Subject, draw: Draw, concerns: Iterable[int] = ()) -> None:
        """Redraw every card of the subject, each in the language of its chat.

        The private cards of those who have left stay as they are, unless it `concerns` their ids.
        """
        self.mail.redraws[subject] = draw
        self.mail.concerned[subject] = {self.tx.roster.successor(i).user_id for i in concerns}


@dataclass(kw_only=True)
class MemberContext(ChatContext, GroupContext):
    """A member's command or tap, in the group's chat or about it in private."""

    # The answer in private goes to the group too, whose language the handler may change.
    in_group_language: bool = False

    @classmethod
    def resuming(cls, ctx: GroupContext, fetcher: Fetcher, incoming: Incoming, here: Chat) -> Self:
        """For running a stored message outside its own update. It must have a speaker."""
        assert incoming.speaker is not None
        return cls(
            **vars(ctx),
            connection=ctx.tx.connection,
            fetcher=fetcher,
            incoming=incoming,
            speaker=incoming.speaker,
            here=here,
        )

    @property
    def me(self) -> Member:
        member = self.tx.roster.with_user_id(self.speaker.user_id)
        assert member is not None, "the speaker is registered before any handler runs"
        return member

    @property
    def sees_all(self) -> bool:
        """False in private for someone who has left, or whom others have only named."""
        return not self.is_private or self.me.is_insider

    @property
    def actor(self) -> Actor:
        return Actor(self.me.id, self.incoming.key, self._is_admin)

    @property
    def words(self) -> Words:
        return self.group_words if self.in_group_language or not self.is_private else super().words

    @property
    def group_address(self) -> Address:
        return super().group_address if self.is_private else self.reply_address

    @property
    def parse_context(self) -> ParseContext:
        group = self.group
        return ParseContext(
            roster=group.roster,
            me=self.me,
            currency=group.spending_currency,
            currencies=self.tx.currencies,
            language=self.typed_language,
            today=group.day_of(self.incoming.sent_at),
            teams=group.teams,
            answers=self.incoming.answers,
            group_currency=group.currency,
            group_language=group.language,
            bot_username=self.runtime.bot.username,
        )

    @property
    def typed_language(self) -> str:
        """The group's language or, in private, the speaker's own if their words are in that.

        It does not follow `words`, so a handler that runs again reads the text as it did before.
        """
        if not self.is_private:
            return self.group.language
        text = " ".join((self.incoming.typed.text, *self.incoming.answers.values()))
        return likelier_language(text, self.group.language, super().words.language)

    def says(self, *terms: str, anywhere: bool = False) -> bool:
        return says(self.incoming.typed, self.typed_language, *terms, anywhere=anywhere)

    def tapped_member(self, member_id: int) -> Member:
        """The member whom a button names, or the one they have since been merged into."""
        if member_id not in self.tx.roster:
            raise DeadButton
        return self.tx.roster.successor(member_id)

    def origin_of(self, message_id: int) -> str:
        """Of another message in the chat where this was said."""
        origin = f"message:{self.incoming.chat_id}:{message_id}"
        other = replace(self.incoming, origin=origin)
        return (other.by_member(self.me.id) if other.chat_id > 0 else other).origin

    async def replied_subject(self, kind: str) -> int | None:
        """The id of the subject whose card the message replies to, if it is of this kind."""
        return next(iter(await self.replied_subjects(kind)), None)

    async def replied_subjects(self, kind: str) -> list[int]:
        """As `replied_subject`, for a kind of which one message may have several sections."""
        chat_id, replied = self.incoming.chat_id, self.incoming.replied
        if replied is None:
            return []
        found = await cards.all_at_message(self.connection, chat_id, replied.message_id)
        wanted = self.group.id, kind
        return [each.id for group_id, each in found if (group_id, each.kind) == wanted]

    def _is_admin(self) -> bool:
        """Telegram is asked each time, so that a demotion takes effect at once."""
        user_id = self.speaker.user_id
        return user_id == self.chat.added_by or user_id in self.fetcher.get("admins", self._admins)

    async def _admins(self) -> set[int]:
        return await self.runtime.bot.get_admin_ids(self.chat.id)


def _as_screen(screen: Screen | Markup) -> Screen:
    return screen if isinstance(screen, Screen) else Screen(screen)


@dataclass(frozen=True, slots=True)
class UpdateContext:
    """An update from the inbox, before its chat and its handler are known."""

    runtime: Runtime
    connection: AsyncConnection
    fetcher: Fetcher
    claimed: ClaimedUpdate
