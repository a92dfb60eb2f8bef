"""A glyph that the font lacks is a warning, and so fails any of these."""

import gettext
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from io import BytesIO

import pytest
from PIL import Image

from bot.features.reports.views.canvas import Canvas
from bot.features.reports.views.chart import Column, draw_chart, scale, timeline
from bot.language.catalogs import Words, words_in
from domain.core.model.members import Member, Roster
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.reports.model import Spending

ENGLISH = words_in("en")


def months(count):
    return [date(2024 + at // 12, at % 12 + 1, 1) for at in range(count)]


def spending(each=1000, people=3, categories=("food",), month_count=1, code="EUR"):
    """Everyone uses `each`, and the first pays for it all."""
    total = each * people
    return Spending(
        Money(total, ISO_CURRENCIES[code]),
        count=people,
        by_category=dict.fromkeys(categories, total // len(categories)),
        by_month=dict.fromkeys(months(month_count), total // month_count),
        paid_by_member={0: total},
        used_by_member=dict.fromkeys(range(people), each),
    )


def chart(*spendings, names=("Ana", "Ben", "Cleo"), title="Prague"):
    members = (Member(at, name) if isinstance(name, str) else name for at, name in enumerate(names))
    return draw_chart("en", title, spendings, Roster(members))


@pytest.fixture
def written(monkeypatch):
    texts, write = [], Canvas.text

    def record(canvas, x, baseline, text, *arguments, **options):
        texts.append(text)
        write(canvas, x, baseline, text, *arguments, **options)

    monkeypatch.setattr(Canvas, "text", record)
    return texts


def test_one_expense_needs_no_months_and_no_categories(written):
    assert chart(spending(people=1, categories=[None])).key is None
    assert written == [
        *("Prague", "€10.00", "1 expense", "By person", "Used", "Paid"),
        *("Ana", "€10.00", "€10.00"),
    ]


def test_currencies_are_never_added_up(written):
    chart(spending(), spending(code="CZK"), spending(code="JPY"))
    assert written[1:4] == ["€30.00", "3 expenses", "Not in this picture: CZK\xa030.00 and ¥3,000"]


def test_a_name_is_text_and_one_the_font_lacks_is_keyed_in_the_caption(written):
    names = ["$\\frac{x$", "Аня 👩‍👩‍👧", "山田 <b>", "🎉", Member(4, "प्रिया", "priya")]
    drawn = chart(spending(people=5), names=names, title="旅行")
    assert {"Spending", "$\\frac{x$", "Аня", "[1]", "[2]", "@priya"} <= set(written)
    assert drawn.key == "[1] 山田 &lt;b&gt;\n[2] 🎉"


def test_a_crowd_is_folded_and_nothing_is_left_out(written):
    categories = [f"kind {at}" for at in range(10)]
    chart(spending(people=200, categories=categories), names=map(str, range(200)))
    assert written[written.index("4 more") + 1] == "€800.00"
    assert written[-3:] == ["193 others", "€0.00", "€1,930.00"]


@pytest.mark.parametrize("each", [-3600, 0, 36 * 10**15])
def test_long_names_and_any_sum_stay_inside_the_margins(each):
    sums = spending(each, categories=["W" * 32, None], month_count=36, code="IDR")
    drawn = chart(*[sums] * 6, names=["W" * 64] * 3, title="W" * 200)
    picture = Image.open(BytesIO(drawn.png)).convert("L")
    left, top, right, bottom = picture.point(lambda shade: shade < 255).getbbox()
    assert min(left, top, picture.width - right, picture.height - bottom) > 30


@pytest.mark.parametrize("language", ["en", "es", "pt", "ru"])
def test_the_font_has_every_currency_sign(language):
    _ = Words(language, gettext.NullTranslations())
    signs = {sign for code in ISO_CURRENCIES.values() for sign in _.money(Money(-(10**7), code))}
    assert Canvas().width_of("".join(signs), 12, bold=True) > 0


def test_threads_draw_the_same_picture():
    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(chart, [spending(month_count=3)] * 3))) == 1


def test_matplotlib_is_not_loaded_until_a_chart_is_drawn():
    program = "import sys, bot.features.reports.views.chart; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_month_with_no_spending_keeps_its_place():
    assert timeline(ENGLISH, {date(2025, 12, 1): 5, date(2026, 2, 1): -2}) == (
        "By month",
        [Column("Dec", "2025", 5), Column("Jan", "2026", 0), Column("Feb", "2026", -2)],
    )


@pytest.mark.parametrize(
    ("count", "heading", "last"),
    [
        (18, "By month", Column("Jun", "2025", 1)),
        (36, "By quarter", Column("Q4", "2026", 3)),
        (62, "By year", Column("2029", "", 2)),
    ],
)
def test_a_long_history_is_shown_by_quarter_or_year(count, heading, last):
    shown, columns = timeline(ENGLISH, dict.fromkeys(months(count), 1))
    assert (shown, columns[-1], sum(column.minor for column in columns)) == (heading, last, count)


def test_a_scale_is_round_and_takes_in_zero():
    assert list(scale(300, 1900)) == [0, 500, 1000, 1500, 2000]
    assert list(scale(-44, 5)) == [-60, -40, -20, 0, 20]
    assert list(scale(-3, -3)) == [-3, -2, -1, 0]
