async def test_a_parked_message_comes_back_by_a_real_edit_and_not_by_a_reaction(
    quits, chat, ana, parks_at_once
):
    await quits.sql("ALTER TABLE expenses ADD CONSTRAINT broken CHECK (title <> 'pizza')")
    assert "Sorry" in (await ana.says("/add 30 pizza")).text
    message = ana.last_message
    await quits.sql("ALTER TABLE expenses DROP CONSTRAINT broken")

    assert await ana.edits(message, "/add 30 pizza") is None
    assert await chat.nets("EUR") == {}
    await ana.edits(message, "/add 33 pizza")
    assert await chat.nets("EUR") == {"Ana": 2200, "Ben": -1100, "Cleo": -1100}
