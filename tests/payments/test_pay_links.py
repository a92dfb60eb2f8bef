from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import pytest
import zxingcpp
from PIL import Image

from bot.features.payments.views.pay_links import PayLink, pay_link
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.payments.model.payto import PayTo, Scheme

BANK = PayTo(Scheme.IBAN, "DE89370400440532013000", "Ana Novák")
UPI = PayTo(Scheme.UPI, "ana@okbank", "Ana N")
PIX = PayTo(Scheme.PIX, "123e4567-e12b-12d1-a456-426655440000", "João Conceição")
PAYPAL = PayTo(Scheme.PAYPAL, "ana")
VENMO = PayTo(Scheme.VENMO, "Ana-Novak")


def link(details, minor, code, note="Prague"):
    return pay_link(details, Money(minor, ISO_CURRENCIES[code]), note)


def scanned(pay):
    (found,) = zxingcpp.read_barcodes(Image.open(BytesIO(pay.qr_png)))
    return found.bytes.decode()


def pix_fields(code):
    fields = {}
    while code:
        end = 4 + int(code[2:4])
        fields[code[:2]], code = code[4:end], code[end:]
    return fields


def crc16(text):
    crc = 0xFFFF
    for byte in text.encode():
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x1021 if crc & 0x8000 else 0)) & 0xFFFF
    return f"{crc:04X}"


@pytest.mark.parametrize(("minor", "figure"), [(1, "0.01"), (1250, "12.5"), (10000, "100")])
def test_a_sepa_code_scans_to_the_holder_the_iban_and_the_amount(minor, figure):
    assert scanned(link(BANK, minor, "EUR")).split("\n") == [
        *("BCD", "002", "1", "SCT", ""),
        *("Ana Novák", BANK.address, f"EUR{figure}", "", "", "Prague"),
    ]


@pytest.mark.parametrize("text", ["Eve\nBE68539007547034\nEUR999", "🎉" * 200, "Я" * 200])
@pytest.mark.parametrize("has_note", [True, False])
def test_no_name_or_note_can_move_a_field_of_a_sepa_code(text, has_note):
    details = PayTo(Scheme.IBAN, BANK.address, text, "COBADEFFXXX")
    pay = link(details, 999_999_999_99, "EUR", text * has_note)
    assert scanned(pay).split("\n")[6:8] == [BANK.address, "EUR999999999.99"]


@pytest.mark.parametrize(
    ("iban", "holder", "typed_bic", "bic"),
    [
        ("GB29NWBK60161331926819", "Ana Novak", None, "NWBKGB2L"),
        ("CH9300762011623852957", "Ana Novak", "POFICHBEXXX", "POFICHBEXXX"),
        ("NO9386011117947", "Ana Novak", None, ""),
        ("CH9300762011623852957", "Ana Novak", None, None),
        (BANK.address, None, None, None),
    ],
)
def test_a_sepa_code_needs_the_holder_and_outside_the_eea_a_bic(iban, holder, typed_bic, bic):
    pay = link(PayTo(Scheme.IBAN, iban, holder, typed_bic), 1000, "EUR")
    assert (pay.qr_png and scanned(pay).split("\n")[4]) == bic


def test_a_upi_code_scans_to_the_payee_and_the_amount_whatever_the_note():
    pay = link(UPI, 143_300, "INR", note="chai&am=1 " + "x" * 60)
    assert pay.url is None
    assert scanned(pay) == (
        "upi://pay?pa=ana@okbank&pn=Ana%20N&am=1433.00&cu=INR&tn=chai%26am%3D1%20" + "x" * 40
    )


@pytest.mark.parametrize(
    ("holder", "shown"), [(PIX.holder, "JOAO CONCEICAO"), ("Аня", "PIX"), ("a" * 70, "A" * 25)]
)
def test_a_pix_code_scans_to_the_key_and_the_amount(holder, shown):
    pay = link(PayTo(Scheme.PIX, PIX.address, holder), 1050, "BRL")
    assert scanned(pay) == pay.code
    fields = pix_fields(pay.code)
    assert pix_fields(fields["26"]) == {"00": "br.gov.bcb.pix", "01": PIX.address}
    assert (fields["53"], fields["54"], fields["59"]) == ("986", "10.50", shown)
    assert fields["63"] == crc16(pay.code[:-4])


@pytest.mark.parametrize(
    ("details", "minor", "code", "url", "has_amount"),
    [
        (PAYPAL, 2500, "EUR", "https://paypal.me/ana/25.00EUR", True),
        (PAYPAL, 103, "JPY", "https://paypal.me/ana/103JPY", True),
        (PAYPAL, 500_000, "HUF", "https://paypal.me/ana/5000HUF", True),
        (PAYPAL, 500_050, "HUF", "https://paypal.me/ana", False),
        (PAYPAL, 2500, "INR", "https://paypal.me/ana", False),
        (VENMO, 2500, "EUR", "https://venmo.com/u/Ana-Novak", False),
        (PayTo(Scheme.REVOLUT, "ana1x"), 2500, "EUR", "https://revolut.me/ana1x", False),
    ],
)
def test_a_link_has_the_amount_only_if_the_wallet_takes_it(details, minor, code, url, has_amount):
    pay = link(details, minor, code)
    assert (pay.url, pay.has_amount) == (url, has_amount)


def test_a_venmo_link_has_the_dollars_and_the_note():
    assert parse_qs(urlsplit(link(VENMO, 1250, "USD", note="a&amount=1").url).query) == {
        "txn": ["pay"],
        "recipients": ["Ana-Novak"],
        "amount": ["12.50"],
        "note": ["a&amount=1"],
    }


@pytest.mark.parametrize(
    ("details", "minor", "code"),
    [
        (BANK, 85_000, "CZK"),
        (BANK, 10**11, "EUR"),
        (PayTo(Scheme.IBAN, "TR330006100519786457841326"), 100, "EUR"),
        (UPI, 2000, "EUR"),
        (PIX, 1500, "KWD"),
        (PayTo(Scheme.PAYPAL, "ana@example.com"), 100, "EUR"),
        (PayTo(Scheme.REVOLUT, "+447700900123"), 100, "EUR"),
        (PayTo(Scheme.TEXT, "cash is fine"), 103, "JPY"),
    ],
)
def test_what_a_scheme_cannot_carry_is_only_text_to_copy(details, minor, code):
    assert link(details, minor, code) == PayLink(details.address)
