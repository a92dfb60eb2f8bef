"""Asking how to share a bill for a period in which people moved in or out."""

from bot.chat.contexts import MemberContext
from bot.delivery.outbound.screen import Choice
from bot.features.expenses.views import days_lived as view
from domain.expenses.model.expenses import Terms
from domain.expenses.service import sharing


async def offer_days_lived(ctx: MemberContext, terms: Terms) -> Terms:
    """One answer holds for all the bills of a message."""
    lived = await sharing.by_days_lived(ctx.tx, terms)
    if lived is None:
        return terms
    words = ctx.words
    choices = [Choice(view.by_days_label(words), "lived"), Choice(view.as_now_label(words), "now")]
    answer = ctx.choose("days lived", view.days_lived(words, ctx.names, lived), choices)
    return lived if answer == "lived" else terms
