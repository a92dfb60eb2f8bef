"""One action's posts, as sections of one message."""

from itertools import product
from types import SimpleNamespace

from bot.delivery.outbound import joining, messages, sections
from bot.delivery.outbound.messages import OutboxMessage


def section(name, buttons):
    rows = [[{"text": f"{name} {n}", "callback_data": f"{name}:{n}"}] for n in range(buttons)]
    return OutboxMessage(name, {"inline_keyboard": rows})


def test_sections_that_outgrow_telegrams_100_buttons_keep_their_first_ones():
    grown = [section("pot", 2), *(section(name, 31) for name in ("cake", "tea", "bus", "hats"))]
    names = [key["text"] for row in joining.keyboard_of(sections.combined(grown)) for key in row]
    assert len(names) == 100
    assert {"pot 0", "pot 1", "cake 0", "tea 0", "bus 0", "hats 0", "cake 23"} <= {*names}


async def test_sections_that_outgrow_one_message_are_cut_and_post_nothing_new(quits, monkeypatch):
    chat = await quits.group("Ana", "Ben", *(letter * 32 for letter in "CDE"))
    ana, ben, *others = chat.people
    cake, tea = await ana.says("/collect 10 cake"), await ana.says("/collect 5 tea")
    await ben.taps(await ben.says("/paid @ana 15"), "It includes")
    calls = chat.last
    # It takes five collections of 30 such names to pass the real limits.
    monkeypatch.setattr(joining, "MOST_REDRAWN_UNITS", 250)
    monkeypatch.setattr(messages, "MessageLimit", SimpleNamespace(MAX_TEXT_LENGTH=300))
    for payer, card in product(others, (cake, tea)):
        await payer.taps(card, "I paid")
    assert chat.last == calls
    assert "for cake arrived?" in calls.text
    assert "for tea arrived?" in calls.text
    assert calls.button("Confirm all: €20.00 · tea")
