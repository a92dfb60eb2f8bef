"""/balance, /why, /history and /stats."""

import re
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.private.access import require_to_see_all
from bot.delivery.outbound.messages import Attachment
from bot.features.conversions.rate_service import refresh_rates
from bot.features.expenses.handlers.cards import post_again
from bot.features.payments.handlers.payments import other_party
from bot.features.reports.views import balances as view
from bot.features.reports.views import stats as stats_view
from bot.features.reports.views.chart import Chart, draw_chart
from bot.features.reports.views.history import HistoryPage
from bot.language.commands.payment import read_payment
from bot.language.commands.search import read_search
from bot.language.text.vocabulary import Term, is_just
from bot.language.values.dates import read_span
from bot.language.values.lookups import CATEGORIES, category_of_tag
from bot.subprocesses import run_capped
from domain.conversions import service as conversions
from domain.core.model.groups import Trip
from domain.core.model.periods import Period
from domain.expenses.service.expenses import find
from domain.payments.service import balances
from domain.people.service import trips
from domain.reports import service as reports
from domain.reports.model import Search, Spending


async def balance(ctx: MemberContext) -> None:
    await turn_balance_page(ctx, 0)


async def turn_balance_page(ctx: MemberContext, page: int) -> None:
    standing, own = await balances.current(ctx.tx), ctx.group.currency
    foreign = [currency.code for currency in standing.nets if currency != own]
    known = {}
    if own and foreign:
        await refresh_rates(ctx, foreign, own.code)
        known = await conversions.known_rates(ctx.tx, foreign, own.code)
    ctx.show(view.nets(ctx.words, ctx.group, standing, known, page))


async def why(ctx: MemberContext) -> None:
    reading = read_payment(ctx.incoming.typed, ctx.parse_context)
    if reading.everyone:
        raise Rejected(view.one_at_a_time(ctx.words))
    member = await other_party(ctx, reading) if reading.person else None
    await turn_why_page(ctx, (member or ctx.me).id, 0)


async def turn_why_page(ctx: MemberContext, member_id: int, page: int) -> None:
    member_id = ctx.tapped_member(member_id).id
    if member_id != ctx.me.id:
        require_to_see_all(ctx)
    breakdown = await reports.breakdown(ctx.tx, member_id)
    if not breakdown:
        # A refusal is rolled back, so a mistyped @username leaves no member behind.
        raise Rejected(view.nothing_recorded(ctx.words, ctx.names(member_id)))
    standing, plan = await balances.show_plan(ctx.tx, ctx.actor)
    ctx.show(view.explanation(ctx.words, ctx.group, member_id, breakdown, standing, plan, page))


async def history(ctx: MemberContext) -> None:
    typed = ctx.incoming.typed
    if number := re.fullmatch(r"[#№](\d{1,9})", typed.text):
        return await post_again(ctx, await find(ctx.tx, int(number[1])))
    search = Search()
    if typed.text:
        search = read_search(typed, ctx.parse_context, await trips.of_group(ctx.tx))
    return await page_of_expenses(ctx, await reports.keep_search(ctx.tx, ctx.actor, search), 0)


async def page_of_expenses(ctx: MemberContext, search_id: int, cursor: int) -> None:
    page = await _history_page(ctx, search_id, cursor)
    ctx.show(page.of_expenses(await reports.find_expenses(ctx.tx, page.search, cursor)))


async def page_of_payments(ctx: MemberContext, search_id: int, cursor: int) -> None:
    page = await _history_page(ctx, search_id, cursor)
    ctx.show(page.of_payments(await reports.find_payments(ctx.tx, page.search, cursor)))


async def _history_page(ctx: MemberContext, search_id: int, cursor: int) -> HistoryPage:
    search = await reports.find_search(ctx.tx, search_id)
    if search is None:
        raise DeadButton
    if not (ctx.sees_all or ctx.me.id in search.member_ids):
        search = replace(search, member_ids=(*search.member_ids, ctx.me.id))
    return HistoryPage(ctx.words, ctx.names, ctx.tx.today, search, search_id, cursor)


async def stats(ctx: MemberContext) -> None:
    period, trip, category = await _read_filters(ctx)
    title = stats_view.title(ctx.words, period, trip, category, ctx.tx.today)
    # The handler runs again once the picture is drawn. Its caption must use the same figures.
    spendings = []
    if "picture" not in ctx.fetcher.results:
        spendings = await reports.spending(ctx.tx, period, trip, category, _category_key)
        if not spendings:
            return ctx.reply(
                stats_view.nothing(ctx.words, is_filtered=bool(ctx.incoming.typed.text))
            )

    async def draw() -> tuple[list[Spending], Chart]:
        language, roster = ctx.words.language, ctx.tx.roster
        return spendings, await run_capped(draw_chart, language, title, spendings, roster)

    drawn, chart = ctx.fetcher.get("picture", draw)
    caption = stats_view.caption(ctx.words, ctx.names, title, drawn, chart.key)
    return ctx.reply(caption, attachment=Attachment("photo", "spending.png", chart.png))


async def _read_filters(ctx: MemberContext) -> tuple[Period | None, Trip | None, str | None]:
    """A trip's name comes before a period, since a trip may be called "May 2026"."""
    words = ctx.incoming.typed.text.split()
    tags = [word[1:] for word in words if word.startswith("#") and word != "#"]
    rest = [word for word in words if not word.startswith("#")]
    category = _category_key(tags[0]) if tags else None
    if len(tags) > 1:
        raise Rejected(stats_view.usage(ctx.words))
    if not rest:
        return None, None, category
    names = [rest, rest[1:]] if is_just(rest[0], ctx.parse_context, Term.TRIP) else [rest]
    for name in names:
        if trip := await reports.trip_named(ctx.tx, " ".join(name)):
            return None, trip, category
    if period := read_span(" ".join(rest), ctx.parse_context):
        return period, None, category
    raise Rejected(stats_view.usage(ctx.words))


def _category_key(category: str) -> str:
    """A tag has no spaces, so `#dining_out` finds an imported "Dining out"."""
    key = category_of_tag(category)
    return key if key in CATEGORIES else key.replace("_", " ").capitalize()
