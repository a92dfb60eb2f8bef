"""Couples and families, through the chat."""

import json

import pytest
from sqlalchemy.exc import IntegrityError

JOIN = "Join the wallet"


@pytest.fixture
async def chat(quits):
    return await quits.group("Ana", "Ben", "Cleo", "Dev")


@pytest.fixture
def dev(chat):
    return chat.people[3]


@pytest.fixture
async def families(ana, ben, cleo, dev):
    """Ana, Ben and their child Kit owe Cleo and Dev 60."""
    await ana.says("/guest Kit")
    await cleo.says("/add 100 dinner")
    card = await ana.says("/wallet @ben Kit")
    await ben.taps(card, JOIN)
    await cleo.taps(card, JOIN)
    await dev.taps(await cleo.says("/wallet @dev"), JOIN)


async def exported(chat):
    """The wallets and the plan, by name."""
    export = await chat.export()
    names = {member["id"]: member["name"] for member in export["members"]}
    wallets = {}
    for member in export["members"]:
        if "wallet" in member:
            wallets.setdefault(member["wallet"], set()).add(member["name"])
    plan = [(names[e["payer"]], names[e["recipient"]], e["amount_minor"]) for e in export["plan"]]
    return [*wallets.values()], plan


async def test_adults_join_by_their_own_tap_and_a_guest_by_an_outsiders(chat, ana, ben, cleo, dev):
    await ana.says("/guest Kit")
    await cleo.says("/add 100 dinner")
    assert "can settle as one" in (await ana.says("/wallet")).text
    card = await ana.says("/wallet with my husband Ben and Kit")
    assert ben.id in card.mentions
    assert (await ana.taps(card, JOIN)).show_alert
    assert (await exported(chat))[0] == []

    request = await cleo.says("/request @ben")
    assert "still open" in (await ben.taps(card, JOIN)).text
    await cleo.taps(request, "Cancel")
    await ben.taps(card, JOIN)
    assert "outside the wallet" in (await ben.taps(card, JOIN)).text
    assert (await exported(chat))[0] == [{"Ana", "Ben"}]
    await dev.taps(card, JOIN)
    assert "Ana, Ben and Kit now settle as one" in card.text
    assert "another wallet" in (await cleo.says("/wallet @ben")).text

    declined = await cleo.says("/wallet @dev")
    before = declined.snapshot()
    assert (await ana.taps(declined, JOIN)).show_alert
    await dev.taps(declined, "No")
    assert "no longer stands" in (await dev.taps(before, JOIN)).text
    await cleo.says("/wallet @dev")
    await dev.says("/wallet Cleo")
    assert await exported(chat) == (
        [{"Ana", "Ben", "Kit"}, {"Cleo", "Dev"}],
        [("Ana", "Cleo", 6000)],
    )


@pytest.mark.usefixtures("families")
async def test_one_payment_settles_two_households_and_counts_once(chat, ana, ben, cleo, dev):
    assert "Ana, Ben and Kit owe €60.00" in (await ben.says("/balance")).text
    assert "= Kit owes €20.00" in (await ben.says("/why Kit")).text
    assert "share a wallet" in (await ana.says("/paid @ben 5")).text
    reminder = await dev.says("/nudge Kit")
    assert (reminder.mentions, "Kit" in reminder.text) == ([ana.id], False)
    assert "reminder lately" in (await cleo.says("/nudge @ben")).text

    plan = await ana.says("/settle")
    assert "Ana and Ben pay Cleo and Dev €60.00" in plan.text
    await ben.taps(plan, "I paid")
    card = chat.last
    assert "Ben says they paid Cleo" in (await ana.says("/paid @dev 60")).text
    assert (await ana.taps(card, "Confirm")).show_alert
    assert "still open" in (await ana.says("/wallet leave")).text
    await dev.taps(card, "Confirm")
    assert "all quits" in chat.last.text

    await cleo.taps(await cleo.says("/received @ana 60"), "Yes")
    await ana.taps(await ana.says("/paid @dev 60"), "Yes")
    nets = {"Ana": -2000, "Ben": 4000, "Kit": -2000, "Cleo": 2000, "Dev": -2000}
    assert await chat.nets("EUR") == nets
    assert (await exported(chat))[1] == []


@pytest.mark.usefixtures("families")
async def test_each_partners_part_is_posted_as_their_own(chat, ana, ben, cleo, dev):
    hers = await ana.says("/paid @cleo 25")
    await ben.taps(await ben.says("/paid @cleo 15"), "more")
    his = chat.last
    await dev.taps(hers, "Confirm")
    await cleo.taps(his, "Confirm")
    assert "asks Ana for €20.00" in (await dev.says("/request Kit")).text
    await dev.says("/forgive @ben")
    nets = {"Ana": 500, "Ben": 1500, "Kit": -2000, "Cleo": 4000, "Dev": -4000}
    assert await chat.nets("EUR") == nets
    assert all(each["state"] != "requested" for each in (await chat.export())["settlements"])


@pytest.fixture
async def two_claims(families, chat, ana, ben):
    """Ben says he paid 30, and Ana 20 on top."""
    his = await ben.says("/paid @cleo 30")
    question = await ana.says("/paid @cleo 20")
    assert "Ben already told Cleo that they paid €30.00" in question.text
    await ana.taps(question, "One more")
    return his, chat.last


async def claims(chat):
    return sorted((e["amount_minor"], e["state"]) for e in (await chat.export())["settlements"])


@pytest.mark.usefixtures("two_claims")
async def test_the_sum_of_two_partners_claims_counts_once(chat, ana, ben, dev):
    count = len(chat.bot_messages)
    waiting = await ana.says("/paid @cleo 50")
    assert chat.bot_messages[count:] == [waiting]
    assert waiting.buttons == ["Ben → Cleo: €30.00", "Ana → Cleo: €20.00"]
    question = await dev.says("/received @ana 50")
    await dev.taps(question, "Yes")
    await dev.taps(question, "Yes")
    assert await claims(chat) == [(2000, "confirmed"), (3000, "confirmed")]
    assert "from Ana and Ben to Cleo count" in (await ben.says("/paid @dev 50")).text


@pytest.mark.usefixtures("two_claims")
@pytest.mark.parametrize(("choice", "extra"), [("Make it €60.00", 1000), ("Record anyway", 2000)])
async def test_too_much_for_two_claims_is_asked_about_as_a_whole(chat, cleo, choice, extra):
    question = await cleo.says("/received @ana 70")
    await cleo.taps(question, "Yes")
    await cleo.taps(question, "Yes")
    assert await claims(chat) == [(2000, "marked_paid"), (3000, "marked_paid")]
    await cleo.taps(question, choice)
    assert await claims(chat) == [(each, "confirmed") for each in (extra, 2000, 3000)]


async def test_a_partners_disputed_claim_is_not_made_twice(two_claims, chat, ana, cleo):
    await cleo.taps(two_claims[0], "Dispute")
    question = await ana.says("/paid @cleo 30")
    assert "Ben said" in question.text
    await ana.taps(question, "Yes")
    assert await claims(chat) == [(2000, "marked_paid"), (3000, "disputed")]


@pytest.mark.usefixtures("families")
async def test_ones_own_payment_does_not_overwrite_a_partners_dispute(chat, ana, ben, cleo):
    await cleo.taps(await ben.says("/paid @cleo 30"), "Dispute")
    await ana.taps(await ana.says("/paid @cleo 20"), "One more")
    assert "Ana says they paid" in chat.last.text
    assert await claims(chat) == [(2000, "marked_paid"), (3000, "disputed")]


@pytest.mark.usefixtures("families")
async def test_undo_says_how_a_wallet_is_changed(ana, ben):
    assert "/wallet leave" in (await ben.says("/undo")).text
    await ana.taps(await ana.says("/wallet leave"), "Leave the wallet")
    assert "To join again" in (await ana.says("/undo last")).text


@pytest.mark.usefixtures("families")
async def test_the_database_lets_only_a_request_pass_and_only_to_a_partner(quits, ana, cleo):
    async def is_refused(change):
        with pytest.raises(IntegrityError, match="only_requests_pass_to_partners"):
            await quits.sql(f"UPDATE settlements SET {change}")

    to_ben = "payer_id = (SELECT id FROM members WHERE name = 'Ben')"
    card = await cleo.says("/request @ana 10")
    await is_refused("payer_id = recipient_id, recipient_id = payer_id")
    await is_refused("payer_id = (SELECT id FROM members WHERE name = 'Dev')")
    await is_refused("recipient_id = (SELECT id FROM members WHERE name = 'Ben')")
    await is_refused(f"{to_ben}, state = 'cancelled'")
    await ana.taps(card, "I paid")
    await is_refused(to_ben)


@pytest.mark.usefixtures("families")
async def test_a_request_passes_to_the_partners_who_pay_and_are_paid(chat, ben, cleo, dev):
    card = await cleo.says("/request @ana 10")
    await ben.taps(card, "I paid")
    assert "Ben says they paid Cleo" in card.text
    await cleo.taps(card, "Confirm")
    card = await cleo.says("/request @ana 30")
    await ben.says("/paid @dev 90")
    assert '"marked_paid"' not in json.dumps(await chat.export())
    await ben.says("/paid @dev 30")
    await dev.taps(card, "Confirm")
    nets = {"Ana": -2000, "Ben": 2000, "Kit": -2000, "Cleo": 7000, "Dev": -5000}
    assert await chat.nets("EUR") == nets


@pytest.mark.usefixtures("families")
async def test_a_wallet_is_paid_through_its_adults(chat, ana, ben, cleo, dev):
    await ana.says("/add 200 hotel")
    await ben.private.says("/payto paypal.me/benpays")
    assert "How to pay" in " ".join((await dev.says("/settle")).buttons)
    await ben.says("/autoconfirm on")
    card = await dev.says("/paid Kit 5")
    assert "Dev says they paid Ana" in card.text
    assert card.mentions == [ana.id, ben.id]
    assert (await cleo.taps(card, "Confirm")).show_alert
    await ben.taps(card, "Dispute")
    assert "automatically" not in (await cleo.says("/paid @ben 5")).text


@pytest.mark.usefixtures("families")
async def test_leaving_asks_again_if_the_figures_have_changed(chat, ana, ben, cleo):
    assert "for Ben to decide" in (await ana.says("/wallet remove Ben")).text
    question = await ana.says("/wallet I want to leave")
    assert "Ana owes €20.00\nBen and Kit owe €40.00" in question.text
    await cleo.says("/add 10 taxi for @ana")
    await ana.taps(question, "Leave the wallet")
    assert (await exported(chat))[0][0] == {"Ana", "Ben", "Kit"}
    question = next(each for each in chat.bot_messages if "Ana owes €30.00" in each.text)
    await ana.taps(question, "Leave the wallet")
    assert ben.id in chat.last.mentions
    await ben.taps(await ben.says("/wallet leave"), "Leave the wallet")
    assert (await exported(chat))[0] == [{"Cleo", "Dev"}]


@pytest.mark.usefixtures("families")
async def test_wallets_come_back_from_an_export(quits, chat, ben):
    await ben.says("/paid @dev 50")
    before, content = await exported(chat), json.dumps(await chat.export()).encode()
    new = await quits.group("Ana", "Ben", "Cleo", "Dev", title="New")
    admin = new.people[0]
    await admin.taps(await admin.sends_file("q.json", content, caption="/import"), "Import")
    assert await exported(new) == before


async def test_a_restored_group_knows_an_ex_partners_payment(quits, chat, ana, ben, cleo):
    await cleo.says("/add 200 dinner")
    await ben.taps(await ana.says("/wallet @ben"), JOIN)
    await cleo.taps(await ana.says("/paid @cleo 40"), "Confirm")
    await ben.taps(await ben.says("/wallet leave"), "Leave the wallet")
    export = await chat.export()

    new = await quits.group("Ana", "Ben", "Cleo", "Dev", title="New")
    ana, ben, *_ = new.people
    preview = await ana.sends_file("q.json", json.dumps(export).encode(), caption="/import")
    await ana.taps(preview, "Import")
    [former], [restored] = export["former_wallets"], (await new.export())["former_wallets"]
    assert (restored["ended_at"], len(restored["members"])) == (former["ended_at"], 2)
    await ben.taps(await ben.says("/paid @cleo 40"), "Yes, the same one")
    assert await new.nets("EUR") == await chat.nets("EUR")


async def test_forgetting_waits_until_one_is_quits_inside_the_wallet(chat, ana, ben):
    await ben.taps(await ana.says("/wallet @ben"), JOIN)
    await ana.says("/add 10 flowers for @ben")
    assert "/wallet leave" in (await ben.private.says("/forgetme")).text
    await ben.says("/add 10 chocolates for @ana")
    await ben.private.taps(await ben.private.says("/forgetme"), "Forget me")
    assert (await exported(chat))[0] == []
    assert "Ben" not in json.dumps(await chat.export())


@pytest.mark.usefixtures("families")
async def test_a_guest_who_turns_out_to_be_a_member_leaves_the_wallet(chat, ana, cleo, dev):
    card = await ana.says("/guest merge Kit @dev")
    await dev.taps(card, "Confirm")
    assert (await cleo.taps(card, "Confirm")).show_alert
    await ana.taps(card, "Confirm")
    assert (await exported(chat))[0] == [{"Ana", "Ben"}, {"Cleo", "Dev"}]


@pytest.mark.usefixtures("families")
async def test_converting_keeps_postings_personal(chat, ana, cleo):
    await cleo.says("/add 500 CZK tram")
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    assert await chat.nets("CZK") == {}
    assert (await chat.nets("EUR"))["Kit"] == -2400
    assert (await exported(chat))[1] == [("Ana", "Cleo", 7200)]


async def test_a_payment_from_before_a_split_is_recognised_by_the_ex_partners(
    families, chat, ana, ben, cleo, dev
):
    await cleo.taps(await ben.says("/paid @cleo 7"), "Confirm")
    for leaver in (ben, cleo):
        await leaver.taps(await leaver.says("/wallet leave"), "Leave the wallet")
    nets = await chat.nets("EUR")
    for who, report in ((ana, "/paid @cleo 7"), (dev, "/received @ana 7")):
        question = await who.says(report)
        assert "€7.00 from Ben to Cleo was confirmed" in question.text
        await who.taps(question, "Yes")
        assert "Ben’s €7.00 to Cleo is confirmed" in chat.last.text
    assert await chat.nets("EUR") == nets

    await cleo.says("/received @ben 3")
    assert "did it arrive" in (await ana.says("/paid @cleo 3")).text


async def test_a_payment_between_ex_partners_is_not_taken_for_its_opposite(quits, ana, ben):
    await ana.says("/add 10 tea for @ben")
    await ana.says("/received @ben 10")
    await ben.taps(await ana.says("/wallet @ben"), JOIN)
    await ben.taps(await ben.says("/wallet leave"), "Leave the wallet")
    await ben.says("/add 10 cake for @ana")
    assert "did it arrive" in (await ana.says("/paid @ben 10")).text
