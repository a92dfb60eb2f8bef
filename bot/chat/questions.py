"""Putting a question to the speaker, and keeping what they said until they answer."""

from dataclasses import replace
from functools import partial

from bot.chat import drafts
from bot.chat.contexts import Exchange
from bot.chat.drafts import Draft
from bot.chat.interruptions import Prompt, Question
from bot.chat.views import general
from bot.chat.views.screen import Choice, Screen, plain

REPLY = "reply:"


async def ask(exchange: Exchange, question: Question) -> None:
    choices = [Choice(plain(choice.label), choice.answer) for choice in question.choices]
    said, mail = exchange.said, exchange.mail
    exchange.is_deferred = True
    draft = await drafts.keep(exchange.connection, mail.group_id, said, question.key, choices)
    if draft is None:
        return
    draw = question.draw or partial(general.question, exchange.words, question.text, choices)
    screen = draw(draft.id, draft.version)
    if draft.version > 1:
        mail.redraws[draft.subject] = lambda _: screen
    # An edit of an old message may be far from its last question, so it gets a new one.
    if draft.version == 1 or exchange.tapped_message_id is None:
        exchange.reply(screen, subject=draft.subject)


async def prompt(exchange: Exchange, prompt: Prompt) -> None:
    # A draft of its own, since a message that asks for a reply can never be redrawn.
    said = replace(exchange.said, origin=f"{REPLY}{exchange.said.key}")
    draft = await drafts.keep(
        exchange.connection,
        exchange.mail.group_id,
        said,
        REPLY + prompt.key,
        prompt_for=None if prompt.key else said.route,
    )
    if draft:
        speaker = exchange.speaker
        text = general.addressed_to(speaker.user_id, speaker.name, prompt.text)
        exchange.reply(Screen(text, asks_for_reply=True), subject=draft.subject)


async def close(exchange: Exchange, draft: Draft, closing: Screen) -> None:
    """Use the draft up, and take the buttons off its question."""
    if await drafts.use_up(exchange.connection, draft):
        exchange.mail.redraws[draft.subject] = lambda _: closing
