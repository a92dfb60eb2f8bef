import pytest

from domain.expenses.model.source_messages import SourceLine, SourceMessage


def worded(text):
    return [dict(zip(("amount", "title"), line.split(), strict=True)) for line in text.split(",")]


@pytest.mark.parametrize(
    ("edited", "numbers"),
    [
        ("30 pizza, 15 wine, 9 bus", [1, 2, 3]),
        ("36 pasta, 15 wine, 8 tram", [1, 2, 3]),
        ("9 bus, 30 pizza, 15 beers", [3, 1, 2]),
        ("30 pizza, 4 gum, 15 beers, 9 bus", [1, None, 2, 3]),
        ("30 pizza, 9 bus, 15 wine", [1, 3, None]),
        ("4 gum, 30 pizza, 9 bus", [None, 1, 3]),
    ],
)
def test_an_edited_line_is_known_by_its_words_or_else_its_place(edited, numbers):
    before = worded("30 pizza, 12 beer, 9 bus")
    lines = tuple(SourceLine(wording, number) for number, wording in enumerate(before, 1))
    earlier = SourceMessage("", "", lines, None, {}).earlier_lines(worded(edited))
    assert [line and line.number for line in earlier] == numbers


@pytest.mark.parametrize(
    ("line", "edited", "expected"),
    [
        ("12 beer", "16 wine", "1600 EUR wine: Ana 1600 > Ana 800, Ben 800"),
        ("12 beer by @ben", "16 wine", "1600 EUR wine: Ana 1600 > Ana 800, Ben 800"),
        ("12 beer for @ben @cleo", "12 beer for @ben @cleo me", "Ana 1200 > Ana 600, Ben 600"),
        ("beer 4 each", "beer 5 each", "1000 EUR beer: Ana 1000 > Ana 500, Ben 500"),
    ],
)
async def test_rewriting_a_line_keeps_out_whoever_said_not_me(
    chat, ana, cleo, books, line, edited, expected
):
    card = await ana.says(f"/add 30 pizza\n{line}")
    message = ana.last_message
    await cleo.taps(card, "#2")
    await cleo.taps(chat.last, "Not me")
    await ana.edits(message, f"/add 30 pizza\n{edited}")
    assert (await books.latest()).endswith(expected)
    assert [expense.number for expense in await books.expenses()] == [1, 2]


@pytest.mark.parametrize(
    ("edited", "answer", "owed"),
    [
        ("18 cab\n30 pizza", "cab", 1000),
        ("30 pizza\n6 tea\n18 cab", "cab", 1200),
        ("30 pizza\n6 tea\n18 cab", "None", 1800),
    ],
)
async def test_a_not_me_goes_to_no_line_on_a_guess(chat, ana, cleo, edited, answer, owed):
    card = await ana.says("/add 30 pizza\n12 taxi")
    message = ana.last_message
    await cleo.taps(card, "#2")
    await cleo.taps(chat.last, "Not me")
    question = await ana.edits(message, f"/add {edited}")
    assert "#2 taxi leaves out Cleo" in question.text
    assert (await chat.nets("EUR"))["Cleo"] == -1000
    await ana.taps(question, answer)
    assert (await chat.nets("EUR"))["Cleo"] == -owed
