"""The chat page. Here the test plays the bot."""

import asyncio

import aiohttp
import pytest
from playwright.async_api import expect
from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup

from bot.demo.page.server import serve_page
from bot.demo.page.state import PageState
from bot.demo.page.tour import settling_up
from tests.support.browser import browser_at

MARKUP = '<img src="/files/none"><b>🍕</b> &amp;'


@pytest.fixture
def tour(ana, ben):
    return settling_up(ana.user, ben.user, ben.user)


@pytest.fixture
async def page_url(world, chat, tour, clock):
    async def skip_day():
        clock.advance(days=1)

    async with serve_page(PageState(world, [chat.room], tour, skip_day)) as url:
        yield url


@pytest.fixture
async def http(page_url):
    async with aiohttp.ClientSession(page_url, headers={"Origin": page_url[:-1]}) as session:
        yield session


@pytest.fixture
def heard(bot, world):
    async def next_update():
        (update,) = await bot.get_updates(timeout=10)
        world.updates.drop_pending()
        return update

    return next_update


def one_button(label):
    return InlineKeyboardMarkup([[InlineKeyboardButton(label, callback_data=label.lower())]])


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
        {"Origin": "http://other.invalid", "Host": "other.invalid"},
    ],
)
async def test_another_site_cannot_act(http, world, chat, ana, headers):
    fields = {"user": ana.id, "chat": chat.id, "text": "/add 1"}
    async with http.post("/say", data=fields, headers=headers) as refused:
        assert (refused.status, world.updates.pending) == (403, {})
    async with http.post("/say", data=fields) as accepted:
        assert (accepted.status, len(world.updates.pending)) == (200, 1)


async def test_the_chat_cannot_be_read_under_another_host_name(http):
    async with http.get("/events", headers={"Host": "other.invalid"}) as response:
        assert response.status == 403


async def test_an_attached_page_is_never_served_as_one(http, world):
    file = world.add_file("document", "page.html", MARKUP.encode())
    async with http.get(f"/files/{file.id}") as response:
        assert response.content_type == "application/octet-stream"
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


@pytest.mark.parametrize(
    ("action", "fields", "reason"),
    [
        ("say", {"text": " "}, "Type a message"),
        ("say", {"text": "x" * 4097}, "at most 4,096"),
        ("say", {"text": "x", "reply_to": 99}, "was deleted"),
        ("say", {"text": "x", "user": "nobody"}, "not in this chat"),
        ("edit", {"text": "x", "message": 1}, "only your own"),
    ],
)
async def test_a_refusal_says_why_and_sends_nothing(http, world, chat, ben, action, fields, reason):
    async with http.post(f"/{action}", data={"user": ben.id, "chat": chat.id} | fields) as response:
        assert response.status == 400
        assert reason in await response.text()
    assert world.updates.pending == {}


async def test_the_tour_follows_the_bots_cards_however_they_were_asked_for(
    bot, chat, ben, tour, page_url
):
    async def card(label, text="A card"):
        return await bot.send_message(chat.id, text, reply_markup=one_button(label))

    await card("Never mind")
    tour.notice_skip()
    assert tour.position == 0
    await card("Not me")
    await card("Mine")
    claim = await card("Dispute", f"@{ben.user.username}, did it arrive?")
    await bot.edit_message_text("Redrawn", chat.id, claim.id, reply_markup=one_button("Dispute"))
    assert (tour.steps[tour.position].title, tour.steps[tour.position].actor) == (
        "Confirm it",
        ben.user,
    )
    tour.notice_tap("✅ Confirm")
    assert tour.steps[tour.position].title == "Claim another"


async def test_a_visitor_types_taps_and_attaches_in_a_browser(bot, chat, ana, ben, heard, page_url):
    await bot.set_my_commands([("add", "Add an expense"), ("settle", "Settle up")])
    async with browser_at(page_url) as page:
        box, log = page.get_by_role("textbox"), page.get_by_role("log")

        await page.get_by_role("button", name="Type it as Ana").click()
        await page.keyboard.press("Enter")
        assert (await heard()).message.text == "/add 48 dinner"
        await bot.send_message(chat.id, "Added", reply_markup=one_button("Not me"))
        await expect(page.get_by_role("heading", name="Settle up")).to_be_visible()

        # An edit keeps its lines, and markup stays text.
        await page.keyboard.press("ArrowUp")
        await box.fill(f"{MARKUP}\n@ben")
        await page.keyboard.press("Enter")
        assert (await heard()).edited_message.text == f"{MARKUP}\n@ben"
        await expect(log).to_contain_text(MARKUP)
        await expect(log.locator(".mention")).to_have_text("@ben")

        await page.keyboard.press("Alt+2")
        await page.keyboard.type("/se")
        await page.keyboard.press("ArrowDown")
        await page.keyboard.press("Enter")
        command = (await heard()).message
        assert (command.from_user.id, command.text) == (ben.id, "/settle")

        # A card is redrawn in place, and its new button does not inherit the focus.
        card = await command.reply_text("Did it arrive?", reply_markup=one_button("Confirm"))
        await log.get_by_role("button", name="Confirm").press("Enter")
        await (await heard()).callback_query.answer(MARKUP, show_alert=True)
        await expect(page.get_by_role("alertdialog")).to_contain_text(MARKUP)
        await page.keyboard.press("Escape")
        await card.edit_text("It arrived.", reply_markup=one_button("Undo"))
        await expect(log.get_by_role("button", name="Undo")).not_to_be_focused()
        await expect(log).not_to_contain_text("Did it arrive?")

        question = await command.reply_text("Which file?", reply_markup=ForceReply(selective=True))
        await expect(page.locator("#notes")).to_contain_text("Which file?")
        upload = {"name": "trip é.csv", "mimeType": "text/csv", "buffer": b"a,b"}
        await page.locator("#file").set_input_files(upload)
        await page.get_by_role("button", name="Send").click()
        reply = (await heard()).message
        assert (reply.reply_to_message.id, reply.document.file_name) == (question.id, "trip é.csv")
        async with page.expect_download() as saving:
            await log.get_by_role("link", name="trip é.csv").click()
        saved = await (await saving.value).path()
        assert await asyncio.to_thread(saved.read_bytes) == b"a,b"

        await page.get_by_role("navigation").get_by_role("button", name="Quits").click()
        await page.get_by_role("button", name="Start").click()
        assert (await heard()).message.chat_id == ben.id

        today = await page.locator("#today").inner_text()
        await page.get_by_role("button", name="Skip a day").click()
        await expect(page.locator("#today")).not_to_have_text(today)
