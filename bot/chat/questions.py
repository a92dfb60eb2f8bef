"""Putting a question to the speaker, and keeping what they said until they answer."""

from dataclasses import replace
from functools import partial

from bot.chat import drafts
from bot.chat.contexts import ChatContext, GroupContext
from bot.chat.drafts import Draft
from bot.chat.incoming import Incoming
from bot.chat.interruptions import Prompt, Question
from bot.chat.views import error_messages, general
from bot.delivery.outbound.mail import Posted
from bot.delivery.outbound.screen import Screen, plain
from bot.language.text.typed import Typed

REPLY = "reply:"
WHO = "who"


async def ask(ctx: ChatContext, question: Question) -> Draft | None:
    """A question whose key starts with `REPLY` is answered by a reply, as a prompt is."""
    choices = [replace(choice, label=plain(choice.label)) for choice in question.choices]
    incoming, mail = ctx.incoming, ctx.mail
    ctx.is_deferred = True
    draft = await drafts.keep(ctx.connection, mail.group_id, incoming, question.key, choices)
    if draft is None:
        return None
    draw = question.draw or partial(general.question, ctx.words, question.text, choices)
    screen = draw(draft.id, draft.version)
    if draft.version > 1:
        mail.redraws[draft.subject] = lambda _: screen
    # An edit of an old message may be far from its last question, so it gets a new one.
    if draft.version == 1 or ctx.tapped_message_id is None:
        ctx.reply(screen, subject=draft.subject)
    return draft


async def prompt(ctx: ChatContext, prompt: Prompt) -> None:
    # A draft of its own, since a message that asks for a reply can never be redrawn.
    incoming = replace(ctx.incoming, origin=f"{REPLY}{ctx.incoming.key}")
    draft = await drafts.keep(
        ctx.connection,
        ctx.mail.group_id,
        incoming,
        REPLY + prompt.key,
        prompt_for=None if prompt.key else incoming.route,
    )
    if draft:
        speaker = ctx.speaker
        text = general.addressed_to(speaker.user_id, speaker.name, prompt.text)
        ctx.reply(Screen(text, asks_for_reply=True), subject=draft.subject)


async def close(ctx: ChatContext, draft: Draft, closing: Screen) -> None:
    """Use the draft up, and redraw its question as `closing`. A prompt can only be deleted."""
    if draft.incoming.origin.startswith(REPLY):
        closing = replace(closing, asks_for_reply=True, removes=True)
    if await drafts.mark_used(ctx.connection, draft):
        ctx.mail.redraws[draft.subject] = lambda _: closing


def drop(ctx: ChatContext) -> None:
    """Delete the tapped question, which has no draft."""
    dropped = general.dropped(ctx.words)
    ctx.toast = dropped.text
    ctx.show(dropped)


async def ask_who(ctx: GroupContext, incoming: Incoming) -> None:
    """The command of an anonymous admin or a channel waits until someone taps as themselves."""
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
