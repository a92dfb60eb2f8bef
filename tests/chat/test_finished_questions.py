async def test_an_answered_or_dropped_question_is_deleted(chat, ana):
    await ana.says("/add 30 pizza")
    before = chat.bot_messages
    tap = await ana.taps(await ana.says("/nudge"), "Never mind")
    assert (chat.bot_messages, tap.text) == (before, "All right, nothing has changed.")

    await ana.taps(await ana.says("/nudge"), "Ben")
    [reminder] = chat.bot_messages[len(before) :]
    assert "when you have a moment" in reminder.text


async def test_a_question_that_is_too_old_to_delete_loses_its_buttons(quits, ana):
    await ana.says("/add 30 pizza")
    question = await ana.says("/nudge")
    await quits.skip(days=3)
    await ana.taps(question, "Ben")
    assert (question.text, question.buttons) == ("✓ Ben", [])
