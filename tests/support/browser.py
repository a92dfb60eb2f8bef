"""Headless Chromium, as found on PATH."""

import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

PHONE = {"width": 390, "height": 800}
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@asynccontextmanager
async def browser_at(url, viewport=PHONE, **context):
    """Yield a page, or skip the test. A script error or a blocked resource fails it."""
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    errors = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        async with browser:
            page = await browser.new_page(viewport=viewport, **context)
            page.on("pageerror", errors.append)
            page.on("console", lambda line: line.type == "error" and errors.append(line.text))
            await page.goto(url)
            yield page
    assert errors == []
