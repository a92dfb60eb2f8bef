"""A tap's data can be anything, so it is held against the message that it was made on."""

from telegram import CallbackQuery, Message

from bot.chat.contexts import ChatContext, UpdateContext
from bot.chat.incoming import Incoming
from bot.delivery.chats import Chat
from bot.delivery.outbound import cards


async def is_from_adopted_group(ctx: UpdateContext, here: Chat, incoming: Incoming) -> bool:
    """Such a card's numbers mean other things in the group that the chat now has."""
    if here.adopted_group_id is None:
        return False
    card = await cards.at_message(ctx.connection, incoming.chat_id, incoming.message_id)
    return card is not None and card[0] == here.adopted_group_id


def was_offered(query: CallbackQuery) -> bool:
    return query.data in _offered(query)


def spare_another_message(ctx: ChatContext, query: CallbackQuery) -> None:
    """Made-up data must not turn a payment's card into, say, a page of the history."""
    actions = {data.partition(":")[0] for data in _offered(query)}
    if actions and (query.data or "").partition(":")[0] not in actions:
        mail, tapped_id = ctx.mail, ctx.tapped_message_id
        mail.posted = [posted for posted in mail.posted if posted.edits != tapped_id]


def _offered(query: CallbackQuery) -> list[str]:
    """The data of the tapped message's buttons, as Telegram has them."""
    markup = query.message.reply_markup if isinstance(query.message, Message) else None
    rows = markup.inline_keyboard if markup else ()
    return [str(button.callback_data) for row in rows for button in row if button.callback_data]
