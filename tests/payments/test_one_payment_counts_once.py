import pytest


@pytest.fixture(autouse=True)
async def ben_owes_ana_100(ana):
    await ana.says("/add 100 tickets for @ben")


async def ben_owes(chat):
    return -(await chat.nets("EUR")).get("Ben", 0)


async def settlements(chat):
    return [(s["amount_minor"], s["state"]) for s in (await chat.export())["settlements"]]


async def test_a_second_paid_joins_the_open_settlement(chat, ana, ben):
    first = await ben.says("/paid @ana 10")
    seen_at_ten = first.snapshot()
    again = await ben.says("/paid 10 @ana")
    assert await settlements(chat) == [(1000, "marked_paid")]

    twice = again.snapshot()
    await ben.taps(again, "One more payment")
    assert (await ben.taps(twice, "One more payment")).show_alert
    assert (await ana.taps(seen_at_ten, "Confirm")).show_alert

    await ben.taps(await ben.says("/paid @ana 5"), "One more payment")
    assert await settlements(chat) == [(2500, "marked_paid")]
    await ben.taps(await ben.says("/paid @ana 24"), "A correction")
    await ana.taps(first, "Confirm")
    assert await settlements(chat) == [(2400, "confirmed")]


async def test_paid_advances_a_request_with_what_was_really_paid(chat, ana, ben):
    card = await ana.says("/request @ben")
    await ana.says("/request @ben 60")
    await ben.says("/paid @ana 40")
    await ana.taps(card, "Confirm")
    assert await settlements(chat) == [(4000, "confirmed")]
    assert await ben_owes(chat) == 6000


@pytest.mark.parametrize("meanwhile", ["nothing", "a dispute", "an expiry"])
async def test_received_after_paid_resolves_that_claim(quits, chat, ana, ben, meanwhile):
    card = await ben.says("/paid @ana 10")
    if meanwhile == "a dispute":
        await ana.taps(card, "Dispute")
    elif meanwhile == "an expiry":
        await quits.skip(days=7)
    before = card.snapshot()

    question = await ana.says("/received @ben 10")
    assert await ben_owes(chat) == 10000
    assert (await ben.taps(question, "Yes")).show_alert
    asked = question.snapshot()
    await ana.taps(question, "Yes")
    assert (await ana.taps(asked, "Yes")).show_alert
    assert (await ana.taps(asked, "No, ")).show_alert
    stale = await ana.taps(before, "Received after all" if meanwhile == "an expiry" else "Confirm")
    assert stale.show_alert
    assert await ben_owes(chat) == 9000


async def test_paid_after_received_asks_until_the_hold_period_is_over(quits, chat, ana, ben):
    await ana.says("/received @ben 10")
    await ben.taps(await ben.says("/paid @ana 10"), "Yes")
    await ana.taps(await ana.says("/received @ben 10"), "Yes")
    assert await settlements(chat) == [(1000, "confirmed")]

    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    await quits.skip(days=7, seconds=1)
    await ana.taps(await ben.says("/paid @ana 10"), "Confirm")
    assert await ben_owes(chat) == 7000


async def test_a_receipt_that_is_another_payment_leaves_the_claim_waiting(chat, ana, ben):
    await ben.says("/paid @ana 10")
    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    assert await settlements(chat) == [(1000, "marked_paid"), (1000, "confirmed")]


@pytest.mark.parametrize(("arrived", "owed"), [("9.50", 9050), ("12", 8800)])
async def test_the_same_payment_counts_with_the_amount_that_arrived(chat, ana, ben, arrived, owed):
    await ben.says("/paid @ana 10")
    await ana.taps(await ana.says(f"/received @ben {arrived}"), "Yes")
    await ana.taps(await ana.says(f"/received @ben {arrived}"), "Yes")
    await ben.taps(await ben.says(f"/paid @ana {arrived}"), "Yes")
    assert await ben_owes(chat) == owed
    assert {state for _, state in await settlements(chat)} == {"confirmed"}


async def test_an_expired_claim_is_shown_and_can_be_made_again(quits, chat, ana, ben):
    old = await ben.says("/paid @ana 100")
    await quits.restart()
    await quits.skip(days=7)
    for command in ("/balance", "/settle"):
        assert "not confirmed" in (await ben.says(command)).text

    newer = await ben.says("/paid @ana")
    await ana.taps(old, "Received after all")
    await ana.taps(chat.last, "Yes")
    assert await settlements(chat) == [(10000, "expired"), (10000, "confirmed")]
    assert (old.buttons, "Confirm" in " ".join(newer.buttons)) == ([], False)


async def test_received_after_all_asks_when_the_second_claim_is_confirmed(quits, chat, ana, ben):
    old = await ben.says("/paid @ana 10")
    await quits.skip(days=7)
    await ana.taps(await ben.says("/paid @ana 10"), "Confirm")
    await ana.taps(old, "Received after all")
    await ana.taps(chat.last, "Yes")
    assert await ben_owes(chat) == 9000
    assert "not confirmed" not in (await ben.says("/balance")).text


async def test_paid_asks_about_a_confirmed_amount_while_another_claim_waits(chat, ana, ben):
    await ana.says("/received @ben 10")
    await ben.says("/paid @ana 5")
    await ben.taps(await ben.says("/paid @ana 10"), "Yes")
    assert await settlements(chat) == [(1000, "confirmed"), (500, "marked_paid")]


async def test_another_receipt_of_the_same_amount_leaves_an_expired_claim_shown(quits, ana, ben):
    await ben.says("/paid @ana 10")
    await quits.skip(days=7)
    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    assert "not confirmed" in (await ben.says("/balance")).text


@pytest.mark.parametrize("answer", ["/received @ben 20", "/forgive @ben 20"])
async def test_money_that_was_asked_for_closes_its_request(quits, chat, ana, ben, answer):
    card = await ana.says("/request @ben 20")
    seen = card.snapshot()
    await ana.says(answer)
    assert (card.buttons, "closed this request" in card.text) == ([], True)
    assert (await ana.taps(seen, "Confirm")).show_alert
    assert (await ben.taps(seen, "I paid")).show_alert
    last = chat.last
    await quits.skip(days=1, minutes=1)
    assert (chat.last, await ben_owes(chat)) == (last, 8000)


async def test_a_part_lowers_a_request_unless_it_asks_for_all_that_is_left(ana):
    card = await ana.says("/request @ben 20")
    await ana.says("/received @ben 5")
    assert "€15.00" in card.text
    await ana.says("/forgive @ben 80")
    assert "asks Ben for €15.00" in card.text


async def test_a_payment_inside_a_larger_claim_is_asked_about(chat, ana, ben):
    card = await ben.says("/paid @ana 10")
    await ben.taps(await ben.says("/paid @ana 5"), "One more")
    await ana.taps(card, "Confirm")
    await ana.taps(await ana.says("/received @ben 5"), "Yes")
    await ben.taps(await ben.says("/paid @ana 10"), "Yes")
    assert await ben_owes(chat) == 8500


@pytest.mark.parametrize("meanwhile", ["nothing", "a dispute", "an expiry"])
async def test_a_sum_of_a_confirmed_payment_and_a_claim_counts_once(
    quits, chat, ana, ben, meanwhile
):
    await ana.taps(await ben.says("/paid @ana 30"), "Confirm")
    card = await ben.says("/paid @ana 20")
    if meanwhile == "a dispute":
        await ana.taps(card, "Dispute")
    elif meanwhile == "an expiry":
        await quits.skip(days=8)
    question = await ana.says("/received @ben 50")
    assert "• €30.00, confirmed" in question.text
    assert "only the other €20.00" in question.text
    await ana.taps(question, "Yes")
    await ana.taps(chat.last, "Yes, the same")
    assert await ben_owes(chat) == 5000
    assert "confirm" not in (await ben.says("/balance")).text


async def test_either_may_report_a_sum_and_it_counts_only_if_it_is_on_top(chat, ana, ben):
    await ana.says("/received @ben 25")
    await ana.says("/received @ben 5")
    card = await ben.says("/paid @ana 20")
    await ben.taps(await ben.says("/paid @ana 50"), "Yes")
    await ana.taps(card, "Confirm")
    question = await ana.says("/received @ben 50")
    assert "Is this the same €50.00?" in question.text
    await ana.taps(question, "Yes")
    assert await ben_owes(chat) == 5000

    await ben.says("/paid @ana 10")
    await ana.taps(await ana.says("/received @ben 60"), "No, it is on top")
    await ana.taps(chat.last, "Yes, the same")
    await ana.taps(chat.last, "Record anyway")
    assert await ben_owes(chat) == -1000


async def test_one_more_payment_asks_about_a_receipt_and_lists_all_that_are_alike(chat, ana, ben):
    await ana.says("/received @ben 10")
    await ana.taps(await ana.says("/received @ben 10"), "No, ")
    await ben.taps(await ben.says("/paid @ana 10"), "No, ")
    await ben.taps(await ben.says("/paid @ana 10"), "One more")
    assert chat.last.text.count("• €10.00") == 2
    await ben.taps(chat.last, "Yes")
    assert (await settlements(chat))[-1] == (1000, "marked_paid")


@pytest.mark.parametrize("objection", ["Dispute", "Undo", "It never came"])
async def test_autoconfirm_does_not_overrule_an_objection(quits, chat, ana, ben, objection):
    if objection == "Undo":
        await ana.says("/autoconfirm on")
    card = await ben.says("/paid @ana 30")
    if objection == "It never came":
        await quits.skip(days=8)
    await ana.taps(card, objection)
    await ana.says("/autoconfirm on")
    if objection == "Dispute":
        await ben.taps(card, "Cancel")
    for amount in ("30", "29.99"):
        await ben.taps(await ben.says(f"/paid @ana {amount}"), "Cancel")
    assert await ben_owes(chat) == 10000

    await ana.taps(await ben.says("/paid @ana 1"), "Confirm")
    assert "automatically" in (await ben.says("/paid @ana 2")).text
    assert "did it arrive" in (await ben.says("/paid @ana 30")).text


async def test_autoconfirm_does_not_count_the_part_that_did_not_arrive(chat, ana, ben):
    claim = await ben.says("/paid @ana 30")
    await ana.taps(await ana.says("10", reply_to=claim), "Only a part")
    await ana.says("/autoconfirm on")
    assert "did it arrive" in (await ben.says("/paid @ana 20")).text
    assert await ben_owes(chat) == 9000


@pytest.mark.parametrize("first", ["Ana", "Ben"])
async def test_answering_a_report_with_no_amount_does_not_count_the_rest(chat, ana, ben, first):
    await ana.says("/autoconfirm on")
    reports = [(ana, "/received @ben"), (ben, "/paid @ana")]
    (opener, report), (other, answer) = reports if first == "Ana" else reversed(reports)
    await opener.says(f"{report} 20")
    question = await other.says(answer)
    assert ("€20.00, confirmed" in question.text, await ben_owes(chat)) == (True, 8000)
    await other.taps(question, "€80.00")
    assert await ben_owes(chat) == 0


async def restored(quits, old, *names):
    export = (await old.people[0].says("/export json")).document
    chat = await quits.group(*names)
    owner = chat.people[0]
    await owner.taps(await owner.sends_file("quits.json", export, caption="/import"), "Import")
    return chat


async def test_after_a_restore_a_payer_does_not_confirm_for_a_telegram_user(quits, chat, ana, ben):
    ana.becomes(username=None)
    await ana.says("/balance")
    new = await restored(quits, chat, "Ben")
    [ben] = new.people
    card = await ben.says("/paid Ana 10")
    assert "can answer for them" not in card.text
    assert (await ben.taps(card, "Confirm")).show_alert
    await (await new.enters("Ana")).taps(card, "Confirm")
    assert await ben_owes(new) == 9000


async def test_a_restore_keeps_an_unanswered_claim_and_knows_what_counts(quits, chat, ana, ben):
    await ben.says("/paid @ana 30")
    await quits.skip(days=8)
    await ana.taps(await ana.says("/received @ben 20"), "No, ")
    new = await restored(quits, chat, "Ana", "Ben")
    ana, ben = new.people
    [card] = [each for each in new.bot_messages if "✋ It never came" in each.buttons]
    assert "Ben pays Ana €50.00" in (await ben.says("/settle")).text
    await ben.taps(await ben.says("/paid @ana 20"), "Yes")
    await ana.taps(card, "It never came")
    assert "Ben pays Ana €80.00" in (await ben.says("/settle")).text
    assert len(await settlements(new)) == 2


@pytest.mark.parametrize(
    ("speaker", "typed", "advice"),
    [
        ("Ben", "/paid @ana tomorrow", "once the money has been sent"),
        ("Ben", "/paid undo @ana 20", "tap Cancel or Undo"),
        ("Ben", "/paid ana paid me 20", "/received"),
        ("Ana", "/received nothing from @ben", "tap Dispute"),
        ("Ana", "/received 20 to @ben", "/paid"),
        ("Ana", "/request cancel @ben", "tap Cancel or Undo"),
        ("Ana", "/forgive @ben all but 5", "the whole amount"),
        ("Ana", "/forgive @ben the coffee", "Do you mean €100.00?"),
        ("Ana", "/nudge @ben tomorrow", "I reminded nobody"),
    ],
)
async def test_an_instruction_records_no_payment(chat, speaker, typed, advice):
    [person] = [each for each in chat.people if each.name == speaker]
    assert advice in (await person.says(typed)).text
    assert (await settlements(chat), await ben_owes(chat)) == ([], 10000)


async def test_nudging_everyone_but_one_spares_that_one(ana, cleo):
    await ana.says("/add 10 tea for @cleo")
    assert (await ana.says("/nudge everyone except @ben")).mentions == [cleo.id]


@pytest.mark.parametrize(("days", "answer"), [(0, None), (0, "Dispute"), (8, "It never came")])
async def test_a_loan_of_a_claimed_sum_is_asked_about(quits, chat, ana, ben, days, answer):
    claim = await ben.says("/paid @ana 40")
    await quits.skip(days=days)
    if answer:
        await ana.taps(claim, answer)
    question = await ben.says("/lent Ana 40")
    assert "count twice" in (await ben.taps(question, "the same")).text
    assert question.is_deleted
    assert await ben_owes(chat) == 10000
    await ben.says("/lent Ana 5")
    await ben.taps(await ben.says("/lent Ana 40"), "on top")
    assert await ben_owes(chat) == 5500


async def test_a_loan_of_a_sum_that_is_claimed_for_a_line_is_asked_about(ana, ben):
    await ben.taps(await ana.says("/collect 20 shirts"), "I paid")
    assert "the same money?" in (await ben.says("/add Ana owes me 20")).text


async def test_a_claim_that_is_confirmed_meanwhile_ends_the_question_about_a_loan(chat, ana, ben):
    claim = await ben.says("/paid @ana 40")
    question = await ben.says("/lent Ana 40")
    await ana.taps(claim, "Confirm")
    assert "record nothing" in (await ben.taps(question, "the same")).text
    assert question.is_deleted
    assert await ben_owes(chat) == 6000


async def test_the_lines_beside_a_claimed_loan_are_asked_for_again(chat, ben):
    await ben.says("/paid @ana 40")
    question = await ben.says("/add Ana owes me 40\nCleo owes me 10")
    assert "Send the others again" in (await ben.taps(question, "the same")).text
    assert await ben_owes(chat) == 10000
    await ben.edits(question.reply_to, "/add Cleo owes me 10")
    assert await ben_owes(chat) == 9000
