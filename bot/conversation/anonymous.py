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
    if said.is_edit:
        unclaimed = await drafts.of_origin(connection, occasion.group.id, said.origin)
        if not unclaimed or unclaimed.said.speaker:
            return
        # A draft is replaced only by something that has moved on, as an answer shows.
        said = replace(said, is_edit=False).answering(WHO, "")
    address = said.address
    if said.route == "/payto" and said.typed.text:
        # Account details typed in a group are neither kept nor quoted.
        said, address = replace(said, typed=Typed("…")), replace(address, reply_to=None)
    text, choice = mishaps.who_is_it(words)
    if draft := await drafts.keep(connection, occasion.group.id, said, WHO, [choice]):
        screen = general.question(words, text, [choice], draft.id, draft.version)
        if draft.version == 1:
            occasion.mail.posted.append(Posted(screen, address, draft.subject))
        else:
            occasion.redraw(draft.subject, lambda _: screen)
