import pytest

from tests.collections.checklist import marked

NAMES = [
    "Ana",
    "Ben",
    "Cleo",
    "Dev",
    "Eli",
    "Fay",
    "Gil",
    "Hal",
    "Ida",
    "Jon",
    "Kai",
    "Lea",
    "Max",
    "Nia",
    "Oto",
    "Pia",
    "Quin",
    "Rex",
    "Sia",
    "Tom",
    "Uma",
    "Vic",
    "Wes",
    "Xia",
    "Yan",
]


def messages_sent(chat):
    return sum(call.method == "sendMessage" for call in chat.calls)


async def plan_of(chat):
    export = await chat.export()
    names = {member["id"]: member["name"] for member in export["members"]}
    return {
        (names[line["payer"]], names[line["recipient"]], line["amount_minor"], line["currency"])
        for line in export["plan"]
    }


async def test_a_club_of_25_with_a_late_joiner_and_a_dispute_takes_five_messages(quits):
    chat = await quits.group(*NAMES[:24])
    ana, ben, cleo, *others = chat.people
    yan = await chat.enters("Yan")
    before = messages_sent(chat)

    card = await ana.says("/collect 20 shirts")
    as_first_seen = card.snapshot()
    assert len(marked(card, "⬜")) == 23

    async def all_tap(people):
        for person in people:
            await person.taps(as_first_seen, "I paid", wait=False)
        await quits.settle()
        return chat.last

    call = await all_tap([ben, cleo, *others[:6]])
    assert call.mentions == [ana.id]
    assert (await ben.taps(call, "Confirm all")).show_alert
    await ana.taps(call, "Dispute Cleo")
    dispute = chat.last
    assert dispute.mentions == [cleo.id]
    await ana.taps(call, "Confirm all")
    assert (len(marked(card, "✅")), call.is_deleted) == (8, True)

    call = await all_tap(others[6:14])
    seen = call.snapshot()
    await cleo.taps(dispute, "I paid")
    await ana.taps(seen, "Confirm all")
    assert (marked(card, "⏳"), dispute.is_deleted) == (["Cleo"], True)
    assert call.buttons == ["✅ Confirm all: €20.00", "✋ Dispute Cleo"]
    await ana.taps(call, "Confirm all")

    await yan.taps(card, "I'm in")
    assert "Yan" in marked(card, "⬜")
    assert "€340.00 of €500.00" in card.text
    await ana.taps(card, "More…")
    await ana.taps(card, "Tick off cash")
    await ana.taps(card, "Xia")
    call = await all_tap([*others[14:-1], yan])
    assert call.mentions == [ana.id]
    await ana.taps(call, "Confirm all")

    assert "Everyone has paid: €500.00" in card.text
    assert messages_sent(chat) - before == 5
    export = await chat.export()
    assert [each["amount_minor"] for each in export["expenses"]] == [50000]
    paid = [each["amount_minor"] for each in export["settlements"] if each["state"] == "confirmed"]
    assert paid == [2000] * 24
    assert not any(each["amount_minor"] for each in export["balances"])
    assert await quits.audit() == {}


@pytest.mark.parametrize(
    ("joining", "disputed_round"), [("/join", 0), ("/join", 2), ("/add 9 gum", 1)]
)
async def test_a_joiners_answer_takes_the_place_of_the_last_call(quits, joining, disputed_round):
    chat = await quits.group(*NAMES[:4])
    ana, ben, cleo, dev = chat.people
    await ana.says("/add 30 pizza")
    before = messages_sent(chat)
    card = await ana.says("/collect 20 shirts")
    yan = await chat.enters("Yan")

    for count, people in enumerate([[ben], [cleo], [dev, yan]]):
        if yan in people:
            answer = await yan.says(joining)
            assert "You’re on the list" in answer.text
        for person in people:
            await person.taps(card, "I paid")
        if count == disputed_round:
            for label in ("More…", "Dispute…", f"Dispute {people[0].name}"):
                await ana.taps(card, label)
            await people[0].taps(card, "I paid")
        await ana.taps(card, "Confirm all")

    assert "Everyone has paid: €100.00" in card.text
    assert messages_sent(chat) - before == 5

    await yan.taps(answer, "Yes, add Yan")
    assert "Yes, add Yan" not in answer.buttons
    assert ("gum" in answer.text) == ("gum" in joining)
    assert len((await chat.export())["expenses"][0]["shares"]) == 5


async def test_a_prompt_organiser_is_called_twice_and_at_the_end(quits):
    chat = await quits.group(*NAMES[:6])
    ana, *payers = chat.people
    card, calls = await ana.says("/collect 20 shirts"), []
    for payer in payers:
        before = messages_sent(chat)
        await payer.taps(card, "I paid")
        calls.append(messages_sent(chat) - before)
        await ana.taps(card, "Confirm all")
    assert calls == [1, 1, 0, 0, 1]


async def test_a_week_abroad_with_two_couples_a_child_and_a_pot_ends_in_one_payment(quits):
    chat = await quits.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    await ana.says("/guest Kit")
    invitation = await ana.says("/wallet @ben Kit")
    await ben.taps(invitation, "Join the wallet")
    await cleo.taps(invitation, "Join the wallet")
    await dev.taps(await cleo.says("/wallet @dev"), "Join the wallet")
    await dev.says("/add 1000 villa")
    await ana.says("/trip Prague CZK")

    pot = await cleo.says("/pot 1000")
    assert "Dev" in marked(pot, "✅")
    assert (await dev.taps(pot, "I paid")).show_alert
    tap = await ben.taps(pot, "I paid")
    assert "3,000.00 for Ben, Ana and Kit" in tap.text
    assert (await ana.taps(pot, "Confirm all")).show_alert
    await dev.taps(pot, "Confirm all")

    tram = await ana.says("/add 500 tram from the pot")
    assert tram.mentions == [cleo.id]
    await quits.skip(days=3)
    await ben.says("/add 1500 dinner out of the kitty")
    await dev.says("/add 1000 beer from the pot except Kit")
    shown = await ben.says("/pot")
    assert [line for line in shown.text.replace("\xa0", " ").splitlines() if "Came in" in line] == [
        "Came in: CZK 5,000.00. Spent: CZK 3,000.00. Should be left: CZK 2,000.00."
    ]
    assert await plan_of(chat) == {("Ana", "Cleo", 60000, "EUR")}

    await quits.skip(days=4)
    await cleo.says("/pot close")
    assert await plan_of(chat) == {("Ana", "Cleo", 60000, "EUR"), ("Cleo", "Ana", 130000, "CZK")}
    await ana.says("/trip end")
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    assert await plan_of(chat) == {("Ana", "Cleo", 54800, "EUR")}

    await ben.taps(await ben.says("/settle"), "I paid")
    await dev.taps(chat.last, "Confirm")
    assert "all quits" in chat.last.text
    assert await quits.audit() == {}
