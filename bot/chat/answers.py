"""Answers to the bot's questions: what was said is run again, now with the answer."""

from dataclasses import replace

from bot.chat import drafts, questions
from bot.chat.contexts import Exchange, Turn
from bot.chat.drafts import Draft
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.chat.running import run_again
from bot.chat.views import general
from bot.features.expenses.handlers.draft_changes import correct_by_reply
from bot.features.expenses.handlers.drafts import READING
from bot.language.commands.requests import says
from bot.language.text.phrases import Talk


# Exclusive, since what is run again may need that, and a lock cannot safely be raised later.
@routes.tap("answer", exclusive=True, anywhere=True)
@routes.tap("answer", private=True)
async def answer_by_button(exchange: Exchange, draft_id: int, version: int, place: int) -> None:
    draft = await _asked_here(exchange, draft_id)
    if draft and draft.question == READING and draft.version != version:
        raise Rejected(general.draft_has_changed(exchange.words))
    if (
        not draft
        or draft.version != version
        or not general.NEVER_MIND <= place < len(draft.choices)
    ):
        raise Rejected(general.question_is_closed(exchange.words))
    if (asked := draft.said.speaker) and not _is_asked(exchange, draft):
        raise Rejected(general.question_is_for(exchange.words, asked.name))
    if place == general.NEVER_MIND:
        return await questions.close(exchange, draft, general.dropped(exchange.words))

    choice = draft.choices[place]
    said = draft.said.answering(draft.question, choice.answer)
    if await run_again(exchange, replace(said, key=exchange.said.key, speaker=exchange.speaker)):
        await questions.close(exchange, draft, general.answered(choice))
    return None


@routes.reply_to("draft", exclusive=True)
@routes.reply_to("draft", private=True)
async def answer_by_reply(exchange: Exchange, draft_id: int) -> None:
    draft = await _asked_here(exchange, draft_id)
    if not draft or not _is_asked(exchange, draft):
        return
    if draft.question == READING and isinstance(exchange, Turn):
        await correct_by_reply(exchange, draft_id)
        return
    reply = exchange.said
    if not draft.question.startswith(questions.REPLY):
        if says(reply.typed, exchange.words.language, Talk.THANKS):
            return
        raise Rejected(general.question_needs_a_tap(exchange.words))
    said = replace(
        draft.said,
        chat_id=reply.chat_id,
        thread_id=reply.thread_id,
        message_id=reply.message_id,
        sent_at=reply.sent_at,
        key=reply.key,
        origin=reply.origin,
        file=reply.file or draft.said.file,
    )
    if key := draft.question.removeprefix(questions.REPLY):
        said = said.answering(key, reply.typed.text)
    else:
        said = replace(said, typed=reply.typed)
    if await run_again(exchange, said):
        await drafts.use_up(exchange.connection, draft)


async def _asked_here(exchange: Exchange, draft_id: int) -> Draft | None:
    """A question that was put in the group cannot be answered from a private chat."""
    draft = await drafts.find(exchange.connection, exchange.mail.group_id, draft_id)
    return draft if draft and (draft.said.chat_id > 0) == exchange.is_private else None


def _is_asked(exchange: Exchange, draft: Draft) -> bool:
    asked = draft.said.speaker
    return asked is not None and asked.user_id == exchange.speaker.user_id
