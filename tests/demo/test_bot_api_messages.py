"""What the bot may send, edit and answer."""

import pytest
from telegram import CopyTextButton, ForceReply, InlineKeyboardMarkup, ReplyParameters
from telegram import InlineKeyboardButton as Button
from telegram.error import BadRequest

from tests.support.chat import ONE_PIXEL_PNG

CONFIRM = InlineKeyboardMarkup([[Button("✅ Confirm", callback_data="confirm")]])


async def test_html_becomes_text_and_entities(bot, chat, ana, ben):
    sent = await bot.send_message(
        chat.id,
        f'\n🍕 <b>&lt;A&amp;B&#39;s&#x21;&gt; <a href="tg://user?id={ana.id}">Ana</a></b> @ben '
        '<code>/add</code> <a href="upi://pay">pay</a> &nbsp; ',
        parse_mode="HTML",
    )
    assert sent.text == "🍕 <A&B's!> Ana @ben /add pay &nbsp;"
    assert [(entity.type, text) for entity, text in sent.parse_entities().items()] == [
        ("bold", "<A&B's!> Ana"),
        ("text_mention", "Ana"),
        ("mention", "@ben"),
        ("code", "/add"),
    ]
    assert chat.last.mentions == [ana.id, ben.id]


@pytest.mark.parametrize(
    ("html", "complaint"),
    [
        ("1 < 2", 'unsupported start tag ""'),
        ("é<br>", 'unsupported start tag "br" at byte offset 2'),
        ("<b>open", "can't find end tag"),
        ("<b><i>x</b></i>", "unmatched end tag"),
        ("x</b>", "unexpected end tag"),
        ('<a href="x>y</a>', "unclosed start tag"),
        ("<span>x</span>", 'unsupported start tag "span"'),
        ("<b> </b>", "text is empty"),
    ],
)
async def test_bad_html_is_refused(bot, chat, html, complaint):
    with pytest.raises(BadRequest, match=f"(?i){complaint}"):
        await bot.send_message(chat.id, html, parse_mode="HTML")
    assert chat.last is None


async def test_length_is_counted_after_parsing(bot, chat):
    await bot.send_message(chat.id, f"<b>{'&amp;' * 4096}</b>", parse_mode="HTML")
    with pytest.raises(BadRequest, match="too long"):
        await bot.send_message(chat.id, "x" * 4097)
    await bot.send_photo(chat.id, ONE_PIXEL_PNG, caption="x" * 1024)
    with pytest.raises(BadRequest, match="caption is too long"):
        await bot.send_photo(chat.id, ONE_PIXEL_PNG, caption="x" * 1025)


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([[Button("x", callback_data="é" * 33)]], "data_invalid"),
        ([[Button("x", url="upi://pay?pa=ana")]], "url protocol"),
        ([[Button("x", copy_text=CopyTextButton("x" * 257))]], "copy_text_invalid"),
        ([[Button("x")]], "unallowed"),
        ([[Button("x", callback_data="x")] * 9], "too long"),
        ([[Button("x", callback_data="x")]] * 101, "too long"),
    ],
)
async def test_bad_buttons_are_refused(bot, chat, rows, complaint):
    with pytest.raises(BadRequest, match=f"(?i){complaint}"):
        await bot.send_message(chat.id, "x", reply_markup=InlineKeyboardMarkup(rows))


async def test_an_edit_must_change_something(bot, chat):
    sent = await bot.send_message(chat.id, "waiting", reply_markup=CONFIRM)
    card, old = chat.last, chat.last.snapshot()
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("waiting", reply_markup=CONFIRM)
    await sent.edit_text("done")

    assert (card.text, card.buttons) == ("done", [])
    assert (old.text, old.buttons) == ("waiting", ["✅ Confirm"])
    assert [call.method for call in chat.calls] == ["sendMessage", "editMessageText"]


async def test_a_question_that_forces_a_reply_cannot_be_edited(bot, chat):
    sent = await bot.send_message(chat.id, "How much?", reply_markup=ForceReply(selective=True))
    with pytest.raises(BadRequest, match="can't be edited"):
        await sent.edit_text("How much?", reply_markup=CONFIRM)


async def test_a_deleted_message_is_not_found(bot, chat):
    sent = await bot.send_message(chat.id, "x")
    chat.last.delete()
    with pytest.raises(BadRequest, match="to edit not found"):
        await sent.edit_text("y")
    with pytest.raises(BadRequest, match="to be replied not found"):
        await sent.reply_text("y")
    lenient = ReplyParameters(sent.id, allow_sending_without_reply=True)
    assert not (await bot.send_message(chat.id, "y", reply_parameters=lenient)).reply_to_message


async def test_a_tap_is_answered_once_and_briefly(bot, chat, ben):
    await bot.send_message(chat.id, "waiting", reply_markup=CONFIRM)
    tap = await ben.taps(chat.last, "Confirm", wait=False)
    query = (await bot.get_updates())[0].callback_query
    assert (query.from_user.id, query.data, query.message.text) == (ben.id, "confirm", "waiting")

    with pytest.raises(BadRequest, match="too_long"):
        await query.answer("x" * 201)
    await query.answer("Not yours", show_alert=True)
    assert (tap.text, tap.show_alert) == ("Not yours", True)
    with pytest.raises(BadRequest, match="too old"):
        await query.answer()


async def test_a_tap_that_gets_no_answer_fails_the_test(bot, chat, ben):
    await bot.send_message(chat.id, "waiting", reply_markup=CONFIRM)
    with pytest.raises(AssertionError, match="never answered"):
        await ben.taps(chat.last, "Confirm")


async def test_files_go_both_ways(bot, chat, ana):
    await ana.sends_file("trip.csv", b"a,b", caption="/import")
    message = (await bot.get_updates())[0].message
    assert (message.document.file_name, message.caption) == ("trip.csv", "/import")
    assert await (await message.document.get_file()).download_as_bytearray() == b"a,b"

    await bot.send_document(chat.id, b"{}", filename="поездка.json")
    assert (chat.last.document, chat.last.message.file.name) == (b"{}", "поездка.json")
    sent = await bot.send_photo(chat.id, ONE_PIXEL_PNG)
    await bot.send_photo(chat.id, sent.photo[-1].file_id)
    assert chat.last.photo == ONE_PIXEL_PNG


async def test_a_file_over_20_mb_cannot_be_fetched(bot, ana):
    await ana.sends_file("big.csv", bytes(20 * 2**20 + 1))
    with pytest.raises(BadRequest, match="too big"):
        await bot.get_file(ana.last_message.message.file.id)
