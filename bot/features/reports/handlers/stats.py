"""/stats."""

from dataclasses import dataclass

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.delivery.outbound.messages import Attachment
from bot.features.reports.views import stats as view
from bot.features.reports.views.chart import Chart, draw_in
from bot.language.text.vocabulary import Term, is_just
from bot.language.values.dates import read_span
from bot.language.values.lookups import CATEGORIES, category_of_tag
from bot.subprocesses import run_capped
from domain.core.model.groups import Trip
from domain.core.model.periods import Period
from domain.reports import service as reports
from domain.reports.model import Spending


@dataclass(frozen=True, slots=True)
class _Picture:
    spendings: list[Spending]
    chart: Chart


async def stats(ctx: MemberContext) -> None:
    period, trip, category = await _read_filters(ctx)
    title = view.title(ctx.words, period, trip, category, ctx.tx.today)
    # The handler runs again once the picture is drawn. Its caption must use the same figures.
    spendings = []
    if "picture" not in ctx.fetcher.results:
        spendings = await reports.spending(ctx.tx, period, trip, category, _category_key)
        if not spendings:
            return ctx.reply(view.nothing(ctx.words, is_filtered=bool(ctx.incoming.typed.text)))

    async def draw() -> _Picture:
        chart = await run_capped(draw_in, ctx.words.language, title, spendings, ctx.tx.roster)
        return _Picture(spendings, chart)

    picture = ctx.fetcher.get("picture", draw)
    caption = view.caption(ctx.words, ctx.names, title, picture.spendings, picture.chart.key)
    return ctx.reply(caption, attachment=Attachment("photo", "spending.png", picture.chart.png))


async def _read_filters(ctx: MemberContext) -> tuple[Period | None, Trip | None, str | None]:
    """A trip's name comes before a period, since a trip may be called "May 2026"."""
    words = ctx.incoming.typed.text.split()
    tags = [word[1:] for word in words if word.startswith("#") and word != "#"]
    rest = [word for word in words if not word.startswith("#")]
    category = _category_key(tags[0]) if tags else None
    if len(tags) > 1:
        raise Rejected(view.usage(ctx.words))
    if not rest:
        return None, None, category
    names = [rest, rest[1:]] if is_just(rest[0], ctx.parse_context, Term.TRIP) else [rest]
    for name in names:
        if trip := await reports.trip_named(ctx.tx, " ".join(name)):
            return None, trip, category
    if period := read_span(" ".join(rest), ctx.parse_context):
        return period, None, category
    raise Rejected(view.usage(ctx.words))


def _category_key(category: str) -> str:
    """A tag has no spaces, so `#dining_out` finds an imported "Dining out"."""
    key = category_of_tag(category)
    return key if key in CATEGORIES else key.replace("_", " ").capitalize()
