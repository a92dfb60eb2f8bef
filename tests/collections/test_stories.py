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


@pytest.mark.parametrize("joining", ["/join", "/add 9 gum"])
async def test_each_round_has_one_call_whoever_joins(quits, joining):
    chat = await quits.group(*NAMES[:5])
    ana, ben, cleo, dev, eli = chat.people
    card = await ana.says("/collect 20 shirts")
    yan, before = await chat.enters("Yan"), messages_sent(chat)
    assert "You’re on the list" in (await yan.says(joining)).text
    assert messages_sent(chat) - before == 1

    for people in [ben, cleo], [dev], [eli], [yan]:
        before = messages_sent(chat)
        for person in people:
            await person.taps(card, "I paid")
        assert (messages_sent(chat) - before, chat.last.mentions) == (1, [ana.id])
        await ana.taps(chat.last, "Confirm all")
    assert "Everyone has paid: €120.00" in card.text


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
