"""/history: expenses and confirmed payments, searched and paged."""

import re

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton
from bot.features.expenses.handlers.cards import post_again
from bot.features.reports.views.history import HistoryPage
from bot.language.commands.search import read_search
from domain.expenses.service.expenses import find
from domain.people.service import trips
from domain.reports import service as reports
from domain.reports.model import Search


async def history(ctx: MemberContext) -> None:
    typed = ctx.incoming.typed
    if number := re.fullmatch(r"[#№](\d{1,9})", typed.text):
        return await post_again(ctx, await find(ctx.tx, int(number[1])))
    search = Search()
    if typed.text:
        search = read_search(typed, ctx.parse_context, await trips.of_group(ctx.tx))
    return await page_of_expenses(ctx, await reports.keep_search(ctx.tx, ctx.actor, search), 0)


async def page_of_expenses(ctx: MemberContext, search_id: int, cursor: int) -> None:
    page = await _page(ctx, search_id, cursor)
    ctx.show(page.of_expenses(await reports.find_expenses(ctx.tx, page.search, cursor)))


async def page_of_payments(ctx: MemberContext, search_id: int, cursor: int) -> None:
    page = await _page(ctx, search_id, cursor)
    ctx.show(page.of_payments(await reports.find_payments(ctx.tx, page.search, cursor)))


async def _page(ctx: MemberContext, search_id: int, cursor: int) -> HistoryPage:
    search = await reports.find_search(ctx.tx, search_id)
    if search is None:
        raise DeadButton
    return HistoryPage(ctx.words, ctx.names, ctx.tx.today, search, search_id, cursor)
