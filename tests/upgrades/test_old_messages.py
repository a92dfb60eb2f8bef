"""Edits of the messages that release 0.1.0 heard."""


def sent_by_people(chat):
    return [each for each in chat.messages if each not in chat.bot_messages and each.text]


async def test_a_reaction_to_an_old_message_does_nothing(old):
    async def state():
        keyboards = [card.message.keyboard for card in old.friends.messages + old.flat.messages]
        return keyboards, await old.sql("SELECT count(*) FROM entries")

    before = await state()
    for chat in (old.friends, old.flat):
        for message in sent_by_people(chat):
            await chat.people[0].edits(message, message.text, wait=False)
    await old.settle()
    assert await old.sql("SELECT count(*) > 30 FROM message_log") == [(True,)]
    assert await state() == before


async def test_a_real_edit_of_an_old_expense_is_applied(old):
    [message] = [each for each in sent_by_people(old.friends) if each.text == "/add 500 cabin"]
    await old.friends.people[0].edits(message, "/add 500 hut")
    assert await old.sql("SELECT count(*) FROM expenses WHERE title = 'hut'") == [(1,)]
