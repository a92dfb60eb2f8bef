"""Running one handler. If it is refused or asks a question, its writes are rolled back."""

from dataclasses import replace

from markupsafe import Markup

from bot.chat import message_log, questions
from bot.chat.contexts import ChatContext, MemberContext
from bot.chat.groups import announce
from bot.chat.incoming import Incoming
from bot.chat.interruptions import DeadButton, Prompt, Question, Rejected
from bot.chat.private import access
from bot.chat.views import error_messages, general
from bot.chat.views.ambiguities import question_for
from bot.chat.views.names import NAME_CHARACTERS
from bot.delivery import chats
from bot.delivery.outbound import outbox
from bot.delivery.outbound.cards import NO_GROUP
from bot.delivery.outbound.outbox import FAIR_SHARE, Cause, MessageKind
from bot.delivery.outbound.screen import shortened
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import Typed, prefixed
from domain.core.model.groups import Group
from domain.core.model.members import Roster
from domain.core.model.refusals import Refusal
from domain.core.service.runner import commits, savepoint


async def run(ctx: ChatContext, *, announces: bool = True) -> bool:
    """Run the handler for what was said. False if it was refused, and may be tried again.

    Unless it `announces`, its events wait, and are announced with those of the next handler.
    """
    member_ctx = ctx if isinstance(ctx, MemberContext) else None
    route = ctx.runtime.routes.find(ctx.incoming, in_group=member_ctx is not None)
    arguments = route.arguments(ctx.incoming.arguments) if route else None
    if route is None or arguments is None:
        _refuse(ctx, general.button_is_dead(ctx.words))
        return False

    tx = member_ctx.tx if member_ctx else None
    roll_back = await savepoint(ctx.connection, f"handler_{ctx.depth}", tx)
    posted, redraws = [*ctx.mail.posted], {**ctx.mail.redraws}
    stop: Exception | None = None
    try:
        if member_ctx:
            access.require_to_run(member_ctx, route)
        await route.handle(ctx, *arguments)
        if member_ctx:
            access.require_to_keep_changes(member_ctx, route)
    except DeadButton:
        stop = Rejected(general.button_is_dead(ctx.words))
    except (Refusal, Rejected, Question, Ambiguous, Prompt) as interruption:
        stop = interruption
    # Worded before the rollback, since it may name a member whom the rollback removes.
    refusal = _wording(ctx, stop) if isinstance(stop, Refusal | Rejected) else None

    if stop and not commits(stop):
        await roll_back()
        ctx.mail.posted, ctx.mail.redraws = posted, redraws
    is_done = not (stop or ctx.is_deferred)
    if is_done and ctx.runtime.routes.cannot_run_again(ctx.incoming):
        await message_log.record_effect(ctx.connection, ctx.incoming)
    if member_ctx:
        await member_ctx.tx.react()
        events = [*member_ctx.tx.events]
        if announces:
            await announce(member_ctx)
        for observe in ctx.runtime.routes.observers if is_done else ():
            await observe(member_ctx, events, member_ctx.mail.posted[len(posted) :])

    match stop:
        case Question():
            await questions.ask(ctx, stop)
        case Ambiguous():
            await questions.ask(ctx, Question(stop.key, *question_for(ctx.words, stop)))
        case Prompt():
            await questions.prompt(ctx, stop)
    is_repeat = isinstance(stop, Refusal) and stop.replayed and not ctx.tapped_message_id
    if refusal and not is_repeat:
        _refuse(ctx, refusal)
    return refusal is None or (isinstance(stop, Rejected) and stop.is_final)


async def run_again(ctx: ChatContext, incoming: Incoming, *, announces: bool = True) -> bool:
    """Run a stored or derived message as part of this update, sharing its mail."""
    if incoming.route.startswith("/"):
        # These belonged to the reply or the button that led to the command.
        incoming = replace(incoming, arguments=())
    speaker, depth = incoming.speaker or ctx.speaker, ctx.depth + 1
    inner = replace(ctx, incoming=incoming, speaker=speaker, depth=depth, is_deferred=False)
    # A message that waited for the group's currency may be from another kind of chat.
    if incoming.chat_id != ctx.here.id and (incoming.chat_id > 0 or ctx.is_private):
        inner.here = await chats.find(ctx.connection, incoming.chat_id) or ctx.here
    ctx.is_deferred = True
    went_through = await run(inner, announces=announces)
    ctx.toast, ctx.pop_up = inner.toast, inner.pop_up
    return went_through


def _wording(ctx: ChatContext, stop: Refusal | Rejected) -> Markup:
    if isinstance(stop, Rejected):
        return stop.text
    group = ctx.group if isinstance(ctx, MemberContext) else Group(NO_GROUP, Roster())
    return ctx.runtime.explain(ctx.words, stop, group)


def _refuse(ctx: ChatContext, reason: Markup) -> None:
    if ctx.tapped_message_id is None:
        ctx.reply(reason, is_aside=True)
    else:
        ctx.toast, ctx.pop_up = reason, True


async def limit_replies(ctx: ChatContext, *, was_refused: bool) -> None:
    """Keep one member's flood from starving a chat.

    Every command is carried out, since a backlog after downtime looks just like a flood. Only
    replies that report no change are skipped, and the outbox sends the rest after other people's.
    """
    mail, sender_id = ctx.mail, ctx.speaker.user_id
    if not ctx.runtime.settings.send_limits:
        return
    mail.cause = Cause(sender_id)
    mail.is_awaited = not ctx.toast
    mail.asker = None if ctx.tapped_message_id else shortened(ctx.speaker.name, NAME_CHARACTERS)
    # `/members remove @eli` is handed to a command that does change something.
    only_looked = ctx.runtime.routes.is_read_only(ctx.incoming.route) and not ctx.is_deferred
    changed_nothing = was_refused or only_looked
    if not changed_nothing or mail.redraws or not mail.posted:
        return
    waiting = await outbox.backlog(ctx.connection, ctx.here.id, sender_id)
    if waiting[MessageKind.FLOOD_NOTICE]:
        mail.posted.clear()
    elif waiting[MessageKind.ANSWER] >= FAIR_SHARE:
        mail.posted.clear()
        mail.cause = Cause(sender_id, MessageKind.FLOOD_NOTICE)
        ctx.reply(error_messages.flooding(ctx.words, ctx.speaker.name))
    else:
        mail.cause = Cause(sender_id, MessageKind.ANSWER)


async def run_as_command(
    ctx: MemberContext, command: str, typed: Typed, first_word: str = ""
) -> None:
    """For what belongs to another command, as `/members add Gus` does."""
    whole = prefixed(first_word, typed) if first_word else typed
    await run_again(ctx, replace(ctx.incoming, route=command, typed=whole))
