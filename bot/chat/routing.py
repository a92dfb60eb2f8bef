"""Which handler a message is for: by its command, by what it replies to, or by what it asks."""

from dataclasses import dataclass, replace
from datetime import timedelta

from telegram import Message

from bot.chat import drafts, message_log
from bot.chat.contexts import UpdateContext
from bot.chat.incoming import MENTION, Incoming, Replied, opening_of, typed_in
from bot.chat.questions import REPLY
from bot.delivery import chats
from bot.delivery.outbound import cards, sent_ranges
from bot.delivery.outbound.cards import DRAFT, NO_GROUP
from bot.language.catalogs import language_for
from bot.language.commands.requests import Request, misspelt_command, read_request, says
from bot.language.commands.small_talk import is_bare_figure, may_be_small_talk
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import RequestWord, Term

EDIT_NOT_APPLIED = "an edit that is not applied"
MISSPELT_COMMAND = "a near miss"
UNKNOWN_COMMAND = "an unknown command"
FORWARD = "a forward"
WRONG_CHAT = "a command for another kind of chat"
UNCLEAR_REQUEST = "an unclear request"
OUTDATED_REPLY = "a reply to an outdated message"
REPLY_TO_OWN = "a reply to their own command"
SMALL_TALK = "anything else"

# These take a reply that starts with the bot's name as they take any other.
_READ_REPLIES = {
    REPLY_TO_OWN,
    "reply expense",
    "reply expenses",
    "reply correction",
    "reply draft",
    "reply digest",
    "reply joined",
}

_ANSWER_WITHIN = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Routed:
    incoming: Incoming
    # In private, the group that it is known to be about, as a reply or an edit.
    group_id: int | None = None


async def route(ctx: UpdateContext, message: Message, incoming: Incoming) -> Routed | None:
    """None for a message that no handler wants."""
    is_private = incoming.chat_id > 0 and incoming.speaker is not None
    if incoming.is_edit and not incoming.replied:
        incoming = await _with_deleted_question(ctx, incoming)
    if incoming.route.startswith("/"):
        routed = await _as_command(ctx, message, incoming)
    elif incoming.route == MENTION:
        routed = await _as_mention(ctx, incoming)
    elif incoming.typed.text or incoming.file:
        routed = await _as_reply(ctx, replace(incoming, names_the_bot=is_private))
    else:
        routed = None
    if routed is None and is_private:
        routed = await _in_private(ctx, incoming)

    if routed and message.forward_origin:
        is_command = routed.incoming.route.startswith("/")
        if incoming.route:
            is_ours = incoming.speaker and is_command
            return Routed(replace(incoming, route=FORWARD)) if is_ours else None
        if is_command and not incoming.file:
            return Routed(replace(incoming, route=FORWARD))
        if is_command:
            # A forwarded receipt is read, but its caption is someone else's words.
            routed = Routed(replace(routed.incoming, typed=Typed("")))
    if routed and is_private and not routed.group_id:
        return replace(routed, group_id=await _replied_group(ctx, incoming))
    return routed


async def unless_outdated(
    ctx: UpdateContext, message: Message, incoming: Incoming, routed: Routed | None
) -> Routed | None:
    """Refuse a reply to a message from before a restore or an erasure: its ids are stale."""
    replied = message.reply_to_message
    is_to_us = replied and replied.from_user and replied.from_user.id == ctx.runtime.bot.id
    if not (replied and is_to_us) or await sent_ranges.is_current(ctx.connection, replied):
        return routed
    # With no route, it may still answer a question that was lost.
    may_be_answer = (
        incoming.speaker
        and not incoming.is_edit
        and await chats.find(ctx.connection, incoming.chat_id)
    )
    if routed or may_be_answer:
        return Routed(replace(incoming, route=OUTDATED_REPLY, is_edit=False))
    return None


async def _with_deleted_question(ctx: UpdateContext, edit: Incoming) -> Incoming:
    """An answered question is deleted, and an edit of the answer then arrives as no reply."""
    logged = await message_log.find(ctx.connection, edit.chat_id, edit.message_id)
    if logged and logged.replied_id:
        return replace(edit, replied=Replied(logged.replied_id, None, None))
    return edit


async def _as_command(ctx: UpdateContext, message: Message, incoming: Incoming) -> Routed | None:
    if incoming.route in _names(ctx):
        return _to_command(ctx, incoming, Request(incoming.route, incoming.typed))
    # In a group, a command that is not close to one of ours may well be another bot's.
    is_ours = incoming.chat_id > 0 or "@" in opening_of(message)
    language = await _language(ctx, incoming)
    if near := misspelt_command(typed_in(message), _names(ctx), language, is_ours=is_ours):
        return _to_command(ctx, incoming, near)
    return (
        Routed(replace(incoming, route=UNKNOWN_COMMAND)) if is_ours and incoming.speaker else None
    )


async def _as_mention(ctx: UpdateContext, incoming: Incoming) -> Routed | None:
    incoming = replace(incoming, names_the_bot=True)
    request = read_request(incoming.typed, _names(ctx), await _language(ctx, incoming))
    reply = await _as_reply(ctx, incoming) if incoming.typed.text or incoming.file else None
    if (
        reply
        and reply.incoming.route in _READ_REPLIES
        and (request is None or request.may_be_reply)
    ):
        return reply
    return (
        _to_command(ctx, incoming, request)
        if request
        else Routed(replace(incoming, route=UNCLEAR_REQUEST))
    )


async def _in_private(ctx: UpdateContext, incoming: Incoming) -> Routed | None:
    """Here every message is meant for the bot, as one that starts with its name is in a group."""
    incoming = replace(incoming, names_the_bot=True)
    typed, file = incoming.typed, incoming.file
    if file:
        return _to_command(ctx, incoming, Request("/add" if file.is_picture else "/import", typed))
    language = await _language(ctx, incoming)
    request = read_request(typed, _names(ctx), language) if typed.text else None
    # A bare figure may as well be meant for an earlier message.
    if request and request.command == "/add" and is_bare_figure(typed, language):
        request = replace(request, is_sure=False)
    if answer := await _as_next_answer(ctx, incoming, request, language):
        return answer
    if request and request.may_be_reply and may_be_small_talk(typed):
        request = replace(request, is_sure=False)
    if request:
        return _to_command(ctx, incoming, request)
    return None if incoming.is_edit else Routed(replace(incoming, route=SMALL_TALK))


async def _as_next_answer(
    ctx: UpdateContext, incoming: Incoming, request: Request | None, language: str
) -> Routed | None:
    """In private, people answer a question with their next message, and not only by a reply."""
    typed = incoming.typed
    if incoming.replied or incoming.is_edit or not typed.text:
        return None
    fresh = await message_log.fresh_question(ctx.connection, incoming.chat_id, _ANSWER_WITHIN)
    if fresh is None:
        return None
    message_id, group_id, draft_id = fresh
    draft = await drafts.peek(ctx.connection, draft_id)
    if draft is None:
        return None
    if request and request.is_sure and not draft.choice_named(typed.text):
        if not draft.question.startswith(REPLY):
            is_answer = request.command == "/edit" and request.may_be_reply
        elif group_id == NO_GROUP:
            # Pay details can be any text, but an expense must not be saved as them.
            is_answer = not ctx.runtime.routes.is_about_no_group(request.command) and not says(
                typed, language, Term.PAID, Term.I_PAID, RequestWord.ADD, anywhere=True
            )
        else:
            is_answer = request.may_be_reply
        if not is_answer:
            return None
    return await _as_reply(ctx, replace(incoming, replied=Replied(message_id, None, None)))


async def _replied_group(ctx: UpdateContext, incoming: Incoming) -> int | None:
    """In private, the group of the card or of the speaker's own message that is replied to."""
    if not (replied := incoming.replied):
        return None
    place = incoming.chat_id, replied.message_id
    if replied.author:
        logged = await message_log.find(ctx.connection, *place)
        return logged.chosen_group if logged else None
    card = await cards.at_message(ctx.connection, *place)
    return card[0] if card and card[0] != NO_GROUP else None


def _to_command(ctx: UpdateContext, incoming: Incoming, request: Request) -> Routed | None:
    command = ctx.runtime.routes.aliases.get(request.command, request.command)
    incoming = replace(incoming, route=command, typed=request.typed)
    if request.is_sure and ctx.runtime.routes.find(incoming, in_group=incoming.chat_id < 0):
        return Routed(incoming)
    if not incoming.speaker:
        return None
    if not request.is_sure:
        arguments = command, request.otherwise
        return Routed(replace(incoming, route=MISSPELT_COMMAND, arguments=arguments))
    return Routed(replace(incoming, route=WRONG_CHAT, arguments=(command,)))


async def _as_reply(ctx: UpdateContext, incoming: Incoming) -> Routed | None:
    if not (replied := incoming.replied):
        return None
    if incoming.speaker and replied.author:
        is_own = replied.author.user_id == incoming.speaker.user_id
        logged = is_own and await message_log.find(
            ctx.connection, incoming.chat_id, replied.message_id
        )
        is_read = logged and logged.effect and (incoming.chat_id < 0 or logged.chosen_group)
        return Routed(replace(incoming, route=REPLY_TO_OWN)) if is_read else None
    if not (found := await cards.at_message(ctx.connection, incoming.chat_id, replied.message_id)):
        return None
    group_id, subject = found
    reply = replace(incoming, route=f"reply {subject.kind}", arguments=(str(subject.id),))
    for_prompt = await _to_a_prompt(ctx, subject.id, reply) if subject.kind == DRAFT else None
    # An anonymous remark on a card is not worth a question about who made it.
    if not (for_prompt or incoming.speaker):
        return None
    routed = Routed(for_prompt or reply, None if group_id == NO_GROUP else group_id)
    return (
        routed if ctx.runtime.routes.find(routed.incoming, in_group=group_id != NO_GROUP) else None
    )


async def _to_a_prompt(ctx: UpdateContext, draft_id: int, reply: Incoming) -> Incoming | None:
    prompt = await drafts.prompt_of(ctx.connection, draft_id, REPLY)
    if prompt is None:
        return None
    is_open, command = prompt
    if is_open:
        # The reply was refused, so its edit counts as a new reply.
        return replace(reply, is_edit=False)
    if not reply.is_edit:
        return None
    if command and command.startswith("/"):
        return replace(reply, route=command, arguments=())
    return replace(reply, route=EDIT_NOT_APPLIED, arguments=("",))


def _names(ctx: UpdateContext) -> set[str]:
    return ctx.runtime.routes.commands | ctx.runtime.routes.aliases.keys()


async def _language(ctx: UpdateContext, incoming: Incoming) -> str:
    # A private chat has none stored before its first message.
    own = incoming.speaker.language if incoming.speaker and incoming.chat_id > 0 else None
    return await chats.language_of(ctx.connection, incoming.chat_id) or language_for(own)
