"""/history: expenses and confirmed payments, searched and paged."""

import re

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton
from bot.chat.routes import routes
from bot.features.expenses.handlers.cards import post_again
from bot.features.reports.views.history import LATEST_PAYMENTS, PAGE, HistoryPage
from bot.language.commands.search import read_search
from domain.expenses.service.expenses import find
from domain.expenses.store import expenses
from domain.people.store import trips
from domain.reports.model.searches import Search
from domain.reports.service.searches import keep
from domain.reports.store import searches


@routes.command("history")
async def history(turn: Turn) -> None:
    typed = turn.said.typed
    if number := re.fullmatch(r"[#№](\d{1,9})", typed.text):
        return await post_again(turn, await find(turn.work, int(number[1])))
    search = Search()
    if typed.text:
        search = read_search(typed, turn.context, await trips.of_group(turn.work))
    return await page_of_expenses(turn, await keep(turn.work, search), 0)


@routes.tap("history")
async def page_of_expenses(turn: Turn, search_id: int, place: int) -> None:
    page, work = await _page(turn, search_id, place), turn.work
    found = await searches.expenses_beside(work, work.roster, page.search, place, PAGE + 1)
    is_first = place == 0 or (place < 0 and len(found) <= PAGE)
    payments = (
        await searches.payments_beside(work, work.roster, page.search, 0, LATEST_PAYMENTS + 1)
        if is_first and page.search.fits_payments
        else []
    )
    turn.show(page.of_expenses(found, await expenses.previous_versions(work, found), payments))


@routes.tap("payments_made")
async def page_of_payments(turn: Turn, search_id: int, place: int) -> None:
    page, work = await _page(turn, search_id, place), turn.work
    found = await searches.payments_beside(work, work.roster, page.search, place, PAGE + 1)
    turn.show(page.of_payments(found))


async def _page(turn: Turn, search_id: int, place: int) -> HistoryPage:
    search = await searches.find(turn.work, search_id)
    if search is None:
        raise DeadButton
    return HistoryPage(turn.words, turn.names, turn.work.today, search, search_id, place)
