from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import pytest
import zxingcpp
from PIL import Image

IBAN = "DE89370400440532013000"


async def follow(person, card, label):
    """Open a link to the private chat, as Telegram does."""
    [payload] = parse_qs(urlsplit(card.button(label)["url"]).query)["start"]
    return await person.private.says(f"/start {payload}")


@pytest.mark.parametrize(
    ("currency", "typed", "expected"),
    [
        ("EUR", "DE89 3704 0044 0532 0130 00 Ana Novák", f"\nAna Novák\n{IBAN}\nEUR12.34\n"),
        ("INR", "upi ana@okbank", "upi://pay?pa=ana@okbank&pn=Ana&am=12.34&cu=INR"),
        ("BRL", "pix ana@example.com", "0115ana@example.com520400005303986540512.34"),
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


async def test_details_typed_in_the_group_are_neither_kept_nor_repeated(quits, chat, ana):
    answer = await ana.says(f"/payto {IBAN}")
    assert (IBAN in repr(answer), answer.reply_to) == (False, None)
    for table in ("pay_details", "drafts", "inbox", "outbox"):
        assert IBAN not in str(await quits.sql(f"SELECT {table}::text FROM {table}"))

    prompt = await follow(ana, answer, "in private")
    assert "character wrong" in (await ana.private.says(IBAN[:-1] + "1", reply_to=prompt)).text
    own = await ana.private.says(IBAN.lower(), reply_to=prompt)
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
