import asyncio
from dataclasses import dataclass, field

import pytest
from aiohttp import web

from bot.demo.telegram.server import serve_on_loopback
from bot.features.conversions.rate_service import fetch_rate


@dataclass
class Market:
    url: str = ""
    mood: str = "well"
    asked: list = field(default_factory=list)

    async def answer(self, request):
        self.asked.append(request.path)
        if self.mood == "stalls":
            await asyncio.Event().wait()
        if self.mood == "errs":
            raise web.HTTPServiceUnavailable
        rates = {"CZK": 0.0412, "EUR": 24.272}
        rate = "plenty" if self.mood == "nonsense" else rates[request.match_info["base"]]
        return web.json_response({"date": "2026-03-25", "rate": rate, **request.match_info})


@pytest.fixture
async def market():
    market, app = Market(), web.Application()
    app.router.add_get("/v2/rate/{base}/{quote}", market.answer)
    async with serve_on_loopback(app, 0) as market.url:
        yield market


class TestWithARateService:
    @pytest.fixture
    def settings(self, market):
        return {"rates_url": market.url}

    async def test_a_fetched_rate_is_cached_and_kept_with_the_entry(self, quits, market, chat, ana):
        await ana.says("/add 30 pizza")
        await ana.says("/balance")
        assert market.asked == []
        await ana.says("/add 3000 czk dinner by @ben")
        assert "Ana owes about €21.20" in (await ana.says("/balance")).text
        assert "far from" in (await ana.says("/convert CZK 25")).text
        assert "far from" not in (await ana.says("/convert 25 CZK = 1 EUR")).text
        await ana.taps(chat.last, data="convert")
        await ana.taps(chat.last, "Confirm")
        assert market.asked == ["/v2/rate/CZK/EUR", "/v2/rate/EUR/CZK"]
        assert await chat.nets("EUR") == {"Ana": -2120, "Ben": 7240, "Cleo": -5120}
        [(details,)] = await quits.sql("SELECT details FROM entries WHERE kind = 'conversion'")
        assert details == {
            "base": "CZK",
            "quote": "EUR",
            "rate": "0.0411997363217",
            "source": "frankfurter",
            "date": "2026-03-25",
        }

    async def test_an_amount_is_never_taken_for_the_rate(self, ana):
        await ana.says("/add 3000 czk dinner")
        for typed, shown in {
            "2500 CZK to EUR": "CZK\xa02,500.00 is about €103.00",
            "CZK 2500 into euros": "is about €103.00",
            "2500 czk to eur at 0.05": "is about €125.00",
            "all czk to eur": "1 CZK = 0.0411997 EUR, the market",
            "CZK to EUR 0.05": "1 CZK = 0.05 EUR, as typed",
            "25 czk per euro": "1 CZK = 0.04 EUR, as typed",
            "1 EUR = 20 Kč": "1 CZK = 0.05 EUR, as typed",
            "2500 CZK for 100 EUR": "1 CZK = 0.04 EUR, as typed",
            "CZK to USD": "only turn balances into",
            "undo": "tap Undo",
        }.items():
            assert shown in (await ana.says(f"/convert {typed}")).text, typed
        await ana.taps(await ana.says("/convert 2500 CZK"), "An amount")
        assert "is about €103.00" in ana.chat.last.text

    @pytest.mark.parametrize("mood", ["errs", "stalls", "nonsense"])
    async def test_without_a_rate_all_else_works_and_the_bot_asks_for_one(
        self, quits, market, chat, ana, mood, monkeypatch
    ):
        monkeypatch.setattr("bot.features.conversions.rate_service.REFRESH_SECONDS", 0.1)
        monkeypatch.setitem(fetch_rate.__kwdefaults__, "deadline_seconds", 0.1)
        market.mood = mood
        await ana.says("/add 3000 czk dinner")
        for _ in range(2):
            assert "2,000.00" in (await ana.says("/balance")).text
        assert len(market.asked) <= 1
        prompt = await ana.says("/convert")
        await ana.taps(await ana.says("0,04", reply_to=prompt), "Confirm")
        assert await chat.nets("EUR") == {"Ana": 8000, "Ben": -4000, "Cleo": -4000}

        monkeypatch.undo()
        market.mood = "well"
        await quits.skip(minutes=11, sweep=False)
        await ana.says("/add 3000 czk lunch")
        await ana.says("/balance")
        assert await quits.sql("SELECT value::text FROM rates") == [("0.0411997363217",)]


async def test_only_an_admin_confirms_and_only_the_figures_that_were_shown(chat, ana, ben):
    await ana.says("/add 3000000 huf villa")
    card = await ben.says("/convert HUF 0.00253417")
    assert (await ben.taps(card, "Confirm")).show_alert
    await ben.says("/add 3000000 huf car")
    assert "have changed" in (await ana.taps(card, "Confirm")).text
    assert await chat.nets("EUR") == {}
    preview = card.snapshot()
    await ana.taps(card, "Confirm")
    assert (await ana.taps(preview, "Confirm")).show_alert
    assert await chat.nets("EUR") == {"Ana": 253417, "Ben": 253417, "Cleo": -506834}

    done = card.snapshot()
    assert (await ben.taps(card, "Undo")).show_alert
    await ana.taps(card, "Undo")
    assert (await ana.taps(done, "Undo")).show_alert
    assert await chat.nets("EUR") == {}
    assert (await chat.nets("HUF"))["Cleo"] == -200000000
    for bad in ("HUF 0", "HUF -1", "HUF 1" + "0" * 30, "EUR 1", "CZK 1", "HUF soon"):
        assert (await ana.says(f"/convert {bad}")).buttons == [], bad


async def test_money_on_hold_stays_in_its_currency(chat, ana, ben):
    await ana.says("/add 3000 czk dinner")
    await ana.says("/add 300 jpy tea")
    claim = await ben.says("/paid @ana 400 czk")
    await ana.taps(claim, data="convert")
    await ana.taps(chat.last, "CZK")
    await ana.taps(await ana.says("0.04", reply_to=chat.last), "Confirm")
    assert await chat.nets("CZK") == {"Ana": 40000, "Ben": -40000}
    assert await chat.nets("EUR") == {"Ana": 6400, "Ben": -2400, "Cleo": -4000}
    await ana.taps(claim, "Confirm")
    assert await chat.nets("CZK") == {}


async def test_a_change_to_a_converted_expense_is_offered_the_same_rate(chat, ana):
    await ana.says("/add 3000 czk dinner")
    await ana.taps(await ana.says("/convert 0.04"), "Confirm")
    note = await ana.says("/void 1")
    assert "already converted" in note.text
    assert "about even" in (await ana.says("/balance")).text
    await ana.taps(note, "same rate")
    await ana.taps(note, "Confirm")
    assert await chat.nets("CZK") == {}
    assert await chat.nets("EUR") == {}


async def test_another_rate_in_reply_to_the_preview_is_answered(ana):
    await ana.says("/add 300 czk tram")
    preview = await ana.says("/convert CZK 0.04")
    assert await ana.says("looks good", reply_to=preview) is None
    for rate in ("0.05", "my bank used 0.041"):
        assert "For another rate" in (await ana.says(rate, reply_to=preview)).text
