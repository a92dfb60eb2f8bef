"""/stats."""

from dataclasses import dataclass

from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.delivery.outbound.messages import Attachment
from bot.features.reports.views import stats as view
from bot.features.reports.views.chart import Chart, draw_in
from bot.language.text.labels import is_just
from bot.language.text.vocabulary import Term
from bot.language.values.categories import CATEGORIES, category_of_tag
from bot.language.values.dates import read_span
from bot.subprocesses import run_capped
from domain.core.model.groups import Trip
from domain.core.model.periods import Period
from domain.reports.model.spending import Spending
from domain.reports.service import spending


@dataclass(frozen=True, slots=True)
class _Picture:
    spendings: list[Spending]
    chart: Chart


@routes.command("stats")
async def stats(turn: Turn) -> None:
    period, trip, category = await _asked(turn)
    title = view.title(turn.words, period, trip, category, turn.work.today)
    # The second run of this handler has the picture, and keeps the figures that it shows.
    spendings = []
    if "picture" not in turn.outside.fetched:
        spendings = await spending.of(turn.work, period, trip, category, _category_key)
        if not spendings:
            return turn.reply(view.nothing(turn.words, is_filtered=bool(turn.said.typed.text)))

    async def draw() -> _Picture:
        chart = await run_capped(draw_in, turn.words.language, title, spendings, turn.work.roster)
        return _Picture(spendings, chart)

    picture = turn.outside.get("picture", draw)
    caption = view.caption(turn.words, turn.names, title, picture.spendings, picture.chart.key)
    return turn.reply(caption, attachment=Attachment("photo", "spending.png", picture.chart.png))


async def _asked(turn: Turn) -> tuple[Period | None, Trip | None, str | None]:
    """A trip's name comes before a period, since a trip may be called "May 2026"."""
    words = turn.said.typed.text.split()
    tags = [word[1:] for word in words if word.startswith("#") and word != "#"]
    rest = [word for word in words if not word.startswith("#")]
    category = _category_key(tags[0]) if tags else None
    if len(tags) > 1:
        raise Rejected(view.usage(turn.words))
    if not rest:
        return None, None, category
    names = [rest, rest[1:]] if is_just(rest[0], turn.context, Term.TRIP) else [rest]
    for name in names:
        if trip := await spending.trip_named(turn.work, " ".join(name)):
            return None, trip, category
    if period := read_span(" ".join(rest), turn.context):
        return period, None, category
    raise Rejected(view.usage(turn.words))


def _category_key(category: str) -> str:
    """A tag has no spaces, so `#dining_out` finds an imported "Dining out"."""
    key = category_of_tag(category)
    return key if key in CATEGORIES else key.replace("_", " ").capitalize()
