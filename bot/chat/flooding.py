"""Keeping one member's flood from starving a chat.

Every command is carried out, since a backlog after downtime looks just like a flood. Only replies
that report no change are skipped, and the outbox sends the rest behind other people's.
"""

from bot.chat.commands import READ_ONLY
from bot.chat.contexts import ChatContext
from bot.chat.views import error_messages
from bot.delivery.outbound import outbox
from bot.delivery.outbound.outbox import FAIR_SHARE, Cause, Worth


async def ration(ctx: ChatContext, *, was_refused: bool) -> None:
    mail, sender_id = ctx.mail, ctx.speaker.user_id
    if not ctx.runtime.settings.send_limits:
        return
    mail.cause = Cause(sender_id)
    # `/members remove @eli` is handed to a command that does change something.
    only_looked = ctx.incoming.route in READ_ONLY and not ctx.is_deferred
    changed_nothing = was_refused or only_looked
    if not changed_nothing or mail.redraws or not mail.posted:
        return
    waiting = await outbox.backlog(ctx.connection, ctx.here.id, sender_id)
    if waiting[Worth.FLOOD_NOTICE]:
        mail.posted.clear()
    elif waiting[Worth.ANSWER] >= FAIR_SHARE:
        mail.posted.clear()
        mail.cause = Cause(sender_id, Worth.FLOOD_NOTICE)
        ctx.reply(error_messages.flooding(ctx.words, ctx.speaker.name))
    else:
        mail.cause = Cause(sender_id, Worth.ANSWER)
