"""A second import of a file, and undoing one after the books have moved on."""

import pytest

from tests.files.formats.files import SHEET_HEADER

TEA, BUS = "2024-03-01,Tea,10,Ana,Gus", "2024-03-02,Bus,4,Ben,Gus"
BEER = "2024-03-03,Beer,1000 CZK,Ana,Ana;Ben;Cleo"


async def preview(who, *rows):
    sheet = "\n".join([SHEET_HEADER, *rows])
    return await who.sends_file("a.csv", sheet.encode(), caption="/import")


async def imported(who, *rows):
    await who.taps(card := await preview(who, *rows), "Import")
    return card


async def converted(who, rate):
    card = await who.says(f"/convert CZK {rate}")
    await who.taps(card, card.buttons[0])
    return card


async def test_a_second_preview_knows_the_guests_that_the_first_brought(chat, ana):
    first, same, longer = [await preview(ana, *rows) for rows in ([TEA], [TEA], [TEA, BUS])]
    await ana.taps(first, "Import")
    await ana.taps(same, "Import")
    assert "nothing to add" in same.text
    await ana.taps(longer, "Import")
    assert "⚠️" not in same.text + longer.text
    await ana.taps(longer, "Import")
    assert await chat.nets("EUR") == {"Ana": 1000, "Ben": 400, "Gus": -1400}
    assert [member["name"] for member in (await chat.export())["members"]].count("Gus") == 1


@pytest.mark.parametrize(
    ("changed", "nets"),
    [
        (BUS.replace(",4,", ",5,"), {"Ana": 1000, "Ben": 500, "Gus": -1500}),
        (BUS.replace("Gus", "Ana"), {"Ana": 600, "Ben": 400, "Gus": -1000}),
    ],
)
async def test_a_changed_file_replaces_what_its_earlier_versions_brought(chat, ana, changed, nets):
    await imported(ana, TEA)
    await imported(ana, TEA, BUS)
    card = await preview(ana, TEA, changed)
    await ana.taps(card, "Replace")
    assert "takes out 2 rows" in card.text
    await ana.taps(card, "Import")
    assert await chat.nets("EUR") == nets
    assert (await preview(ana, TEA, changed)).buttons == []
    assert "4 people" in (await ana.says("/members")).text


async def test_undoing_a_converted_import_leaves_no_debt_in_either_currency(chat, ana):
    card = await imported(ana, BEER)
    await converted(ana, "0.0413")
    await ana.says("/edit 1 1300")
    await ana.taps(card, "Undo")
    assert "converted from CZK" in chat.last.text
    assert (await chat.nets("EUR"), await chat.nets("CZK")) == ({}, {})


async def test_the_rest_of_a_conversion_stays_and_can_still_be_undone(chat, ana, ben):
    await ben.says("/add 500 czk taxi for @ana")
    card = await imported(ana, BEER)
    conversion = await converted(ana, "0.04")
    unconverted = await imported(ana, "2024-03-04,Tram,30 CZK,Cleo,Ben")
    await ana.taps(card, "Undo")
    await ana.taps(unconverted, "Undo")
    assert (await chat.nets("EUR"), await chat.nets("CZK")) == ({"Ana": -2000, "Ben": 2000}, {})
    assert "redoes" not in str(await chat.export())
    await ana.taps(conversion, "Undo")
    assert (await chat.nets("EUR"), await chat.nets("CZK")) == ({}, {"Ana": -50000, "Ben": 50000})


async def test_rows_with_no_date_come_in_once_unless_they_only_look_alike(quits, chat, ana):
    await imported(ana, ",Rent,9,Ana,Ben")
    await quits.skip(days=31)
    card = await preview(ana, ",Rent,9,Ana,Ben")
    assert "nothing to add" in card.text
    await ana.taps(card, "add every row")
    await ana.taps(card, "Import")
    assert await chat.nets("EUR") == {"Ana": 1800, "Ben": -1800}
