"""What is said before a group has a currency is kept, and run again once it has one."""

from dataclasses import replace

from bot.chat import drafts, questions
from bot.chat.contexts import Turn
from bot.chat.running import run_again
from bot.chat.views import general
from bot.chat.views.screen import Choice
from bot.features.people.views import settings as view
from domain.core.model.money import Currency

CURRENCY = "currency"


async def keep_until_currency(turn: Turn) -> None:
    turn.is_deferred = True
    if draft := await drafts.keep(turn.connection, turn.group.id, turn.said, CURRENCY):
        turn.reply(view.kept_until_currency(turn.words), subject=draft.subject)


async def run_what_was_kept(turn: Turn, currency: Currency) -> None:
    for draft in await drafts.asking(turn.connection, turn.group.id, CURRENCY):
        # Its author may not be the one who tapped, so a refusal must be a message.
        await run_again(
            replace(turn, tapped_message_id=None), draft.said.answering(CURRENCY, currency.code)
        )
        await questions.close(turn, draft, general.answered(Choice(currency.code, currency.code)))
