"""Anonymous admins and channels: their command waits until someone taps as themselves."""

from dataclasses import replace

from bot.chat import drafts
from bot.chat.contexts import Occasion
from bot.chat.incoming import Said
from bot.chat.views import error_messages, general
from bot.delivery.outbound.mail import Posted
from bot.language.text.typed import Typed

WHO = "who"


async def ask_who(occasion: Occasion, said: Said) -> None:
    connection, words = occasion.work.connection, occasion.group_words
    is_still_open = await drafts.of_origin(connection, occasion.group.id, said.origin) is not None
    address = said.address
    if said.route == "/payto" and said.typed.text:
        # Account details typed in a group are neither kept nor quoted.
        said, address = replace(said, typed=Typed("…")), replace(address, reply_to=None)
    text, choice = error_messages.who_is_it(words)
    if draft := await drafts.keep(connection, occasion.group.id, said, WHO, [choice]):
        screen = general.question(words, text, [choice], draft.id, draft.version)
        occasion.redraw(draft.subject, lambda _: screen)
        if not is_still_open:
            occasion.mail.posted.append(Posted(screen, address, draft.subject))
