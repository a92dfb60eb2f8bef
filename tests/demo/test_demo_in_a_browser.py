import shutil

import pytest
from playwright.async_api import expect

from tests.support.browser import browser_at
from tests.support.demo import Visitor, demo_url


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
async def test_a_visitor_goes_from_an_expense_to_a_payment_and_through_an_expiry(tmp_path):
    real = {"data_dir": tmp_path / "real", "database_url": "postgres:///real?host=/nowhere"}
    async with demo_url(**real) as url, browser_at(url) as page:
        visitor = Visitor(page)
        await visitor.says("Ana", "/add 48 <i>dinner</i>", until="€12.00 each")
        await visitor.sees("€48.00 for <i>dinner</i>")

        await visitor.says("Ben", "/paid @ana 10", until="Ben says they paid Ana €10.00")
        await visitor.taps("Ben", "Confirm")
        await expect(page.get_by_role("alertdialog")).to_contain_text("Only Ana")
        await page.keyboard.press("Escape")
        await visitor.taps("Ana", "Confirm")
        await visitor.sees("Ben paid Ana €10.00")

        await visitor.says("Cleo", "/paid @ana 20", until="Cleo says they paid Ana €20.00")
        today = page.locator("#today")
        for _ in range(7):
            before = await today.inner_text()
            await page.get_by_role("button", name="Skip a day").click()
            await expect(today).not_to_have_text(before)
        await visitor.sees("🔔")
        await visitor.taps("Ana", "Received after all")
        await visitor.sees("Cleo paid Ana €20.00")

        # 360 + 48 paid, a quarter of 490.60 used, 30 received.
        await visitor.says("Dev", "/balance", until="Ana is owed €255.35")

        tour = page.get_by_role("region", name="Tour")
        await expect(tour).to_contain_text("Settle up")
        await visitor.says("Dev", "/settle", until="settle it")
        await expect(tour).to_contain_text("Dispute it")
        await visitor.taps("Dev", "Dev: I paid Ana")
        await visitor.taps("Ana", "Dispute")
        await expect(tour).to_contain_text("Let time pass")

        await page.get_by_role("button", name="New group").click()
        await visitor.sees("Then pick your currency")
        await visitor.taps("Ben", "GBP")
        await visitor.sees("In so far: Ben.")
        await page.set_viewport_size({"width": 375, "height": 700})
        await page.get_by_role("navigation").get_by_role("button").first.click()
        await visitor.sees("Ana is owed €255.35")
    assert not real["data_dir"].exists()
