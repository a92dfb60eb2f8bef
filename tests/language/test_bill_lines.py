import pytest

from bot.language.commands.bill import lines_of, read_bill
from bot.language.text.typed import Typed
from domain.expenses.model.refusals import ItemSaysTooMuch, TotalOff
from tests.language.group import BEN, group


class Asked(Exception):
    pass


def read(text, language="en"):
    def ask(typed, roles):
        raise Asked(f"{typed}: {' '.join(roles)}")

    return read_bill(lines_of(Typed(text)), group(language=language), ask)


def after_two_items(lines, language="en"):
    return read("dinner\npasta 12\nwine 28\n" + lines.replace("; ", "\n"), language)


@pytest.mark.parametrize(
    ("language", "lines", "added_minor"),
    [
        ("en", "happy hour discount 5", [-500]),
        ("en", "student discount 10%", [-400]),
        ("en", "10% off", [-400]),
        ("en", "-10%", [-400]),
        ("en", "Luigi's treat -4", [-400]),
        ("en", "grand total 40", []),
        ("en", "Total: €40.00; cash 50; change 10", []),
        ("en", "tip 4; amount due 44; visa 44", [400]),
        ("en", "VAT included 3.20", []),
        ("en", "incl. VAT 19% 6.39", []),
        ("en", "service included", []),
        ("en", "VAT 3.20; total 40", []),
        ("en", "VAT 3.20; total 43.20", [320]),
        ("en", "service 4; VAT 3.20; total incl. VAT 44; tip 2", [400, 200]),
        ("en", "subtotal 40; sales tax 8.875%; tip for the waiter 6", [355, 600]),
        ("en", "total 40; tip 10%", [400]),
        ("en", "service not included 4", [400]),
        ("en", "discount 5; total after discount 35", [-500]),
        ("es", "descuento de estudiante 5; IVA incluido 3,20; total a pagar 35", [-500]),
        ("es", "propina para el camarero 4", [400]),
        ("ru", "скидка по карте 5; в т.ч. НДС 3,20; итого к оплате 35", [-500]),
        ("pt_BR", "taxa de serviço 10%; total geral 44; troco 6", [400]),
    ],
)
def test_only_what_comes_on_top_or_off_changes_the_total(language, lines, added_minor):
    bill = after_two_items(lines, language)
    assert [item.minor for item in bill.items] == [1200, 2800]
    assert [extra.minor for extra in bill.extras] == added_minor


@pytest.mark.parametrize("line", ["dim sum 9", "birthday card 9", "soup incl. bread 9", "tea 9"])
def test_an_item_may_hold_a_word_of_the_receipt(line):
    assert [item.minor for item in after_two_items(line).items] == [1200, 2800, 900]


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        ("total 40; VAT 3.20", "VAT 3.20: extra included"),
        ("tip 4; total 40", "tip 4: extra included"),
        ("total drinks 28", "total drinks 28: total item"),
        ("pizza with discount 8", "pizza with discount 8: discount item"),
        ("spa voucher 20", "spa voucher 20: discount item"),
        ("pizza delivery 8", "pizza delivery 8: extra item"),
        ("card 5", "card 5: tender item"),
        ("15%", "15%: extra discount"),
        ("40", "40: total item"),
    ],
)
def test_a_line_with_two_readings_is_asked_about(lines, question):
    with pytest.raises(Asked, match=f"^{question}$"):
        after_two_items(lines)


def test_any_total_is_checked():
    with pytest.raises(TotalOff):
        after_two_items("tip 4; grand total 45")


def test_the_items_may_share_a_line_and_the_payer_may_come_last():
    bill = read("dinner: pasta 12,50, wine 20; tip 10%")
    assert (bill.heading.title, [item.minor for item in bill.items]) == ("dinner", [1250, 2000])
    assert [payer.who for payer in after_two_items("paid by Ben").heading.payers] == [BEN]


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("en", "6 beers 30 Ana 4 Ben 2"),
        ("en", "6 beers 30 for @ana x4 @ben x2"),
        ("en", "six beers 30 (me 4, Ben 2)"),
        ("en", "6 beers 30: 4 for me and 2 for Ben"),
        ("en", "6 beers 5 each, I had four and Ben had two"),
        ("en", "beer 6x5 me ×4 Ben ×2"),
        ("en", "6 beers 30€ Ben 2 me 4"),
        ("en", "6 beers 30\nAna 4\nBen 2"),
        ("es", "6 cervezas 30, yo 4 y Ben 2"),
        ("ru", "6 пива 30 я 4, Ben 2"),
        ("pt_BR", "seis cervejas 30 eu 4 e Ben 2"),
    ],
)
def test_a_line_says_how_many_each_had(language, line):
    [item] = read(f"pub\n{line}", language).items
    assert (item.minor, item.quantity, len(item.had_by), item.had_by.count(BEN)) == (3000, 6, 6, 2)


def test_a_price_a_size_or_a_part_in_money_is_no_count():
    items = read("pub\n12 pasta\n330 ml cola 3\n6 beers 18 Ben").items
    assert [(each.minor, each.quantity) for each in items] == [(1200, 1), (300, 1), (1800, 6)]
    with pytest.raises(ItemSaysTooMuch):
        read("pub\n2 pizzas 24 Ana 14 Ben 10")
