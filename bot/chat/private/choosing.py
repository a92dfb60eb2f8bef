"""Which group a command in the private chat is for. It asks only if there are several."""

from dataclasses import replace

from bot.chat import message_log, running
from bot.chat.contexts import ChatContext, MemberContext
from bot.chat.edits import run_edit
from bot.chat.incoming import Incoming
from bot.chat.interruptions import Question, Rejected
from bot.chat.private.entering import enter
from bot.chat.views import private as view
from bot.delivery import chats
from bot.delivery.chats import Chat
from domain.people.service import users

QUESTION = "group"


async def run_in_their_group(ctx: ChatContext) -> None:
    """The handler, in private, of every command that has only a group's."""
    incoming = ctx.incoming
    logged = await message_log.find(ctx.connection, incoming.chat_id, incoming.message_id)
    # A message stays with its first group, even if the speaker's groups have changed since.
    group_id = (logged and logged.chosen_group) or int(incoming.answers.get(QUESTION, 0))
    if group_id:
        chat = await chats.of_member(ctx.connection, group_id, ctx.speaker.user_id)
        if not (chat and chat.is_allowed(ctx.runtime.settings.allowed_chats)):
            raise Rejected(view.group_is_gone(ctx.words))
        return await run_in(ctx, chat)
    match await _candidates(ctx):
        case []:
            return ctx.reply(view.no_group(ctx.words, ctx.runtime.bot.username))
        case [only]:
            return await run_in(ctx, only)
        case several:
            titles = {str(chat.group_id): chat.title for chat in several}
            raise Question(QUESTION, *view.ask_which_group(ctx.words, titles))


async def run_in(ctx: ChatContext, chat: Chat) -> None:
    """Run the command as if it had been sent in that group."""

    async def handle(member_ctx: MemberContext) -> None:
        run = run_edit if member_ctx.incoming.is_edit else running.run
        went_through = await run(member_ctx)
        await running.limit_replies(member_ctx, was_refused=not went_through)

    # The question's tap is used up, so a refusal goes to the chat and not into an alert.
    inner = replace(ctx, incoming=_as_sent(ctx.incoming), tapped_message_id=None)
    inner.depth += 1
    ctx.is_deferred = True
    await enter(inner, chat, handle)


def _as_sent(incoming: Incoming) -> Incoming:
    """With the message's own key and not the tap's, so that a second delivery is a replay."""
    answers = {key: answer for key, answer in incoming.answers.items() if key != QUESTION}
    key = incoming.key if incoming.is_edit else incoming.origin
    return replace(incoming, key=key, answers=answers)


async def _candidates(ctx: ChatContext) -> list[Chat]:
    """The groups where the command can work or, failing those, where it can be told why not."""
    route = ctx.runtime.routes.in_group[ctx.incoming.route]
    usable: list[Chat] = []
    others: list[Chat] = []
    for group_id, me, has_net in await users.memberships(ctx.connection, ctx.speaker.user_id):
        chat = await chats.of_group(ctx.connection, group_id)
        if not (me.has_joined and chat and chat.is_allowed(ctx.runtime.settings.allowed_chats)):
            continue
        may_run = me.is_insider or (route.shows_own_part and has_net)
        # A chat that has only muted the bot is still offered, since it may be the one meant.
        was_removed = not chat.reachable and chat.added_by is None
        (usable if may_run and (route.read_only or not was_removed) else others).append(chat)
    return sorted(usable or others, key=lambda chat: chat.active_on, reverse=True)
