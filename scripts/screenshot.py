"""Redraw the README's picture from the demo: `uv run python -m scripts.screenshot`."""

import asyncio
from pathlib import Path

from tests.support.browser import browser_at
from tests.support.demo import Visitor, demo_url

PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.png"


async def main() -> None:
    async with (
        demo_url() as url,
        browser_at(url, {"width": 1060, "height": 612}, device_scale_factor=1.5) as page,
    ):
        visitor = Visitor(page)
        await visitor.says("Ana", "/add 48 dinner", until="dinner")
        await visitor.says("Ben", "/paid @ana 10", until="did it arrive")
        await visitor.becomes("Ana")
        await page.screenshot(path=PICTURE, animations="disabled")


if __name__ == "__main__":
    asyncio.run(main())
