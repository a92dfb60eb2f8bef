"""Anonymous admins and channels: their command waits until someone taps as themselves."""

from dataclasses import replace

from bot.conversation import drafts
from bot.conversation.said import Said
from bot.conversation.turn import Occasion
from bot.delivery.mail import Posted
from bot.parsing.typed import Typed
from bot.views import general, mishaps

WHO = "who"


async def ask_who(occasion: Occasion, said: Said) -> None:
    connection, words = occasion.work.connection, occasion.group_words
    is_still_open = await drafts.of_origin(connection, occasion.group.id, said.origin) is not None
    address = said.address
    if said.route == "/payto" and said.typed.text:
        # Account details typed in a group are neither kept nor quoted.
        said, address = replace(said, typed=Typed("…")), replace(address, reply_to=None)
    text, choice = mishaps.who_is_it(words)
    if draft := await drafts.keep(connection, occasion.group.id, said, WHO, [choice]):
        screen = general.question(words, text, [choice], draft.id, draft.version)
        occasion.redraw(draft.subject, lambda _: screen)
        if not is_still_open:
            occasion.mail.posted.append(Posted(screen, address, draft.subject))
