"""What is said before a group has a currency is kept, and run again once it has one."""

from dataclasses import replace

from bot.chat import drafts, questions
from bot.chat.contexts import MemberContext
from bot.chat.running import run_again
from bot.chat.views import general
from bot.delivery.outbound.screen import Choice
from bot.features.people.views import settings as view
from domain.core.model.money import Currency

CURRENCY = "currency"


async def keep_until_currency(ctx: MemberContext) -> None:
    ctx.is_deferred = True
    if draft := await drafts.keep(ctx.connection, ctx.group.id, ctx.incoming, CURRENCY):
        ctx.reply(view.kept_until_currency(ctx.words), subject=draft.subject)


async def run_what_was_kept(ctx: MemberContext, currency: Currency) -> None:
    for draft in await drafts.asking(ctx.connection, ctx.group.id, CURRENCY):
        # Its author may not be the one who tapped, so a refusal must be a message.
        await run_again(
            replace(ctx, tapped_message_id=None), draft.incoming.answering(CURRENCY, currency.code)
        )
        await questions.close(ctx, draft, general.answered(Choice(currency.code, currency.code)))
