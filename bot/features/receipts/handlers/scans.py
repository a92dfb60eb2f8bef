"""A picture's card: it says that the picture is being read, and then becomes the draft.

Until there is a draft, the card also takes the amount in a reply.
"""

from dataclasses import replace

from markupsafe import Markup

from bot.chat import drafts, questions
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.drafts import Draft
from bot.chat.interruptions import Question
from bot.chat.running import run, run_again
from bot.delivery import chats
from bot.delivery.inbound.workers import Fetcher
from bot.features.expenses.handlers import pictures
from bot.features.expenses.handlers.adding import AMOUNT
from bot.features.receipts import queue
from bot.features.receipts import views as view
from bot.features.receipts.views import Failure
from bot.scanning import reader
from domain.core.model import limits
from domain.receipts.model.receipts import Receipt
from domain.receipts.model.refusals import PictureTooLarge, ReaderNotInstalled, ScanRefusal

Outcome = Receipt | ScanRefusal | Failure

# The scanner cannot see the picture until this update has committed. If that takes longer, its
# next poll finds it.
_COMMIT_SECONDS = 0.1


async def request(ctx: MemberContext) -> None:
    incoming = ctx.incoming = replace(ctx.incoming, route="/add")
    assert incoming.file is not None
    earlier = await drafts.of_origin(ctx.connection, ctx.group.id, incoming.origin)
    is_same_picture = earlier and earlier.incoming.file == incoming.file
    if earlier and is_same_picture and (known := pictures.scanned(earlier.incoming.answers)):
        # Only the caption was edited.
        await run_again(ctx, pictures.with_scanned(incoming, known))
    elif not reader.is_installed():
        await _offer_to_type(ctx, view.explain(ctx.words, ReaderNotInstalled()))
    elif (incoming.file.size or 0) > limits.RECEIPT_BYTES:
        await _offer_to_type(ctx, view.explain(ctx.words, PictureTooLarge()))
    elif not await queue.has_room(ctx.connection, ctx.group.id):
        await _offer_to_type(ctx, view.explain(ctx.words, Failure.BUSY))
    elif draft := await _ask(ctx, view.reading(ctx.words)):
        await queue.add(ctx.connection, draft)
        ctx.runtime.scan_wakeup.notify_after(_COMMIT_SECONDS)


async def answer(group_ctx: GroupContext, fetcher: Fetcher, draft: Draft, outcome: Outcome) -> None:
    """Run the waiting message with what was read."""
    incoming = draft.incoming
    here = await chats.find(group_ctx.tx.connection, incoming.chat_id)
    assert here is not None
    ctx = MemberContext.resuming(group_ctx, fetcher, incoming, here)
    if not isinstance(outcome, Receipt):
        await _offer_to_type(ctx, view.explain(ctx.words, outcome))
    elif not await run(replace(ctx, incoming=pictures.with_scanned(incoming, outcome))):
        refusal = ctx.mail.posted.pop().screen.text
        await _offer_to_type(ctx, view.cannot_use(ctx.words, outcome.total, refusal))

    # Whatever is asked next takes the place of the card that says "reading".
    if asked := next((each for each in ctx.mail.posted if each.subject == draft.subject), None):
        ctx.mail.posted.remove(asked)
        ctx.redraw(draft.subject, lambda _: asked.screen)


async def _offer_to_type(ctx: MemberContext, reason: Markup) -> None:
    await _ask(ctx, view.type_it(ctx.words, reason, has_caption=bool(ctx.incoming.typed.text)))


async def _ask(ctx: MemberContext, text: Markup) -> Draft | None:
    key = AMOUNT if ctx.incoming.typed.text else ""
    return await questions.ask(ctx, Question(questions.REPLY + key, text, []))
