"""Edits of the messages that release 0.1.0 heard."""


async def test_a_reaction_to_an_old_message_does_nothing(old):
    for chat in (old.friends, old.flat):
        sent = [each for each in chat.messages if each not in chat.bot_messages and each.text]
        calls, entries = len(chat.calls), await old.sql("SELECT count(*) FROM entries")
        for message in sent:
            await chat.people[0].edits(message, message.text, wait=False)
        await old.settle()
        assert len(sent) > 5
        assert chat.calls[calls:] == []
        assert await old.sql("SELECT count(*) FROM entries") == entries
