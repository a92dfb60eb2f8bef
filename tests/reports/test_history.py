import re


def numbers(card):
    return [int(number) for number in re.findall(r"^#(\d+)", card.text, re.MULTILINE)]


async def test_history_pages_both_ways_within_a_search(ana):
    await ana.says("/add " + "3 tea\n" * 12 + "6 cake\n" * 13)
    card = await ana.says("/history")
    assert (numbers(card), card.buttons[-1]) == ([*range(25, 15, -1)], "Older ›")
    await ana.taps(card, "Older")
    await ana.taps(card, "Older")
    assert (numbers(card), card.buttons[-1]) == ([5, 4, 3, 2, 1], "‹ Newer")
    await ana.taps(card, "Newer")
    await ana.taps(card, "Newer")
    assert (numbers(card)[0], card.buttons[-2:]) == (25, ["#16", "Older ›"])

    card = await ana.says("/history tea")
    await ana.taps(card, "Older")
    assert numbers(card) == [2, 1]
    assert (await ana.taps(card, data="history:99:0")).show_alert


async def test_pages_follow_the_dates_and_not_the_numbers(ana):
    await ana.says("/add " + "3 tea\n6 cake on 2020-05-05\n" * 6)
    card = await ana.says("/history")
    assert numbers(card) == [11, 9, 7, 5, 3, 1, 12, 10, 8, 6]
    await ana.taps(card, "Older")
    assert numbers(card) == [4, 2]
    await ana.taps(card, "Newer")
    assert numbers(card) == [11, 9, 7, 5, 3, 1, 12, 10, 8, 6]


async def test_an_amount_is_found_in_any_currency_on_the_bill_or_in_a_title(ana):
    await ana.says("/add 12 jpy tea\n12 czk = 0.50 eur gum\n-12 deposit\n120 hotel\n1.20 bun")
    await ana.says("/add 12 cake")
    assert numbers(await ana.says("/history 12")) == [6, 3, 2, 1]
    assert numbers(await ana.says("/history 12 czk")) == [2]
    await ana.says("/add 90 taxi gate A-2")
    await ana.says("/received @ben 2 eur")
    found = await ana.says("/history 2")
    assert (numbers(found), "Ben paid Ana €2.00" in found.text) == ([7], True)


async def test_uneven_cents_read_as_the_usual_share(ana):
    assert "about €6.67 each" in (await ana.says("/add 20 wine")).text
    assert "about €3.33 each" in (await ana.says("/add 10 bread")).text


async def test_history_filters_by_words_people_category_month_and_trip(quits, ana, ben):
    await quits.skip_to("2031-01-05T12:00:00+00:00")
    await ana.says("/add 30 Café Möwe on 20 december\n9 Пицца for @ben me\n12 taxi by @cleo @ben")
    await ana.says("/add 8 100% juice (1.5l) for me")
    await ana.says("/trip New York")
    await ana.says("/add 6 subway for me")
    for typed, found in {
        "cafe MOWE": [1],
        "пицца": [2],
        "100%": [4],
        "(1.5l)": [4],
        ".*": [],
        "@cleo": [3, 1],
        "by Cleo": [3],
        "#transport": [5, 3],
        "december": [1],
        "12": [3],
        "€30,00": [1],
        "30 usd": [],
        "9.00 by me": [],
        "in january with Ben": [3, 2],
        "new york": [5],
    }.items():
        assert numbers(await ben.says(f"/history {typed}")) == found, typed
    await ana.says("/add 6 tea on 20 december")
    card = await ana.says("/history")
    assert (numbers(card), card.text.count("20 December")) == ([5, 4, 3, 2, 6, 1], 1)
    assert "@zed" in (await ben.says("/history @zed")).text


async def test_history_shows_confirmed_payments(ana, ben, cleo):
    await ana.says("/add 90 boat")
    await cleo.says("/paid @ana 9")
    for amount in (1, 2, 4, 8):
        await ana.says(f"/received @ben {amount}")
    card = await ben.says("/history")
    assert "Ben paid Ana €8.00" in card.text
    await ben.taps(card, "All payments")
    assert re.findall(r"€(\d)", card.text) == ["8", "4", "2", "1"]
    assert "Ben paid" not in (await ben.says("/history @cleo")).text


async def test_a_categorys_name_finds_it_in_any_language(ana):
    await ana.says("/language es")
    for text in ("30 cena", "12 taxi", "5 comida del gato #mascotas"):
        await ana.says(f"/add {text}")
    found = (await ana.says("/history Comida")).text
    assert ("#1 cena" in found, "taxi" in found, "del gato" in found) == (True, False, True)
