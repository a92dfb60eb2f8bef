from datetime import date

import pytest

from domain.core.model.money import ISO_CURRENCIES
from domain.files.model import refusals
from domain.files.model.history import PaymentRow
from tests.files.formats.files import SHEET_HEADER as HEADER
from tests.files.formats.files import fingerprints, nets, read, refusal, skipped

TEA = "2024-03-01,Tea,10,Ana,Ben"


def with_amounts(*amounts):
    return (HEADER, *(f'2024-03-01,Tea,"{amount}",Ana,Ben' for amount in amounts))


def with_dates(*dates):
    return (HEADER, *(f'"{day}",Tea,10,Ana,Ben' for day in dates))


@pytest.mark.parametrize(
    "header",
    [
        "Who paid?,Cost,When,What,For",
        "Pagado por,Importe,Fecha,Concepto,Participantes",
        "Кто платил,Сумма,Дата,Описание,За кого",
        "Quem pagou,Valor,Data,Descrição,Para quem",
        "PAID_BY,Amount (EUR),date:,Name,split between",
        "Name,Paid,Date,Item,Sharers",
    ],
)
def test_columns_are_known_by_their_usual_names_in_any_order(header):
    history = read(header, "Ana,10,2024-03-01,Tea,Ben")
    assert (history.rows[0].title, nets(history)) == ("Tea", {"Ana": 1000, "Ben": -1000})


@pytest.mark.parametrize(
    ("sharers", "ben"),
    [("", -400), ("everyone", -400), ("ana; BEN", -600), ("Ana и Ben", -600), ("@ana @ben", -600),
     ("Ana Ben", -600), ("Ben.", -1200)],
)  # fmt: skip
def test_sharers_are_a_list_of_names_or_everyone_in_the_file(sharers, ben):
    others = (f"2024-03-01,Own,1,{name},{name}" for name in ("Ben", "Cleo"))
    history = read(HEADER, f"2024-03-01,Tea,12,Ana,{sharers}", *others)
    assert (history.people, nets(history)["Ben"]) == (("Ana", "Ben", "Cleo"), ben)


def test_a_column_called_with_includes_the_payer():
    assert nets(read("Date,Title,Amount,Payer,With", TEA)) == {"Ana": 500, "Ben": -500}


def test_a_column_called_for_may_hold_the_titles():
    history = read("Date,For,Amount,Payer", "2024-03-01,Tea,4,Ana", "2024-03-01,Bus,2,Ben")
    assert (history.people, history.rows[0].title) == (("Ana", "Ben"), "Tea")


@pytest.mark.parametrize(
    "parties", ["Ana,Ben=lots", "Ana,Ana but Ben", "Ana,?", "all,Ben", "50,Ana", ",Ben"]
)
def test_what_is_not_a_name_does_not_become_a_person(parties):
    assert refusal(refusals.BadValue, HEADER, TEA, f"2024-03-01,Tea,10,{parties}").row == 3


def test_a_column_that_may_say_who_shares_is_never_passed_over():
    file = ("Date,Title,Amount,Payer,Gang", TEA, "2024-03-01,Bus,2,Ben,Ben")
    question = refusal(refusals.AmbiguousColumn, *file)
    assert nets(read(*file, **{question.key: "sharers"}))["Ana"] == 1000
    assert nets(read(*file, **{question.key: "ignore"}))["Ana"] == 400


def test_a_missing_or_doubled_column_is_named():
    assert refusal(refusals.MissingColumn, "Date,Title,Amount", "2024-03-01,Tea,1").field == "payer"
    doubled = ("Date,Amount (CZK),Amount (EUR),Payer", "2024-03-01,250,10,Ana")
    assert refusal(refusals.WhichColumn, *doubled).labels == (
        "Amount (CZK): 250",
        "Amount (EUR): 10",
    )
    both = refusal(refusals.RivalColumns, *doubled, column_2="amount", column_3="amount")
    assert both.second == "Amount (EUR)"


def test_a_row_of_the_category_payment_is_a_payment():
    assert isinstance(read(f"{HEADER},Category", f"{TEA},Payment").rows[0], PaymentRow)


@pytest.mark.parametrize(
    ("cell", "minor"),
    [("15,38", 1538), ("-0.50", -50), ("1,659.84", 165984), ("1.659,84", 165984),
     ("1\u202f659,84", 165984), ("1'659.84", 165984), ("1,23,456", 12345600), ("(4.50)", -450),
     ("4.50-", -450), ("−€4.5", -450), ("4,5 eur", 450), ("1.25e2", 12500), (".5", 50),
     ("0.30000000000000004", 30), ("1'234.567,89", 123456789), ("1'234,567.89", 123456789),
     ("1,234,56,789", 12345678900)],
)  # fmt: skip
def test_an_amount_is_read_as_written(cell, minor):
    assert read(*with_amounts(cell, "9")).rows[0].amount.minor == minor


@pytest.mark.parametrize("cell", ["NaN", "", "1,2,3", "about 5", "5k", "--5", "(5", "12 50", "5%"])
def test_what_is_no_amount_is_refused_with_its_row(cell):
    error = refusal(refusals.BadValue, *with_amounts("1", cell))
    assert (error.row, error.value) == (3, cell)


def test_an_apostrophe_may_mark_the_millions():
    assert read(*with_amounts("1'200.000", "12,50")).rows[0].amount.minor == 120000000


def test_one_mark_before_three_digits_is_settled_by_another_row_or_by_asking():
    assert read(*with_amounts("1.234", "12,50")).rows[0].amount.minor == 123400
    assert read(*with_amounts("1.234"), currency=ISO_CURRENCIES["JPY"]).rows[0].amount.minor == 1234
    question = refusal(refusals.AmbiguousNumber, *with_amounts("5", "1.250"))
    assert (question.row, question.value) == (3, "1.250")
    readings = [read(*with_amounts("1.250"), **{question.key: o}) for o in question.options]
    assert [history.rows[0].amount.minor for history in readings] == [125, 125000]


def test_a_decimal_too_many_is_rounded_only_when_someone_says_so():
    question = refusal(refusals.ExtraDecimals, *with_amounts("3.3333"))
    assert read(*with_amounts("3.3333"), **{question.key: "round"}).rows[0].amount.minor == 333


def test_the_currency_comes_from_its_column_the_amount_or_the_header():
    assert nets(read(f"{HEADER},Currency", f"{TEA},czk"), "CZK")["Ana"] == 1000
    assert nets(read(*with_amounts("£10")), "GBP")["Ana"] == 1000
    assert nets(read('Дата,Что,"Сумма, ₴",Кто,Кому', TEA), "UAH")["Ana"] == 1000
    clash = (f"{HEADER},Currency", "2024-03-01,Tea,£10,Ana,Ben,EUR")
    assert refusal(refusals.TwoCurrencies, *clash).row == 2


@pytest.mark.parametrize(
    "cell",
    ["2024-01-31 23:30:00", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024 г.", "20240131",
     "45322", "31-Jan-24", "January 31st, 2024", "31 de enero de 2024", "31 января 2024"],
)  # fmt: skip
def test_a_date_is_read_in_its_usual_spellings(cell):
    assert read(*with_dates(cell)).rows[0].day == date(2024, 1, 31)


def test_the_order_of_day_and_month_is_settled_by_any_row_or_by_asking():
    assert read(*with_dates("01/02/2024", "12/31/2024")).rows[0].day == date(2024, 1, 2)
    assert read(*with_dates("01.02.2024")).rows[0].day == date(2024, 2, 1)
    file = with_dates("01/01/2024", "01/02/2024")
    question = refusal(refusals.AmbiguousDate, *file)
    assert (question.row, question.value) == (3, "01/02/2024")
    days = [read(*file, **{question.key: option}).rows[1].day for option in question.options]
    assert days == [date(2024, 2, 1), date(2024, 1, 2)]


def test_dates_in_both_orders_are_refused():
    error = refusal(refusals.MixedDateOrders, *with_dates("13/01/2024", "01/13/2024", "01/02/2024"))
    assert (error.day_first_row, error.month_first_row) == (2, 3)


def test_notes_and_sums_are_listed_as_skipped_and_a_sum_must_be_right():
    history = read(HEADER, ",Total,20,,", "March,,,,", TEA, TEA, ",,20,,")
    assert skipped(history) == [(2, "sum"), (3, "note"), (6, "sum")]
    assert refusal(refusals.SumDisagrees, HEADER, TEA, ",Total,25,,").row == 3


def test_a_bill_with_no_date_is_no_sum_even_if_it_equals_one():
    assert nets(read(HEADER, TEA, ",Tea,10,Ana,Ben"))["Ana"] == 2000
    assert refusal(refusals.BadValue, HEADER, ",Tea,10,Ana,Ben", TEA).field == "date"


def test_a_newcomer_to_everyone_leaves_old_rows_known():
    old = (HEADER, "2024-03-01,Tea,10,Ana,", "2024-03-01,Bus,1,Ben,")
    assert fingerprints(read(*old)) < fingerprints(read(*old, "2024-03-02,Bus,1,Cleo,"))
