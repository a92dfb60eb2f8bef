import random

import pytest

from domain.core.model.actors import Actor
from domain.core.model.money import Money
from domain.payments.model.plan import PlanLine
from domain.payments.service import balances, payments
from domain.payments.service.payments import Payment

EIGHT = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gil", "Hana")


async def trip_of_eight(quits):
    chat = await quits.group(*EIGHT)
    ana, ben, cleo, dev, eli, *_ = chat.people
    await ana.says("/add 1240 villa", wait=False)
    await ben.says("/add 415.30 van except @hana", wait=False)
    await cleo.says("/add 96.50 wine with @dev @fay", wait=False)
    await dev.says("/add 333.33 boat", wait=False)
    await eli.says("/add 18 museum for @gil @hana")
    return chat


def lines_of(plan):
    return [line for line in plan.text.splitlines() if " pays " in line]


async def test_eight_people_are_quits_after_one_tap_from_each_side_of_each_line(quits):
    chat = await trip_of_eight(quits)
    people = {person.name: person for person in chat.people}
    plan = await people["Ana"].says("/settle")
    lines, labels = lines_of(plan), [label for label in plan.buttons if "I paid" in label]
    assert len(lines) == len(labels) <= 7

    claims, left = [], list(lines)
    for line, label in random.Random(8).sample(list(zip(lines, labels, strict=True)), len(lines)):
        payer, _, recipient, amount = line.split()
        assert label == f"💸 {payer}: I paid {recipient} {amount}"
        await people[payer].taps(plan, label)
        claims.append((people[recipient], chat.last))
        assert chat.last.mentions == [people[recipient].id]
        left.remove(line)
        assert lines_of(plan) == left
    for recipient, card in claims:
        await recipient.taps(card, "Confirm")

    assert ["all quits" in card.text for card in chat.bot_messages].count(True) == 1
    assert "all quits" in chat.last.text
    assert (plan.text.count("said they paid"), "waiting" in plan.text) == (len(lines), False)
    assert await chat.nets("EUR") == {}


async def test_the_guard_accepts_the_lines_and_their_parts_in_any_order(quits):
    await trip_of_eight(quits)
    [(group_id,)] = await quits.sql("SELECT id FROM groups")
    for seed in range(4):
        dice = random.Random(seed)
        async with quits.engine.connect() as connection:
            work = await quits.bot.runtime.runner.open(connection, group_id)
            [(euro, lines)] = (
                await balances.saved_plan(work, await balances.current(work))
            ).items()
            for line in dice.sample(lines, len(lines)):
                amount = Money(dice.choice([line.minor, dice.randint(1, line.minor)]), euro)
                payment = Payment(line.payer, line.recipient, amount)
                key = f"{line}"
                if dice.random() < 0.5:
                    await payments.claim(work, Actor(line.payer, key), payment, clarify=pytest.fail)
                else:
                    await payments.receive(
                        work, Actor(line.recipient, key), payment, clarify=pytest.fail
                    )
                rest = PlanLine(line.payer, line.recipient, line.minor - amount.minor)
                lines = [rest if each == line else each for each in lines]
                now = await balances.saved_plan(work, await balances.current(work))
                assert now.get(euro, []) == [each for each in lines if each.minor]


async def test_a_line_is_its_payers_and_counts_once(chat, ana, ben, cleo):
    await ana.says("/add 30 pizza")
    plan = (await ben.says("/settle")).snapshot()
    assert (await ben.taps(plan, "Mine")).text == "You pay Ana €10.00."
    assert (await ana.taps(plan, "Mine")).text == "Ben pays you €10.00.\nCleo pays you €10.00."

    for other in (ana, cleo):
        assert (await other.taps(plan, "Ben: I paid")).text == "Only Ben can do that."
    assert not (await ben.taps(plan, "Ben: I paid")).show_alert
    again = await ben.taps(plan, "Ben: I paid")
    assert (again.show_alert, "noted already" in again.text) == (True, True)
    assert (await ben.taps(plan, "Mine")).text == "Ana has yet to confirm your €10.00."

    await ana.says("/add 4 tea for @cleo")
    stale = await cleo.taps(plan, "Cleo: I paid")
    assert (stale.show_alert, "recorded nothing" in stale.text) == (True, True)
    assert "Cleo pays Ana €14.00" in next(c for c in chat.messages if c.id == plan.id).text
    for data in (
        "line:999:1:EUR:1000:0",
        "line:3:1:XXX:1:0",
        "line:3:1:EUR:-5:0",
        "owed:3:1:EUR:0",
    ):
        assert (await cleo.taps(plan, data=data)).show_alert
    assert [each["amount_minor"] for each in (await chat.export())["settlements"]] == [1000]


async def test_the_rest_of_a_line_joins_the_waiting_claim_in_one_tap(chat, ana, ben):
    await ana.says("/add 30 pizza")
    card = await ben.says("/paid @ana 5")
    await ben.taps(await ben.says("/settle"), "Ben: I paid Ana €5.00")
    assert "€10.00" in card.text


async def test_a_line_is_doubted_only_after_a_payment_its_payer_never_reported(
    chat, ana, ben, cleo
):
    await ana.says("/add 30 pizza")
    await ana.taps(await ben.says("/paid @ana 5"), "Confirm")
    await ana.says("/received @cleo 5")
    plan = await ben.says("/settle")
    await ben.taps(plan, "Ben: I paid Ana €5.00")
    assert "Ben says they paid Ana €5.00" in chat.last.text
    await cleo.taps(plan, "Cleo: I paid Ana €5.00")
    assert "Is this that payment?" in chat.last.text


async def test_a_guests_line_is_tapped_by_a_stand_in(chat, ana, ben):
    await ana.says("/guest Gus")
    await ana.says("/add 10 ticket for @cleo Gus")
    plan = await ana.says("/settle")
    assert (await ana.taps(plan, "Gus: I paid")).show_alert
    await ben.taps(plan, "Gus: I paid")
    assert "Ben answered for Gus" in chat.last.text


async def test_paid_and_confirm_take_three_messages_even_beside_a_plan(chat, ana, ben):
    await ana.says("/add 20 taxi with @ben")
    await ana.says("/settle")
    before = len(chat.calls)
    await ana.taps(await ben.says("/paid @ana"), "Confirm")
    assert len(chat.calls) - before == 3
    assert "all quits" in chat.last.text


async def test_two_last_payments_confirmed_at_once_are_announced_once(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    await ana.says("/add 10 tea for @ben")
    await cleo.says("/add 20 cake for @dev")
    await ben.says("/paid @ana")
    await dev.says("/paid @cleo")
    waiting = {person.private: await person.private.says("/balance") for person in (ana, cleo)}
    for person, card in waiting.items():
        await person.taps(card, "Confirm", wait=False)
    await quits.settle()
    assert ["all quits" in card.text for card in chat.bot_messages].count(True) == 1


async def test_a_long_plan_has_pages_and_mine_fits_a_pop_up(chat, ana):
    await ana.says("/guest " + ", ".join(f"{'Wolfeschlegelsteinhausen'} {n}" for n in range(21)))
    await ana.says("/add 2400 villa")
    plan = await ana.says("/settle")
    labels = []
    for page in (1, 2, 3):
        assert f"Page {page} of 3" in plan.text
        labels += [label for label in plan.buttons if "I paid" in label]
        if page < 3:
            await ana.taps(plan, "More")
    assert len(set(labels)) == 23
    assert (await ana.taps(plan, "Mine")).text.endswith("/why lists the rest.")


async def test_several_currencies_are_first_offered_in_the_groups(chat, ana, ben):
    await ana.says("/add 30 pizza")
    await ben.says("/add 900 czk taxi")
    plan = await ana.says("/settle")
    assert plan.buttons[0] == "💱 Settle everything in EUR"
    assert plan.button("Settle everything")["callback_data"] == "convert"
    await ana.taps(plan, "Ana: I paid Ben CZK")
    await ben.taps(chat.last, "Confirm")
    assert await chat.nets("CZK") == {"Ben": 30000, "Cleo": -30000}


async def test_the_balances_and_the_plan_give_their_hints_once(ana, ben):
    for command in ("/balance", "/settle"):
        assert "all quits" in (await ana.says(command)).text
    await ana.says("/add 30 pizza")
    for command, hint in (("/balance", "/settle shows"), ("/settle", "/why explains")):
        assert hint in (await ana.says(command)).text
        assert (await ben.says(command)).text.endswith("€10.00")
