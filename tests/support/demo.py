"""`quits demo` in a process of its own, and someone using its page."""

import re
from contextlib import asynccontextmanager

from playwright.async_api import expect

from bot.demo.trip import FRIENDS
from tests.support.process import started


@asynccontextmanager
async def demo_url(**settings):
    async with started("demo", **settings) as process:
        line = (await process.stdout.readline()).decode()
        assert line, (await process.stderr.read()).decode()
        yield re.search(r"http://127\.0\.0\.1:\d+/", line)[0]
        process.terminate()
        assert await process.wait() == 0


class Visitor:
    def __init__(self, page):
        self.page = page
        self.log = page.get_by_role("log")

    async def sees(self, text):
        await expect(self.log).to_contain_text(text, timeout=20_000)

    async def becomes(self, name):
        await self.sees("Quits")
        await self.page.keyboard.press(f"Alt+{FRIENDS.index(name) + 1}")

    async def says(self, name, text, *, until):
        await self.becomes(name)
        await self.page.get_by_role("textbox").fill(text)
        await self.page.keyboard.press("Enter")
        await self.sees(until)

    async def taps(self, name, label):
        await self.becomes(name)
        await self.log.get_by_role("button", name=label).last.click()
