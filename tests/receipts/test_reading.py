"""The layout and the arithmetic, on text boxes."""

import random
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from domain.receipts.model.reading import receipt_from
from domain.receipts.model.refusals import NoReceipt, UnreadableScript
from tests.receipts.printed import TODAY, boxes, read

TWO = "Soup | 8.00; Pasta | 12.00"
DINER = """
Welcome to Harbor Diner
12 Pier Road, Salem, MA 01970
03/04/2026 7:41 PM
2 Clam chowder | $17.00
1 Lobster roll | $24.50
1 Lemonade | $4.25
Subtotal | $45.75
Coupon | -5.00
Sales tax 6.25% | $2.55
Tip | $8.00
Total | $51.30
Visa 4417 | $51.30
"""


def items(receipt):
    return [(item.quantity, item.title, str(item.amount)) for item in receipt.items]


def charges(receipt):
    return {charge.kind.value: str(charge.amount) for charge in receipt.charges}


@pytest.mark.parametrize("degrees", [0, 4, -11, 90, 183])
def test_a_receipt_reads_the_same_at_any_tilt_and_in_any_order(degrees):
    found = boxes(DINER, degrees)
    random.Random(degrees).shuffle(found)
    receipt = receipt_from([found], TODAY)
    assert (receipt.merchant, receipt.day) == ("Harbor Diner", date(2026, 3, 4))
    assert (receipt.total, receipt.currency, receipt.sure) == (Decimal("51.30"), "USD", True)
    assert items(receipt) == [
        (2, "Clam chowder", "17.00"),
        (1, "Lobster roll", "24.50"),
        (1, "Lemonade", "4.25"),
    ]
    assert charges(receipt) == {"tax": "2.55", "tip": "8.00", "discount": "-5.00"}
    assert (receipt.gap, receipt.other_totals) == (0, ())


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (f"{TWO}; Total | 20.00; Cash | 50.00; Change | 30.00", "20.00"),
        (f"{TWO}; Total | 20.00; Total includes VAT | 3.33", "20.00"),
        (f"{TWO}; Total | 20.00; Tax table; Total | 16.67  3.33", "20.00"),
        (f"{TWO}; Total | 20.00; Suggested tip; Tip | 4.00; Total | 24.00", "20.00"),
        (f"{TWO}; Total | 20.00; 15% tip; Total | 23.00; 20% tip; Total | 24.00", "20.00"),
        (f"{TWO}; Total | 20.00; Tip | 3.00; Mastercard | 23.00", "23.00"),
        (f"{TWO}; Total EUR | 20.00; Total USD | 23.14; Exchange rate | 1.157", "20.00"),
        (f"{TWO}; Tax | 1.22; Total | 21.22; Rounding | 0.02; Total | 21.20", "21.20"),
        (f"{TWO}; Total | 20.00; Discount 10% | 2.00; To pay | 18.00", "18.00"),
        (f"{TWO}; Total | 20.00; You saved | 45.00; Points | 310.00", "20.00"),
        (f"{TWO}; Tota1 | 20 00", "20.00"),
        (f"{TWO}; Total | 20.00; Visa | -20.00", "20.00"),
        (f"{TWO}; Returned wine | -5.00; Total | 15.00", "15.00"),
        (f"{TWO}; TOTAL; EUR | 20.00", "20.00"),
        ("Room | 1.100,00; Dinner | 134,50; Summe | 1.234,50", "1234.50"),
        ("Chambre | 1 100,00; Repas | 134,50; Total TTC | 1 234,50", "1234.50"),
        ("ラーメン | ¥980; 餃子 | ¥450; 合計 | ¥1,430; お預り | ¥2,000; お釣り | ¥570", "1430"),
        ("Nasi goreng | 45.000; Es teh | 8.000; Total | Rp 53.000", "53000"),
        ("Shawarma | 1.250; Juice | 0.750; Total KWD | 2.000", "2.000"),
        ("Хлеб | 45.00; Сыр | 210.50; ИТОГ | =255.50; Наличными | 300.00; Сдача | 44.50", "255.50"),
    ],
)
def test_the_total_is_what_was_paid(text, total):
    receipt = read(text)
    assert (receipt.total, receipt.sure, receipt.gap) == (Decimal(total), True, 0)


@pytest.mark.parametrize(
    ("text", "likely"),
    [
        ("Taxi ride; Total | 18.40", ["18.40"]),
        (f"{TWO}; Total | 28.00", ["28.00"]),
        (f"{TWO}; Total | 20.00; Visa | 23.00", ["20.00", "23.00"]),
        (f"{TWO}; Total | 20.00; Tip | 3.00", ["20.00"]),
        (f"{TWO}; Subtotal | 20.00", ["20.00"]),
        (f"{TWO}; Total - 20.00", ["20.00"]),
        (f"{TWO}; Total | 20.00; Tax | 1.60; Xqzt | 21.60", ["21.60", "20.00"]),
    ],
)
def test_a_total_that_is_not_borne_out_is_only_offered(text, likely):
    receipt = read(text)
    assert not receipt.sure
    assert [str(total) for total in (receipt.total, *receipt.other_totals)] == likely


@pytest.mark.parametrize(
    "text",
    [
        f"{TWO}; Total | -20.00",
        "Shirt | -8.00; Shoes | -12.00; Total | -20.00; Visa | 20.00",
        "Shirt | 8,00-; Shoes | 12,00-; Summe | 20,00-; Bar | 20,00-",
        "Shoes | ($18.50); Subtotal | ($18.50); Tax | ($1.50); Total | ($20.00)",
        "Shoes | -€30.00; Socks | €10.00; Total | -€20.00",
        "Shoes | - 20.00; Total | - 20.00",
        "Shoes | -20.00; Total | -20.00; Cash | 0.00; Change | 20.00",
        "Shoes | -20.00; Mastercard | -20.00",
    ],
)
def test_a_negative_total_is_offered_as_a_refund_and_then_as_a_purchase(text):
    receipt = read(f"Corner Shop; {text}")
    assert (receipt.total, receipt.sure, receipt.items) == (-20, False, ())
    assert receipt.other_totals[0] == 20
    assert all(total < 0 for total in receipt.other_totals[1:])


def test_a_total_that_has_lost_its_last_digit_is_not_taken_for_a_rounded_one():
    assert not read("Soup | 7,02; Cola | 2,61; Zwischensumme | 9,63; Summe | 9,6,").sure


@pytest.mark.parametrize(
    ("ending", "is_sure"),
    [
        ("Total | 27.22; Visa | 27.2o", False),
        ("Subtotal | 27.22; Total | 27.20; Visa | 27.22", False),
        ("Subtotal | 27.22; Rounding | 0.00; Total | 27.25", False),
        ("Subtotal | 27.22; Rounding | -0.02; Total | 27.20", True),
        ("Subtotal | 27.22; Total | 27.20; Visa | 27.20", True),
        ("Subtotal | 27.22; Total | 27.20; Cash | 30.00; Change | 2.80", True),
    ],
)
def test_a_rounded_total_is_sure_only_if_another_line_confirms_it(ending, is_sure):
    assert read(f"Corner Shop; Pizza | 20.43; Pasta | 6.79; {ending}").sure is is_sure


def test_items_that_do_not_add_up_keep_their_prices_and_show_the_gap():
    receipt = read(DINER.replace("$24.50", "$21.50"))
    assert (receipt.total, receipt.sure, receipt.gap) == (Decimal("51.30"), True, 3)
    assert [str(item.amount) for item in receipt.items] == ["17.00", "21.50", "4.25"]


@pytest.mark.parametrize(
    "lines",
    [
        "Beer | 9.00 A; 2 x 4.50; Olives | 3.00 B",
        "2 x 4.50; Beer | 9.00; Olives | 3.00",
        "Beer | 2  4.50  9.00; Olives | 1  3.00  3.00",
        "Beer; 4011223  2 X 4.50 | 9.00; Olives; 4011987  1 X 3.00 | 3.00",
        "Item | Price; 4011223  2  4.50 | 9.00; Beer; 4011987  1  3.00 | 3.00; Olives",
        "2 Beer | 9,00 19,00%; Olives | 3,00 7,00%; No ice | 0,00",
        "2 Beer | 9.00; Olives | 3.00; 3 | 12.00",
        "2 Beer | 9.00; 4011223 | 10.00; Discount | -1.00; Olives | 3.00; 4011987 | 3.00",
        "Beer; 4,50  2,00 | 9,00; Olives; 3,00  1,00 | 3,00",
    ],
)
def test_items_are_read_in_each_common_layout(lines):
    receipt = read(f"Corner Shop; Table 14; {lines}; Total | 12.00")
    assert items(receipt) == [(2, "Beer", "9.00"), (1, "Olives", "3.00")]


@pytest.mark.parametrize("title", ["Chocolate bar", "Birthday card", "Beef tips", "Promo burger"])
def test_an_item_may_have_a_word_of_the_summary_in_its_name(title):
    receipt = read(f"Soup | 8.00; {title} | 3.00; Subtotal | 11.00; Total | 11.00")
    assert (items(receipt)[1], receipt.sure) == ((1, title, "3.00"), True)


def test_a_discount_counts_only_if_the_prices_do_not_hold_it_already():
    lines = "Shirt | 20.00; Discount | -5.00; Socks | 4.00"
    assert charges(read(f"{lines}; Total | 19.00")) == {"discount": "-5.00"}
    assert charges(read(f"{lines}; Total | 24.00")) == {}
    assert read(f"{lines}; Total discount | -5.00; Total | 19.00").gap == 0


def test_tax_that_the_prices_include_is_not_a_charge():
    assert charges(read(f"{TWO}; VAT 20% | 3.33; Total | 20.00")) == {}


@pytest.mark.parametrize(
    ("heading", "sign", "day", "currency"),
    [
        ("03/04/2026", "£", date(2026, 4, 3), "GBP"),
        ("03/04/2026", "$", None, None),
        ("03/11/2026", "$", date(2026, 3, 11), None),
        ("25/04/26 19:02", "", date(2026, 4, 25), None),
        ("03.04.202619:02", "€", date(2026, 4, 3), "EUR"),
        ("2026-04-03", "kr ", date(2026, 4, 3), None),
        ("Kowloon; 3 Apr 2026", "$", date(2026, 4, 3), "HKD"),
        ("April 3, 2026; Valid until 05/30/2026", "THB ", date(2026, 4, 3), "THB"),
        ("2031-04-03", "R$", None, "BRL"),
    ],
)
def test_a_date_or_a_currency_is_never_guessed(heading, sign, day, currency):
    receipt = read(f"Corner Shop; {heading}; {TWO}; Total | {sign}20.00")
    assert (receipt.day, receipt.currency) == (day, currency)


def test_a_second_currency_is_not_the_receipts():
    receipt = read("Soup | 80.00; Pasta | 120.00; Total | 200.00; Total EUR | 8.10")
    assert (receipt.total, receipt.currency) == (200, None)


@pytest.mark.parametrize("text", ["", "Platform 9; Trains to York", f"Menu; {TWO}; Oat bar | 2.00"])
def test_other_text_is_no_receipt(text):
    with pytest.raises(NoReceipt):
        read(text)


def test_prices_beside_words_that_were_not_read_are_an_unreadable_script():
    found = [box if "." in box.text else replace(box, text=" ") for box in boxes(DINER)]
    with pytest.raises(UnreadableScript):
        receipt_from([found], TODAY)
