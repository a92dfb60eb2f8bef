"""One action's posts, as sections of one message."""

from bot.delivery.outbound import joining, sections
from bot.delivery.outbound.messages import OutboxMessage


def section(name, buttons):
    rows = [[{"text": f"{name} {n}", "callback_data": f"{name}:{n}"}] for n in range(buttons)]
    return OutboxMessage(name, {"inline_keyboard": rows})


def test_sections_that_outgrow_telegrams_100_buttons_keep_their_first_ones():
    grown = [section("pot", 2), *(section(name, 31) for name in ("cake", "tea", "bus", "hats"))]
    names = [key["text"] for row in joining.keyboard_of(sections.combined(grown)) for key in row]
    assert len(names) == 100
    assert {"pot 0", "pot 1", "cake 0", "tea 0", "bus 0", "hats 0", "cake 23"} <= {*names}
