from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import pytest
import zxingcpp
from PIL import Image

from domain.core.model.actors import UserActor
from domain.payments.model.payto import PayTo, Scheme
from domain.payments.service import pay_details

IBAN = "DE89370400440532013000"


async def follow(person, card, label):
    """Open a link to the private chat, as Telegram does."""
    [payload] = parse_qs(urlsplit(card.button(label)["url"]).query)["start"]
    return await person.private.says(f"/start {payload}")


@pytest.mark.parametrize(
    ("currency", "typed", "expected"),
    [
        ("EUR", "DE89 3704 0044 0532 0130 00 Ana Novák", f"\nAna Novák\n{IBAN}\nEUR12.34\n"),
        ("INR", "upi ana@okbank", "upi://pay?pa=ana@okbank&pn=ana@okbank&am=12.34&cu=INR"),
        ("BRL", "pix ana@example.com", "0115ana@example.com520400005303986540512.345802BR5903PIX"),
    ],
)
async def test_the_code_that_a_payer_gets_holds_the_payee_and_the_amount(
    quits, currency, typed, expected
):
    chat = await quits.group("Ana", "Ben", currency=currency)
    ana, ben = chat.people
    await ana.private.says(f"/payto {typed}")
    await ana.says("/add 24.68 lunch")
    details = await follow(ben, await ben.says("/settle"), "How to pay")

    [code] = zxingcpp.read_barcodes(Image.open(BytesIO(details.photo)))
    assert expected in code.bytes.decode()
    assert details.button("Copy amount")["copy_text"] == {"text": "12.34"}
    await ben.private.taps(details, "I paid")
    assert "says they paid" in ben.private.chat.last.text
    await ana.taps(chat.last, "Confirm")
    assert "Confirmed by Ana" in ben.private.chat.last.text
    assert await chat.nets(currency) == {}


async def test_payees_without_a_qr_code_share_one_message(quits, chat, ana, ben, cleo):
    dev = await chat.enters("Dev")
    await ana.private.says(f"/payto {IBAN} Ana Novak")
    await cleo.private.says("/payto paypal cleopays")
    for payee, amount in ((ana, 10), (cleo, 20), (dev, 30)):
        await payee.says(f"/add {amount} taxi for @ben")
    await follow(ben, await ben.says("/settle"), "How to pay")
    photo, others = ben.private.chat.bot_messages
    [code] = zxingcpp.read_barcodes(Image.open(BytesIO(photo.photo)))
    assert f"{IBAN}\nEUR10\n" in code.bytes.decode()
    assert "no payment details for Dev" in others.text
    assert others.button("PayPal · Cleo €20.00")["url"] == "https://paypal.me/cleopays/20.00EUR"
    assert others.button("Copy amount · Cleo")["copy_text"] == {"text": "20.00"}
    for table in ("card_sections", "drafts", "outbox"):
        assert "cleopays" not in str(await quits.sql(f"SELECT {table}::text FROM {table}"))

    await ben.private.taps(others, "I paid Cleo")
    assert "Ben says they paid Cleo €20.00" in chat.last.text
    await ben.private.taps(others, "I paid Dev")
    assert "Ben says they paid Dev €30.00" in chat.last.text


async def test_two_lists_of_one_amount_are_told_apart(ana, ben):
    await ana.private.says("/payto paypal anapays")
    await ana.says("/collect 10 shirts")
    both = await follow(ben, cake := await ana.says("/collect 10 cake & tea"), "How to pay")
    assert "Pay Ana €10.00 · shirts" in both.text
    assert "Pay Ana €10.00 · cake & tea" in both.text
    await ben.private.taps(both, "I paid Ana €10.00 · cake & tea")
    assert "Ben: says €10.00 is paid" in cake.text


async def test_details_typed_in_the_group_are_neither_kept_nor_repeated(quits, chat, ana):
    answer = await ana.says(f"/payto {IBAN}")
    assert (IBAN in repr(answer), answer.reply_to) == (False, None)
    for table in ("pay_details", "drafts", "inbox", "outbox"):
        assert IBAN not in str(await quits.sql(f"SELECT {table}::text FROM {table}"))

    prompt = await follow(ana, answer, "in private")
    assert "character wrong" in (await ana.private.says(IBAN[:-1] + "1", reply_to=prompt)).text
    own = await ana.private.says(f"{IBAN.lower()} Ana Novak", reply_to=prompt)
    assert IBAN in own.text
    await ana.private.taps(own, "Change")
    await ana.private.says("<cash> & coins", reply_to=ana.private.chat.last)
    assert "<cash> & coins" in (await ana.private.says("/payto")).text
    await ana.private.taps(own, "Remove")
    assert await quits.sql("SELECT FROM pay_details") == []


async def test_only_those_who_owe_see_details_and_a_change_is_pointed_out(
    quits, chat, ana, ben, cleo
):
    await ana.private.says("/payto paypal.me/anan")
    await ana.says("/add 20 taxi with @ben")
    await quits.skip(days=8)
    await ana.private.says("/payto paypal anan")
    request = await ana.says("/request @ben")
    [stranger] = (await quits.group("Zed")).people
    for other in (cleo, stranger):
        assert "nothing to pay" in (await follow(other, request, "How to pay")).text

    details = await follow(ben, request, "How to pay")
    assert details.button("Open PayPal")["url"] == "https://paypal.me/anan/10.00EUR"
    assert "are new" not in details.text
    await ana.private.says("/payto revolut ana9")
    assert "are new" in (await follow(ben, request, "How to pay")).text
    await ana.private.says("/payto off")
    assert "please ask them" in (await follow(ben, request, "How to pay")).text
    assert "anan" not in chat.transcript()


async def test_a_wallet_is_paid_to_the_partner_who_has_details(chat, ana, ben, cleo):
    await ana.says("/add 20 taxi for @ben")
    await cleo.taps(await ana.says("/wallet @cleo"), "Join the wallet")
    await cleo.private.says("/payto paypal cleopays")
    details = await follow(ben, await ben.says("/settle"), "How to pay")
    assert details.button("Open PayPal")["url"] == "https://paypal.me/cleopays/20.00EUR"
    await ben.private.taps(details, "I paid")
    assert "Ben says they paid Cleo €20.00" in chat.last.text


async def test_the_holder_and_a_missing_bic_are_asked_for(chat, ana, ben):
    await ana.says("/add 20 taxi with @ben")
    plan_before, private = await ben.says("/settle"), ana.private
    asked = await private.says("/payto CH93 0076 2011 6238 5295 7 PostFinance")
    assert "Whose account" in asked.text
    assert "How to pay" not in " ".join(plan_before.buttons)
    plan = await ben.says("/settle")
    unnamed = await follow(ben, plan, "How to pay")
    assert (unnamed.photo, "name is missing" in unnamed.text) == (None, True)

    await private.taps(await private.says("skip", reply_to=asked), "Add the holder")
    asked = await private.says("Ana Novak", reply_to=private.chat.last)
    assert "isn't a BIC" in (await private.says("123", reply_to=asked)).text
    await private.says("pofichbexxx", reply_to=asked)
    details = await follow(ben, plan, "How to pay")
    [code] = zxingcpp.read_barcodes(Image.open(BytesIO(details.photo)))
    assert "\nPOFICHBEXXX\nAna Novak\nCH9300762011623852957\nEUR10\n" in code.bytes.decode()
    assert "PostFinance" in details.text


async def test_details_show_only_where_their_owner_has_addressed_the_bot(quits, chat, ana):
    await ana.private.says(f"/payto {IBAN} Ana Novak")
    await ana.says("/add 30 pizza")
    own = await quits.group("Zed")
    [zed] = own.people
    card = await zed.says("/add 50 tickets by Ana for me", picks=[ana])
    assert await own.nets("EUR") == {"Ana": 5000, "Zed": -5000}
    [(group_id,)] = await quits.sql("SELECT group_id FROM chats WHERE id = :id", id=own.id)

    async def sees_them():
        shown = await zed.private.says(f"/start pay_{group_id}")
        has_button = "How to pay" in " ".join((await zed.says("/settle")).buttons)
        assert has_button == (IBAN in shown.text)
        return has_button

    assert not await sees_them()
    await zed.says("/paid Ana 10", picks=[ana])
    await ana.private.taps(await ana.private.says("/balance"), "Dispute")
    visitor = await own.enters("Ana")
    await visitor.says("who are you?")
    assert not await sees_them()
    await visitor.taps(card, "Change")
    assert await sees_them()


async def test_an_imported_file_reveals_nobodys_details(quits, chat, ana, ben):
    await ana.private.says(f"/payto {IBAN} Ana Novak")
    await ana.says("/add 30 pizza")
    export = (await ben.says("/export json")).document
    copy = await quits.group("Ben")
    [ben] = copy.people
    await ben.taps(await ben.sends_file("quits.json", export, caption="/import"), "Import")
    await copy.enters("Ana")
    plan = await ben.says("/settle")
    assert ("Ben pays Ana" in plan.text, "How to pay" in " ".join(plan.buttons)) == (True, False)


async def test_a_user_changes_and_reads_only_their_own_details(desk):
    ana, ben = UserActor(1), UserActor(2)
    anas, bens = PayTo(Scheme.TEXT, "cash"), PayTo(Scheme.UPI, "ben@okbank")
    async with desk.engine.begin() as connection:
        await pay_details.change_own(connection, ana, anas)
        assert await pay_details.own(connection, ben) is None
        for change in (bens, None):
            await pay_details.change_own(connection, ben, change)
            assert await pay_details.own(connection, ben) == change
            assert await pay_details.own(connection, ana) == anas


async def test_names_that_differ_only_in_the_middle_are_told_apart(quits):
    chat = await quits.group("Ben", "Maria Garcia Lopez", "Maria Gomez Lopez", "Wolfgang-Amadeus")
    ben, *payees = chat.people
    for place, payee in enumerate(payees):
        await payee.private.says(f"/payto paypal payee{place}")
        await payee.says("/add 10 taxi for @ben")
    plan = await ben.says("/settle")
    details = await follow(ben, plan, "How to pay")
    for card in (plan, details):
        assert len({*card.buttons}) == len(card.buttons)
        assert card.button("I paid Wolfga…madeus €10.00")
    assert details.button("PayPal · Maria Gomez Lopez")["url"].endswith("/payee1/10.00EUR")


async def test_each_message_names_the_group_that_the_debt_is_in(quits, chat, ana, ben, cleo):
    await ana.private.says(f"/payto {IBAN} Ana Novak")
    for payee in (ana, cleo):
        await payee.says("/add 10 taxi for @ben")
    await follow(ben, await ben.says("/settle"), "How to pay")
    photo, others = ben.private.chat.bot_messages
    assert photo.text.startswith("👥 Friends\n💳 Pay Ana €10.00")
    assert others.text.startswith("👥 Friends\n💳 Pay Cleo €10.00")


@pytest.mark.parametrize(
    ("language", "amount", "copied"),
    [
        ("en", "1234.50", "1234.50"),
        ("pt", "1234,50", "1234,50"),
        ("ru", "1500 JPY", "1500"),
        ("en", "1.525 KWD", "1.525"),
    ],
)
async def test_a_copied_amount_has_the_decimal_mark_that_is_shown(
    ana, ben, language, amount, copied
):
    await ana.private.says("/payto cash is fine")
    await ana.says(f"/add {amount} rent for @ben")
    ben.becomes(language_code=language)
    details = await follow(ben, await ben.says("/settle"), "How to pay")
    texts = [details.button(label).get("copy_text") for label in details.buttons]
    assert texts == [{"text": "cash is fine"}, {"text": copied}, None]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (12, "Pay Ana €12.00\nThat is a part of the €30.00 that you owe.\ncash is fine"),
        (30, "Pay Ana €30.00\ncash is fine"),
    ],
)
async def test_a_request_for_less_than_the_plan_shows_both_amounts(ana, ben, asked, expected):
    await ana.private.says("/payto cash is fine")
    await ana.says("/add 30 rent for @ben")
    await ana.says(f"/request @ben {asked}")
    assert expected in (await follow(ben, await ben.says("/settle"), "How to pay")).text


async def test_a_request_is_not_called_a_part_if_the_rest_is_listed_too(ana, ben, cleo):
    await ana.private.says("/payto cash is fine")
    await ana.says("/add 30 rent for @ben")
    await cleo.says("/add 20 taxi for @ben")
    await ana.says("/request @ben 30")
    details = await follow(ben, await ben.says("/settle"), "How to pay")
    assert "Pay Ana €30.00\ncash is fine" in details.text
    assert "Pay Cleo €20.00" in details.text
