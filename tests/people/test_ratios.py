"""A household's ratio, with another member in the group."""

import pytest


@pytest.mark.parametrize(
    ("typed", "ana_minor", "ben_minor"),
    [
        ("me 66.7% @ben 33.3%", 40020_00, 19980_00),
        ("me 66.667% @ben 33.333%", 40000_20, 19999_80),
        ("me 66.6% @ben 33.3%", 40000_00, 20000_00),
        ("me 2/3 @ben 1/3", 40000_00, 20000_00),
        ("me ⅔ @ben ⅓", 40000_00, 20000_00),
        ("me two thirds @ben one third", 40000_00, 20000_00),
        ("me 2 thirds @ben 1 third", 40000_00, 20000_00),
        ("me sixty percent @ben 40 percent", 36000_00, 24000_00),
        ("me 60/40 @ben", 36000_00, 24000_00),
        ("me and @ben one and a half", 33750_00, 33750_00),
        ("me 1/2 @ben 1/2", 22500_00, 22500_00),
    ],
)
async def test_a_ratio_is_exact(chat, ana, cleo, typed, ana_minor, ben_minor):
    await ana.says(f"/weight {typed}")
    await cleo.says("/add 90000 house")
    nets = await chat.nets("EUR")
    assert (-nets["Ana"], -nets["Ben"]) == (ana_minor, ben_minor)


@pytest.mark.parametrize(
    ("answer", "weights"), [("together", ["1", "4/3", "2/3"]), ("one other", ["1", "2/3", "1/3"])]
)
async def test_other_peoples_fractions_are_asked_about(chat, ana, answer, weights):
    await ana.taps(await ana.says("/weight @ben 2/3 @cleo 1/3"), answer)
    assert [member["weight"] for member in (await chat.export())["members"]] == weights


async def test_an_unknown_fraction_is_not_taken_for_a_name(ana):
    assert "as a fraction" in (await ana.says("/weight me two fifths @ben three fifths")).text
    assert "“Omar”" in (await ana.says("/weight me two thirds Omar one third")).text


async def test_a_ratio_among_three_must_name_its_people(ana):
    assert "Name one person for each weight" in (await ana.says("/weight 60/40")).text
