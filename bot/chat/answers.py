"""Answers to the bot's questions: what was said is run again, now with the answer."""

from dataclasses import replace

from bot.chat import drafts, questions
from bot.chat.contexts import ChatContext, MemberContext
from bot.chat.drafts import Draft
from bot.chat.interruptions import Rejected
from bot.chat.private import access, choosing
from bot.chat.running import run_again
from bot.chat.views import general
from bot.delivery.outbound.screen import Choice
from bot.language.commands.requests import says
from bot.language.text.vocabulary import Talk


async def answer_by_button(ctx: ChatContext, draft_id: int, version: int, place: int) -> None:
    draft = await _asked_here(ctx, draft_id)
    if draft and draft.version != version and ctx.runtime.routes.for_question(draft.question):
        raise Rejected(general.draft_has_changed(ctx.words))
    if (
        not draft
        or draft.version != version
        or not general.NEVER_MIND <= place < len(draft.choices)
    ):
        raise Rejected(general.question_is_closed(ctx.words))
    if (asked := draft.incoming.speaker) and not _is_asked(ctx, draft):
        raise Rejected(general.question_is_for(ctx.words, asked.name))
    if place == general.NEVER_MIND:
        dropped = general.dropped(ctx.words)
        ctx.toast = dropped.text
        return await questions.close(ctx, draft, dropped)
    return await _answer(ctx, draft, draft.choices[place])


async def _answer(ctx: ChatContext, draft: Draft, choice: Choice) -> None:
    incoming = draft.incoming.answering(draft.question, choice.answer)
    if await run_again(ctx, replace(incoming, key=ctx.incoming.key, speaker=ctx.speaker)):
        await questions.close(ctx, draft, general.answered(choice))


async def answer_by_reply(ctx: ChatContext, draft_id: int) -> None:
    draft = await _asked_here(ctx, draft_id)
    if not draft or not _is_asked(ctx, draft):
        return
    editor = ctx.runtime.routes.for_question(draft.question)
    if editor and isinstance(ctx, MemberContext):
        access.require_to_run(ctx, editor)
        await editor.handle(ctx, draft_id)
        return
    reply = ctx.incoming
    if draft.question == choosing.QUESTION and (choice := draft.choice_named(reply.typed.text)):
        await _answer(ctx, draft, choice)
        return
    if not draft.question.startswith(questions.REPLY):
        if says(reply.typed, ctx.words.language, Talk.THANKS):
            return
        raise Rejected(general.question_needs_a_tap(ctx.words))
    incoming = replace(
        draft.incoming,
        chat_id=reply.chat_id,
        thread_id=reply.thread_id,
        message_id=reply.message_id,
        sent_at=reply.sent_at,
        key=reply.key,
        origin=reply.origin,
        file=reply.file or draft.incoming.file,
    )
    if key := draft.question.removeprefix(questions.REPLY):
        incoming = incoming.answering(key, reply.typed.text)
    else:
        incoming = replace(incoming, typed=reply.typed)
    if await run_again(ctx, incoming):
        await questions.close(ctx, draft, general.answered_below(ctx.words))


async def _asked_here(ctx: ChatContext, draft_id: int) -> Draft | None:
    """A question that was put in the group cannot be answered from a private chat."""
    draft = await drafts.find(ctx.connection, ctx.mail.group_id, draft_id)
    return draft if draft and (draft.incoming.chat_id > 0) == ctx.is_private else None


def _is_asked(ctx: ChatContext, draft: Draft) -> bool:
    asked = draft.incoming.speaker
    return asked is not None and asked.user_id == ctx.speaker.user_id
