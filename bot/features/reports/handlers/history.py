"""/history: expenses and confirmed payments, searched and paged."""

import re

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton
from bot.features.expenses.handlers.cards import post_again
from bot.features.reports.views.history import LATEST_PAYMENTS, PAGE, HistoryPage
from bot.language.commands.search import read_search
from domain.expenses.service.expenses import find
from domain.expenses.store import expenses
from domain.people.store import trips
from domain.reports.model import Search
from domain.reports.service import keep_search
from domain.reports.store import searches


async def history(ctx: MemberContext) -> None:
    typed = ctx.incoming.typed
    if number := re.fullmatch(r"[#№](\d{1,9})", typed.text):
        return await post_again(ctx, await find(ctx.tx, int(number[1])))
    search = Search()
    if typed.text:
        search = read_search(typed, ctx.parse_context, await trips.of_group(ctx.tx))
    return await page_of_expenses(ctx, await keep_search(ctx.tx, search), 0)


async def page_of_expenses(ctx: MemberContext, search_id: int, place: int) -> None:
    page, tx = await _page(ctx, search_id, place), ctx.tx
    found = await searches.expenses_beside(tx, tx.roster, page.search, place, PAGE + 1)
    is_first = place == 0 or (place < 0 and len(found) <= PAGE)
    payments = (
        await searches.payments_beside(tx, tx.roster, page.search, 0, LATEST_PAYMENTS + 1)
        if is_first and page.search.fits_payments
        else []
    )
    ctx.show(page.of_expenses(found, await expenses.previous_versions(tx, found), payments))


async def page_of_payments(ctx: MemberContext, search_id: int, place: int) -> None:
    page, tx = await _page(ctx, search_id, place), ctx.tx
    found = await searches.payments_beside(tx, tx.roster, page.search, place, PAGE + 1)
    ctx.show(page.of_payments(found))


async def _page(ctx: MemberContext, search_id: int, place: int) -> HistoryPage:
    search = await searches.find(ctx.tx, search_id)
    if search is None:
        raise DeadButton
    return HistoryPage(ctx.words, ctx.names, ctx.tx.today, search, search_id, place)
