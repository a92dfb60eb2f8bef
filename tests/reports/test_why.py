import re
from decimal import Decimal


def figures(card):
    """The signed parts, and the total that is shown."""
    parts = re.findall(r"^([+−])€([\d.]+) (.*)$", card.text, re.M)
    owes, total = re.search(r"^= \w+ (owes|is owed) €([\d.]+)", card.text, re.M).groups()
    signed = {label: Decimal(figure) * (1 if sign == "+" else -1) for sign, figure, label in parts}
    return signed, Decimal(total) * (-1 if owes == "owes" else 1)


async def test_the_figures_add_up_and_lead_to_the_plan(quits, chat, ana, ben, cleo):
    assert "Nothing is recorded for Ben" in (await ben.says("/why")).text
    await ben.says("/why @mistyped")
    assert await quits.sql("SELECT count(*) FROM members") == [(3,)]
    await ana.says("/add 40 hotel for @ben")
    await cleo.says("/add 50 car for @ana")
    await ben.says("/add 6 coffee")
    await ben.says("/add 99 mistake")
    await ben.says("/void 4")
    await cleo.says("/received @ben 5")
    await cleo.taps(await cleo.says("/received @ben 7"), "Undo")
    await cleo.says("/forgive @ben 1")
    await ben.says("/paid @cleo 10")

    why = await ben.says("/why")
    parts, total = figures(why)
    assert parts == {
        "paid for expenses": 6,
        "own share of expenses": -42,
        "paid back to others": 5,
        "forgiven by others": 1,
    }
    assert total == -30
    assert "€10.00 from Ben to Cleo is waiting" in why.text
    assert "Ben pays Cleo €20.00" in why.text

    theirs = await ben.says("/why @cleo")
    parts, total = figures(theirs)
    assert list(parts.values()) == [50, -2, -5, -1]
    assert total * 100 == (await chat.nets("EUR"))["Cleo"]
    assert theirs.mentions == []


async def test_a_merged_guests_history_counts_as_the_members_own(chat, ana, ben):
    await ana.says("/guest Gus")
    await ana.says("/add 40 tickets for @cleo Gus")
    await ana.says("/add 8 taxi by Gus")
    proposal = await ana.says("/guest Gus = @ben")
    await ben.taps(proposal, "Confirm")
    await ana.taps(proposal, "Confirm")
    await ana.says("/void 2")
    why = await ben.says("/why")
    assert figures(why) == ({"own share of expenses": -20}, -20)
    assert "recorded for Gus" in why.text


async def test_a_conversion_is_a_figure_of_its_own(chat, ana, ben):
    await ana.says("/add 900 czk taxi")
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    why = await ben.says("/why")
    assert figures(why) == ({"by converting currencies": -12}, -12)
    assert "+CZK\N{NO-BREAK SPACE}300.00 by converting currencies" in why.text


async def test_refunds_and_debts_have_lines_of_their_own(quits):
    ana, *_ = (await quits.group("Ana", "Ben", "Cleo")).people
    await ana.says("/add 90 hotel")
    await ana.says("/add -30 deposit back")
    await ana.says("/lent @ben 25")
    await ana.says("/owe @ben 5")
    await ana.says("/add -9 voucher")
    await ana.says("/void 5")
    assert (await ana.says("/why")).text.splitlines()[2:9] == [
        "+€90.00 paid for expenses",
        "−€30.00 own share of expenses",
        "−€30.00 in refunds collected",
        "+€10.00 own share of refunds",
        "+€25.00 lent to others",
        "−€5.00 borrowed from others",
        "= Ana is owed €60.00",
    ]


async def test_money_in_an_open_pot_is_shown_apart_from_the_plan_and_collections(chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ben.taps(await ana.says("/pot 50"), "I paid")
    await ana.taps(chat.last, "Confirm")
    await ana.says("/add 30 taxi from the pot")
    await ana.says("/collect 7 shirts")
    why = (await ben.says("/why")).text
    assert "= Ben is owed €23.00\n→ Ben pays Ana €10.00" in why
    assert "when it closes: Ben is owed €40.00" in why
    assert "for shirts, €7.00 a person: Ben." in why
    assert "when it closes: Ana owes €30.00" in (await ana.says("/why")).text

    await ben.taps(await chat.people[2].says("/wallet @ben"), "Join")
    assert "when it closes: Ben and Cleo are owed €30.00" in (await ben.says("/why")).text
