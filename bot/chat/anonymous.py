"""Anonymous admins and channels: their command waits until someone taps as themselves."""

from dataclasses import replace

from bot.chat import drafts
from bot.chat.contexts import GroupContext
from bot.chat.incoming import Incoming
from bot.chat.views import error_messages, general
from bot.delivery.outbound.mail import Posted
from bot.language.text.typed import Typed

WHO = "who"


async def ask_who(ctx: GroupContext, incoming: Incoming) -> None:
    connection, words = ctx.tx.connection, ctx.group_words
    is_still_open = await drafts.of_origin(connection, ctx.group.id, incoming.origin) is not None
    address = incoming.address
    if incoming.route == "/payto" and incoming.typed.text:
        # Account details typed in a group are neither kept nor quoted.
        incoming, address = replace(incoming, typed=Typed("…")), replace(address, reply_to=None)
    text, choice = error_messages.who_is_it(words)
    if draft := await drafts.keep(connection, ctx.group.id, incoming, WHO, [choice]):
        screen = general.question(words, text, [choice], draft.id, draft.version)
        ctx.redraw(draft.subject, lambda _: screen)
        if not is_still_open:
            ctx.mail.posted.append(Posted(screen, address, draft.subject))
