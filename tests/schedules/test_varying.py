import json

import pytest


@pytest.mark.parametrize(
    ("language", "command", "answer"),
    [
        ("en", "power every month, amount varies", "the power was €84.20"),
        ("es", "luz cada mes, importe variable", "fueron 84,20"),
        ("ru", "свет каждый месяц, сумма меняется", "84,20"),
        ("pt_BR", "luz todo mês, valor variável", "foi 84,20"),
    ],
)
async def test_the_amount_is_asked_for_in_each_language(ana, books, language, command, answer):
    await ana.says(f"/language {language}")
    await ana.says(answer, reply_to=await ana.says(f"/repeat {command}"))
    assert await books.titles() == [(command.split()[0], 8420)]


async def test_a_date_keeps_its_people_counts_once_and_outlives_its_schedule(
    quits, chat, ana, ben, cleo, books
):
    ask = await ana.says("/repeat weekly gas for me 40% Ben 60%")
    assert "Ana (40%) and Ben (60%)" in ask.text
    seen = ask.snapshot()
    assert "its own people" in (await cleo.says("50", reply_to=ask)).text
    await ana.says("/repeat edit gas for me and Cleo")
    await quits.skip(days=7)
    second = chat.last
    await ana.says("/repeat stop gas")

    await ben.taps(ask, "Enter the amount")
    await ben.says("50", reply_to=chat.last)
    assert await books.latest() == "5000 EUR gas: Ana 5000 > Ana 2000, Ben 3000"
    assert (await ana.taps(seen, "Enter the amount")).show_alert

    await ana.says("/add 30 gas with Cleo")
    await ana.taps(await ana.says("30", reply_to=second), "that one")
    assert (await books.titles(), second.buttons) == ([("gas", 5000), ("gas", 3000)], [])


async def test_waiting_dates_survive_an_export(quits, chat, ana, books):
    await ana.says("/guest Gus")
    await ana.says("/repeat monthly water for me x2 and Gus")
    export = await chat.export()
    [ana] = (await quits.group("Ana")).people
    await ana.taps(
        await ana.sends_file("quits.json", json.dumps(export).encode(), caption="/import"), "Import"
    )
    await ana.taps(await ana.says("/repeat water"), "Amount for")
    await ana.says("30", reply_to=ana.chat.last)
    assert await books.latest() == "3000 EUR water: Ana 3000 > Ana 2000, Gus 1000"


async def test_a_lone_number_that_may_be_the_day_is_asked_about(chat, ana):
    await ana.taps(await ana.says("/repeat power monthly on the 5"), "day of the month")
    assert "a varying amount every month" in chat.last.text


async def test_a_ratio_is_not_taken_for_the_amount(chat, ana, books):
    question = await ana.says("/repeat monthly tv 60/40 with Ben")
    assert "€" not in question.text
    await ana.taps(question, "with Ana 60% and Ben 40%")
    await ana.says("50", reply_to=chat.last)
    assert await books.latest() == "5000 EUR tv: Ana 5000 > Ana 3000, Ben 2000"
    assert "€" not in (await ana.says("/repeat monthly wifi 50/50")).text


async def test_what_the_payers_pay_adds_up_to_a_fixed_amount(ana, books):
    await ana.says("/repeat monthly rent by me=600 @ben=300")
    assert await books.titles() == [("rent", 90000)]


async def test_the_amount_may_come_with_its_payer(ana, books):
    ask = await ana.says("/repeat monthly gas")
    await ana.taps(await ana.says("84 paid by Ben", reply_to=ask), "Save")
    assert await books.latest() == "8400 EUR gas: Ben 8400 > Ana 2800, Ben 2800, Cleo 2800"
