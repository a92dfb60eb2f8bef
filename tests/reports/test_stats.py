from bot.features.reports import handlers
from bot.features.reports.views.chart import Chart
from bot.subprocesses import run_capped


async def test_stats_count_only_spending_and_keep_currencies_apart(quits, chat, ana, ben):
    # A real subprocess, this once. `work_in_this_process` undoes it with its own patch.
    handlers.run_capped = run_capped
    assert (await ana.says("/stats")).photo is None
    for text in ("90 pizza", "-30 pizza back", "12 bus on 2024-03-05", "500 JPY tea", "7 oops"):
        await ana.says(f"/add {text}", wait=False)
    for text in ("/void 5", "/received @ben 5 EUR", "/forgive @ben 1 EUR", "/trip May"):
        await ana.says(text, wait=False)
    await ben.says("/add 9 museum")

    picture = await ana.says("/stats")
    assert picture.photo.startswith(b"\x89PNG")
    assert "€81.00 in 4 expenses\n¥500 in 1 expense" in picture.text
    assert "Paid most: Ana, €72.00" in picture.text

    async def same_picture(*_):
        return Chart(picture.photo, None)

    handlers.run_capped = same_picture
    for asked, total in {
        "#Food": "€60.00 in 2",
        "march 2024": "€12.00 in 1",
        "2024 #transport": "€12.00 in 1",
        "may": "€9.00 in 1",
        "trip": "€9.00 in 1",
    }.items():
        assert total in (await ana.says(f"/stats {asked}")).text
    for asked in ("#rent", "2023", "whatever"):
        assert (await ana.says(f"/stats {asked}")).photo is None
