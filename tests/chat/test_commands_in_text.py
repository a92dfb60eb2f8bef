import pytest

from bot.language.catalogs import without_foreign_commands, words_in


def commands_in(card):
    body = card.message.body
    return [body.covered_by(each) for each in body.entities if each["type"] == "bot_command"]


async def test_no_title_or_name_can_be_tapped_as_a_command(quits, chat, ana, ben):
    ben.becomes(first_name="/erase")
    await ben.says('/add 30 "wine /leave"')
    for command in ("/history", "/balance", "/why", "/settle"):
        await ben.says(command)
    shown = " ".join(card.text for card in chat.bot_messages)
    assert "wine /leave" in shown
    assert "/erase" in shown
    assert not {"/leave", "/erase"} & {
        n for card in chat.bot_messages[-5:] for n in commands_in(card)
    }
    assert "/balance" in commands_in(await ana.says("/help"))


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("/leave", "<code>/leave</code>"),
        ("(/leave@quits_bot)", "(<code>/leave@quits_bot</code>)"),
        ("<ins></ins>/leave", "&lt;ins&gt;&lt;<code>/ins</code>&gt;<code>/leave</code>"),
        ("b&b 1/2 w/ben https://a.example/menu", "b&amp;b 1/2 w/ben https://a.example/menu"),
    ],
)
def test_only_the_bots_own_commands_are_left_as_they_are(text, sent):
    worded = words_in("en")("<b>{text}</b> /why <code>/void {text}</code>", text=text)
    assert without_foreign_commands(worded).startswith(f"<b>{sent}</b> /why <code>/void ")
    assert "<code>" not in without_foreign_commands(worded).partition("/void")[2]
