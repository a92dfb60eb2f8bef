"""Keeping one member's flood from starving a chat.

Every command is carried out, since a backlog after downtime looks just like a flood. Only replies
that report no change are skipped, and the outbox sends the rest behind other people's.
"""

from bot.chat.commands import READ_ONLY
from bot.chat.contexts import Exchange
from bot.chat.views import error_messages
from bot.delivery.outbound import outbox
from bot.delivery.outbound.outbox import FAIR_SHARE, Cause, Worth


async def ration(exchange: Exchange, *, was_refused: bool) -> None:
    mail, sender_id = exchange.mail, exchange.speaker.user_id
    if not exchange.runtime.settings.send_limits:
        return
    mail.cause = Cause(sender_id)
    # `/members remove @eli` is handed to a command that does change something.
    only_looked = exchange.said.route in READ_ONLY and not exchange.is_deferred
    changed_nothing = was_refused or only_looked
    if not changed_nothing or mail.redraws or not mail.posted:
        return
    waiting = await outbox.backlog(exchange.connection, exchange.here.id, sender_id)
    if waiting[Worth.FLOOD_NOTICE]:
        mail.posted.clear()
    elif waiting[Worth.ANSWER] >= FAIR_SHARE:
        mail.posted.clear()
        mail.cause = Cause(sender_id, Worth.FLOOD_NOTICE)
        exchange.reply(error_messages.flooding(exchange.words, exchange.speaker.name))
    else:
        mail.cause = Cause(sender_id, Worth.ANSWER)
