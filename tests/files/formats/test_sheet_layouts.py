"""Sheets as people keep them. In a table of cases, `|` ends a line and D stands for a date."""

# ruff: noqa: E501
import re
from datetime import date

import pytest

from domain.files.model import refusals
from domain.files.model.columns import ColumnRole, reassigned
from domain.files.model.history import ExpenseRow, PaymentRow
from tests.files.formats.files import (
    SHEET_HEADER,
    fingerprints,
    nets,
    read,
    refusal,
    saved,
    skipped,
    workbook,
)

PAID = "Date,Title,Amount,Paid by"
SHARED = SHEET_HEADER


def lines(text):
    return re.sub(r"\bD\b", "2024-03-01", text).split("|")


def balances(text):
    """From `Ana 90, Ben -90`."""
    pairs = (each.rsplit(" ", 1) for each in text.split(", "))
    return {name: round(float(major) * 100) for name, major in pairs}


# fmt: off
READ_AT_ONCE = [
    # A column for each person
    (f"{SHARED},Ana,Ben|D,x,100,Ana,Ana;Ben,10,90", "Ana 90, Ben -90"),
    (f"{PAID},Ben,Cleo|D,x,100,Ana,10,90", "Ana 100, Ben -10, Cleo -90"),
    (f"{PAID},Ana,Ben,Cleo|D,x,10,Ana,3.33,3.33,3.33", "Ana 6.66, Ben -3.33, Cleo -3.33"),
    (f"{PAID},Ana,Ben,Cleo|D,x,90,Ana,x,,X|D,y,30,Ben,✔️,✅,yes", "Ana 35, Ben 20, Cleo -55"),
    (f"{PAID},Ana,Ben,Cleo|D,x,90,Ana,TRUE,FALSE,TRUE", "Ana 45, Cleo -45"),
    (f"{PAID},Ana,Ben,Cleo|D,x,90,Ana,1,0,1|D,y,30,Ana,,,", "Ana 65, Ben -10, Cleo -55"),
    (f"{PAID},Ana,Ben|D,x,90,Ana,1,2|D,y,30,Ben,0.5,1", "Ana 50, Ben -50"),
    (f"{PAID},Ana,Ben|D,x,200,Ana,25%,75%", "Ana 150, Ben -150"),
    (f"{PAID},Ana,Ben|D,x,200,Ana,0.25,0.75", "Ana 150, Ben -150"),
    (f"{PAID},Ana %,Ben %|D,x,200,Ana,25,75|D,y,40,Ben,50,50", "Ana 130, Ben -130"),
    (f"{PAID},Ana's share,Ben's share|D,x,100,Ana,x,14|D,y,9,Ben,9,", "Ana 5, Ben -5"),
    (f"{PAID},Ana (€),Ben (€)|D,x,€100,Ana,€10,€90|Total,,€100,,€10,€90", "Ana 90, Ben -90"),
    (f"{PAID},Ana,Ben|D,x,100,Ana,10,90|D,back,-20,Ana,-5,-15", "Ana 75, Ben -75"),
    ("Date,Title,Paid by,Ana owes,Ben owes|D,x,Ana,10,90", "Ana 90, Ben -90"),
    ("Date,Description,Category,Cost,Currency,Ana paid,Ben paid|D,x,y,10,EUR,10,", "Ana 5, Ben -5"),
    # Shares beside names
    (f'{SHARED}|D,x,100,Ana,"Ana 10, Ben 90"', "Ana 90, Ben -90"),
    (f"{SHARED}|D,x,100,Ana,Ana=10;Ben=90", "Ana 90, Ben -90"),
    (f"{SHARED}|D,x,100,Ana,Ana 10 Ben 90", "Ana 90, Ben -90"),
    (f'{SHARED}|D,x,100,Ana,"Ana: 9,50; Ben: 90,50"', "Ana 90.5, Ben -90.5"),
    (f'{SHARED}|D,x,100,Ana,"Ana (€10), Ben (€90)"', "Ana 90, Ben -90"),
    (f'{SHARED}|D,x,100,Ana,"10 Ana, 90 Ben"', "Ana 90, Ben -90"),
    (f'{SHARED}|D,x,200,Ana,"Ana 10%, Ben 90%"', "Ana 180, Ben -180"),
    (f'{SHARED}|D,x,90,Ana,"Ana 1/3, Ben 2/3"', "Ana 60, Ben -60"),
    (f'{SHARED}|D,x,90,Ana,"Ana, Ben x2"', "Ana 60, Ben -60"),
    (f'{SHARED}|D,x,90,Ana,"Ana, Ben=10, Cleo"', "Ana 50, Ben -10, Cleo -40"),
    (f"{SHARED},Split|D,x,200,Ana,Ana;Ben,30/70|D,y,8,Ana,Ana;Ben,equal", "Ana 144, Ben -144"),
    (f'{SHARED}|D,x,9,Person 1,"Person 2, Person 3"', "Person 1 9, Person 2 -4.5, Person 3 -4.5"),
    # Lists of names
    (f"{SHARED}|D,x,90,张伟,张伟，李娜，王芳", "张伟 60, 李娜 -30, 王芳 -30"),
    (f"{SHARED}|D,x,90,ゆき,ゆき、ゆう、ポール", "ゆき 60, ゆう -30, ポール -30"),
    (f"{SHARED}|D,x,90,Ana,Ana Ben Cleo", "Ana 60, Ben -30, Cleo -30"),
    (f"{SHARED}|D,x,9,Ana Novak,Ben Lee", "Ana Novak 9, Ben Lee -9"),
    (f"{SHARED}|D,x,8,Mary Jane,Mary Jane Ben|D,y,1,Ben,Ben", "Mary Jane 4, Ben -4"),
    (f"{SHARED}|D,x,9,Ana,all but Ben|D,y,3,Cleo,equally", "Ana 3.5, Ben -1, Cleo -2.5"),
    (f"{PAID},Except|D,x,9,Ana,Ben|D,y,3,Cleo,", "Ana 3.5, Ben -1, Cleo -2.5"),
    (f"{SHARED}|D,x,9,Ana,Not Ben|D,y,3,Ben,personal|D,z,2,Cleo,only Ben", "Ana 4.5, Ben -2, Cleo -2.5"),
    (f"{SHARED}|D,x,8,Ana,50/50|D,y,2,Ben,Ana och Ben", "Ana 3, Ben -3"),
    (f"{SHARED}|D,x,8,Ana,Ana;Sin Yee", "Ana 4, Sin Yee -4"),
    (f"{SHARED}|D,x,8,Even,Alla|D,y,2,Alla,Even", "Even 6, Alla -6"),
    (f"{SHARED}|D,x,90,Ana,everyone else|D,y,30,Ben,Ben;Cleo", "Ana 90, Ben -30, Cleo -60"),
    (f"{SHARED}|D,x,90,Ana,Ana;Ben|Evening|〃,y,30,〃,same|D,z,1,Cleo,Cleo", "Ana 60, Ben -60"),
    (f"{PAID}|D,x,8,Ana|D,y,2,Ben|D,z,4,Joint account", "Ana 1, Ben -5, Joint account 4"),
    (f"{SHARED}|D,x,8,Me,Me;Ben", "Me 4, Ben -4"),
    (f"{PAID},Ana,Ben,Cleo|D,x,90,Ana,✓,x,|D,y,2,Ana,,,✓", "Ana 47, Ben -45, Cleo -2"),
    # Several payers
    ("Date,Payer 1,Amount 1,Payer 2,Amount 2,Sharers|D,Ana,60,Ben,30,Cleo", "Ana 60, Ben 30, Cleo -90"),
    (f'{SHARED}|D,x,90,"Ana 60, Ben 30",Ana;Ben;Cleo', "Ana 30, Cleo -30"),
    (f"{SHARED}|D,x,60;30,Ana;Ben,Ana;Ben;Cleo", "Ana 30, Cleo -30"),
    (f"{SHARED}|D,x,60+30,Ana + Ben,Ana;Ben;Cleo", "Ana 30, Cleo -30"),
    ("Date,Title,Ana paid,Ben paid|D,x,60,20|D,y,,10|Total,,60,30", "Ana 15, Ben -15"),
    ("Date,Title,Paid by Ana,Paid by Ben,Paid for Ana,Paid for Ben|D,x,7,3,1,9", "Ana 6, Ben -6"),
    ("Date,Title,Amount,Paid by,,Share,|,,,Ana,Ben,Ana,Ben|D,x,10,7,3,1,9", "Ana 6, Ben -6"),
    (",,,Paid,,Share,|Date,Title,Amount,Ana,Ben,Ana,Ben|D,x,10,7,3,1,9", "Ana 6, Ben -6"),
    ("Ana paid,Ben paid|8,|,2", "Ana 3, Ben -3"),
    # Kinds of row
    (f"{SHARED},Type|D,x,100,Ana,Ana;Ben,expense|D,y,40,Ana,Ana;Ben,income", "Ana 30, Ben -30"),
    (f"{SHARED},Type|D,x,100,Ana,Ana;Ben,|D,y,-40,Ana,Ana;Ben,Refund|,Total,60", "Ana 30, Ben -30"),
    (f"{SHARED},Type|D,x,100,Ana,,Food|D,y,20,Ben,Ana,Transfer|,Total,100", "Ana 30, Ben -30"),
    (f"{SHARED},Type|D,x,8,Ana,Ben,Food|D,y,2,Ana,Ben,Museums", "Ana 10, Ben -10"),
    (f"{SHARED}|D,x,8,Ana,|D,Settle up,3,Ben,Ana", "Ana 1, Ben -1"),
    (f"{PAID}|D,Airport transfer,8,Ana|D,Gift for Ana,2,Ben|D,Rent payment,2,Ben", "Ana 2, Ben -2"),
    (f"{SHARED}|D,x,9,Ana,Ben|D,y,-1,Ana,Ben|D,z,-1,Ana,Ben", "Ana 7, Ben -7"),
    # Columns that bear on nothing
    (f"#,{SHARED},Place,Notes|1,D,x,8,Ana,Ben,Lidl,Ben's birthday|2,D,y,2,Ana,Ben,Aldi,", "Ana 10, Ben -10"),
    (f"Number,{SHARED}|1,D,x,8,Ana,Ben|2,D,y,2,Ana,Ben", "Ana 10, Ben -10"),
    (f",{SHARED},Receipt no|0,D,x,8,Ana,Ben,5531|1,D,y,2,Ana,Ben,17", "Ana 10, Ben -10"),
    (f"{SHARED},Notes|D,x,8,Ana,Ben,Thanks Ben!|D,y,2,Ana,Ben,2 pizzas", "Ana 10, Ben -10"),
    (f"{PAID},Ana,Ben|D,x,8,Ana,x,x|,Total,8|,Paid,,,8,0|,Balance,,,4,-4", "Ana 4, Ben -4"),
    # The header, and the dates
    ("Trip notes,and more|" * 300 + f"{SHARED}|D,x,8,Ana,Ben", "Ana 8, Ben -8"),
    (f"{SHARED}|D,x,8,Ana,Ben|{SHARED}|D,y,2,Ana,Ben", "Ana 10, Ben -10"),
    ("What,Who paid,Cost|Total petrol,Ana,30|Tea,Ben,10|Total,,40", "Ana 10, Ben -10"),
    ("Day,What,Cost,Who|Mon,Tea,30,Ana|Tue,Bus,10,Ben", "Ana 10, Ben -10"),
]

# The sheet, then each question with its answer, and the balances.
ASKED = [
    (f"{SHARED}|D,x,-100,Ana,Ana;Ben", {"negative": "spending"}, "Ana 50, Ben -50"),
    (f"{SHARED}|D,x,-100,Ana,Ana;Ben", {"negative": "refunds"}, "Ana -50, Ben 50"),
    (f"{SHARED}|D,x,-8,Ana,Ben|D,x,-8,Ana,Ben|D,y,6,Ana,Ben", {"negative": "spending"}, "Ana 10, Ben -10"),
    (f"{SHARED},Tip|D,x,10,Ana,Ben,2", {"column_6": "plus"}, "Ana 12, Ben -12"),
    (f"{SHARED},Tip|D,x,10,Ana,Ben,2", {"column_6": "ignore"}, "Ana 10, Ben -10"),
    (f"{SHARED},Qty,Discount|D,x,10,Ana,Ben,3,4", {"column_6": "times", "column_7": "minus"}, "Ana 26, Ben -26"),
    (f"{SHARED},Net,VAT|D,x,12,Ana,Ben,10,2", {"column_6": "ignore", "column_7": "ignore"}, "Ana 12, Ben -12"),
    (f"{SHARED},Notes|D,x,10,Ana,Ben,Ben paid 4 of it", {"column_6": "ignore"}, "Ana 10, Ben -10"),
    (f"{PAID},Gang|D,x,10,Ana,Ben;Cleo", {"column_5": "sharers"}, "Ana 10, Ben -5, Cleo -5"),
    (f"{SHARED},Settled?|D,x,8,Ana,Ben,yes|D,y,2,Ana,Ben,", {"column_6": "kind", "kind_6_yes": "ignore"}, "Ana 2, Ben -2"),
    (f"{SHARED},Status|D,x,8,Ana,Ben,cancelled|D,y,2,Ana,Ben,", {"column_6": "kind", "kind_6_cancelled": "ignore"}, "Ana 2, Ben -2"),
    (f"{SHARED},Type|D,x,8,Ana,Ben,expense|D,y,2,Ana,Ben,tulo", {"kind_6_tulo": "refund"}, "Ana 6, Ben -6"),
    (f"{SHARED},Category|D,x,8,Ana,Ben,Food|D,y,2,Ana,Ben,Refund", {"kind_6_refund": "refund"}, "Ana 6, Ben -6"),
    (f"{PAID},Type|D,x,8,Ana,|D,y,3,Ben,payment", {"kind_5_payment": "payment"}, "Ana 1, Ben -1"),
    (f"{PAID},Ben owes|D,x,100,Ana,30|D,y,5,Ben,5", {"shares_differ": "payer"}, "Ana 30, Ben -30"),
    (f"{PAID},Ana,Ben|D,x,12,Ana,5,5", {"people_columns": "share", "shares_differ": "ratio"}, "Ana 6, Ben -6"),
    (f"{PAID},Ana,Ben|D,x,9,Ana,9,|D,y,3,Ben,,3", {"people_columns": "paid"}, "Ana 3, Ben -3"),
    (f"{PAID},Ana,Ben|D,x,10,Ana,-4,4", {"people_columns": "net"}, "Ana 4, Ben -4"),
    ("Date,Title,Ana,Ben|D,x,30,|D,y,,10|,,30,10|", {"people_columns": "paid"}, "Ana 10, Ben -10"),
    ("Date,Description,Category,Cost,Currency,Ana,Ben|D,x,y,10,EUR,8,2", {"people_columns": "paid"}, "Ana 3, Ben -3"),
    (f"{SHARED}|D,x,90,Ana & Ben,Ana;Ben;Cleo", {"payers": "equally"}, "Ana 15, Ben 15, Cleo -30"),
    (f"{SHARED}|D,x,10,Ana,Ana Ben", {"spaces": "list"}, "Ana 5, Ben -5"),
    (f"{SHARED}|D,x,10,Ana,Mary Jane", {"spaces": "name"}, "Ana 10, Mary Jane -10"),
    (f'{SHARED}|D,x,90,Ana,"Ana, Ben 2"', {"figures": "weight"}, "Ana 60, Ben -60"),
    (f"{SHARED}|D,x,8,Ana,Ben|D,y,2,Ben,Ana||,Paid,8,Ana|,Paid,2,Ben", {"rows_from_5": "ignore"}, "Ana 6, Ben -6"),
    (f"{SHARED}|D,x,8,Ana,Ben|,Total,8|,Each,4", {"rows_from_4": "ignore"}, "Ana 8, Ben -8"),
    (
        "Päivä,Mitä,Summa,Maksaja,Jakajat,Laji|D,Kahvi,10,Aino,Aino;Eero,meno|D,Bussi,30,Eero,Aino,meno|D,Pantti,4,Aino,Aino;Eero,tulo",
        {"payer_column": "4", "title_column": "2", "column_5": "sharers", "column_6": "kind", "kind_6_meno": "expense", "kind_6_tulo": "refund"},
        "Aino -27, Eero 27",
    ),
    ("Datum,Co,Kdo,Částka,Měna,Jan,Eva|D,Pivo,Jan,100,EUR,10,90", {"payer_column": "3"}, "Jan 90, Eva -90"),
    (f"{SHARED}|D,x,8,Ana (cash),Ben|D,y,2,Ana,Ben", {"brackets": "same"}, "Ana 10, Ben -10"),
    (f"{SHARED}|D,x,8,Ana,AB|D,y,2,Ben,Ana", {"spaces": "list"}, "Ana 2, Ben -2"),
    (f"{PAID}|D,x,8,Ana|D,y,2,Ben|,Ben owes,3,Ben", {"rows_from_4": "ignore"}, "Ana 3, Ben -3"),
    (f"{SHARED},Type|D,x,8,Ana,Ben,Food|D,y,2,Ana,Ben,deposit refund", {"kind_6_deposit_refund": "refund"}, "Ana 6, Ben -6"),
    ("Date,Amount,Payer,For|D,8,Ana,Ben & Cleo", {"column_4": "sharers"}, "Ana 8, Ben -4, Cleo -4"),
    # Rows that only their title or category sets apart
    (f"{PAID}|D,x,9,Ana|D,y,3,Cleo|D,Ben paid Ana back,4,Ben", {"kind_2_ben_paid_ana_back": "payment"}, "Ana 1, Cleo -1"),
    (f"{PAID}|D,x,8,Ana|D,Settle up,3,Ben", {"kind_2_settle_up": "payment"}, "Ana 1, Ben -1"),
    (f"{PAID},Category|D,x,8,Ana,Food|D,y,3,Ben,Settlement", {"kind_5_settlement": "payment"}, "Ana 1, Ben -1"),
    (f"{PAID},Category|D,x,8,Ana,Shared|D,y,2,Ben,Shared|D,z,9,Ben,Personal", {"kind_5_personal": "ignore"}, "Ana 3, Ben -3"),
    (f"{SHARED}|D,x,8,Ana,Ana;Ben|D,Hotel refund,2,Ana,Ana;Ben", {"kind_2_hotel_refund": "refund"}, "Ana 3, Ben -3"),
    (f"{SHARED}|D,x,-8,Ana,Ben|D,y,3,Ana,Ben", {"negative": "spending"}, "Ana 5, Ben -5"),
    (f"{SHARED}|D,x,-8,Ana,Ben|D,x,-2,Ana,Ben|D,y,30,Ana,Ben", {"negative": "spending"}, "Ana -20, Ben 20"),
    (f"{PAID}|D,x,-8,Ana|D,Settle up,-3,Ben", {"kind_2_settle_up": "payment", "negative": "spending"}, "Ana 1, Ben -1"),
    ("Date,Title,Ana paid,Ben paid|D,x,8,|D,Ben paid Ana,,3", {"kind_2_ben_paid_ana": "payment"}, "Ana 1, Ben -1"),
    # Words that may be no names
    (f"{SHARED}|D,x,8,Ana,me;Ben|D,y,2,Ben,me", {"who_me": "Ana"}, "Ana 2, Ben -2"),
    (f"{SHARED}|D,x,8,Ana,me;Ben|D,y,2,Ben,me", {"who_me": "payer"}, "Ana 4, Ben -4"),
    (f"{SHARED}|D,x,8,Ana,me", {"who_me": "new"}, "Ana 8, me -8"),
    (f"{SHARED}|D,x,8,Ana,both|D,y,2,Ben,A", {"who_a": "Ana"}, "Ana 2, Ben -2"),
    (f"{SHARED}|D,x,9,Ana,Ben;Cleo|D,y,3,Ben,all three", {"who_all_three": "everyone"}, "Ana 8, Ben -2.5, Cleo -5.5"),
    (f"{SHARED}|D,x,8,Аня,Боря|D,y,2,Боря,все кроме Ани", {"who_ани": "Аня"}, "Аня 8, Боря -8"),
    (f"{SHARED}|D,x,8,Ana,Ana-Ben|D,y,2,Ben,Ana", {"spaces": "list"}, "Ana 2, Ben -2"),
    # Columns of words
    (f"{SHARED},Laji|D,x,8,Ana,Ben,|D,y,2,Ana,Ben,tulo", {"column_6": "kind", "kind_6_tulo": "refund"}, "Ana 6, Ben -6"),
    (f"{SHARED},Also|D,x,8,Ana,Ben,Cleo", {"column_6": "sharers"}, "Ana 8, Ben -4, Cleo -4"),
    (f"{PAID},Junto|D,x,9,Ana,Bia e Caio", {"column_5": "with"}, "Ana 6, Bia -3, Caio -3"),
    (f"{SHARED},Paid to|D,x,8,Ana,Ben,|D,y,3,Ben,,Ana", {"column_6": "sharers"}, "Ana 5, Ben -5"),
    (f"{SHARED},Notes|D,x,8,Ana,Ben,|D,y,2,Ana,Ben,cancelled", {"column_6": "kind", "kind_6_cancelled": "ignore"}, "Ana 8, Ben -8"),
    (f"{SHARED},Notes|D,x,8,Ana,Ben,Ben already paid me", {"column_6": "ignore"}, "Ana 8, Ben -8"),
    (f"{SHARED},Notes|D,x,8,Ana,Ben,this was in USD", {"column_6": "ignore"}, "Ana 8, Ben -8"),
    (f"{SHARED},Paid back|D,x,8,Ana,Ben,D", {"column_6": "ignore"}, "Ana 8, Ben -8"),
    (f"{SHARED},Name|D,x,8,Ana,Ben,Cleo", {"column_6": "sharers"}, "Ana 8, Ben -4, Cleo -4"),
    # Columns that look like others
    (f"{SHARED},Number|D,x,8,Ana,Ben,3", {"column_6": "times"}, "Ana 24, Ben -24"),
    (f"{PAID},Ana,Ben,Cleo|D,x,90,Ana,○,○,×", {"cross": "out"}, "Ana 45, Ben -45"),
    (f"{PAID},Ana,Ben,Cleo|D,x,90,Ana,✓,✓,x", {"cross": "shares"}, "Ana 60, Ben -30, Cleo -30"),
    (f"{PAID},Ana,Ben,Cleo|D,x,9,Ana,,,|D,y,2,Ben,x,x,", {"column_7": "weight"}, "Ana 5, Ben -2, Cleo -3"),
    (f"{SHARED},Ben paid,Cleo paid|D,x,8,Ana,Ben;Cleo,yes,no", {"column_6": "ignore", "column_7": "ignore"}, "Ana 8, Ben -4, Cleo -4"),
    (f"{PAID},Essen,Drogerie|D,x,8,Ana,6,2|D,y,2,Ben,2,", {"people_columns": "ignore"}, "Ana 3, Ben -3"),
    ("Date,Title,Cost each,Qty,Paid by,For|D,x,4,2,Ana,Ben", {"amount_column": "3", "column_4": "times"}, "Ana 8, Ben -8"),
    ("Date,Title,Cost,Currency,Amount (EUR),Paid by,For|D,x,200,CZK,8,Ana,Ben", {"column_3": "ignore"}, "Ana 8, Ben -8"),
    ("D,Tea,10,Ana|D,Bus,4,Ben", {"payer_column": "4"}, "Ana 3, Ben -3"),
]

REFUSED = [
    (f"{SHARED}|D,x,9,Ana=0;Ben=0,Ana", refusals.BadValue),
    ("What,Ana paid,Ben paid,Ana share,Ben share|x,,0.00,4,6", refusals.BadValue),
    (f"{PAID},Ana,Ben|D,x,9,Ana,1,8|D,x,9,Ana,1,8|D,y,0,Ana,4,6", refusals.BadValue),
    (f"{SHARED}|D,x,9,Ana,Ana;Ben (half)", refusals.BadValue),
    (f"{PAID}|D,x,9,Ana|D,y,3,Ben|D,z,3,Ben -> Ana", refusals.BadValue),
    (f"{SHARED},Ana,Ben,Cleo|D,x,9,Ana,Ana;Ben;Cleo,x,x,", refusals.SharersDisagree),
    (f"{PAID},Ana,Ben|D,x,9,Ana,1,1|D,y,,Ana,1,0", refusals.BadValue),
    (f"{SHARED}|D,x,9,Ana,n/a", refusals.BadValue),
    (f'{SHARED}|D,x,90,"Ana 60, Ben 20",', refusals.PartsDisagree),
    (f'{SHARED}|D,x,90,Ana,"Ana, Ben=95"', refusals.PartsDisagree),
    (f"{SHARED},Split|D,x,90,Ana,Ana;Ben,1;2;3", refusals.ListsDiffer),
    (f"{PAID},Split|D,x,90,Ana,70/30|D,y,9,Ben,50/50", refusals.ListsDiffer),
    (f"{SHARED},Ana,Ben,Cleo|D,x,9,Ana,Ana;Ben,1,2,6", refusals.SharersDisagree),
    (f"{PAID},Ana,Ben|D,x,9,Ana,x,x|D,y,9,Ana,no,no", refusals.BadValue),
    (f"{PAID},Ana,Ben|D,x,9,Ana,1,8|Date,Title,Amount,Paid by,Ben,Ana|D,y,9,Ana,1,8", refusals.SecondHeader),
    (f"{SHARED}|D,x,9,Ana,Ben|,y,9ish,Ana,Ben", refusals.BadValue),
]
# fmt: on


@pytest.mark.parametrize(("sheet", "expected"), READ_AT_ONCE, ids=lambda text: text[-60:])
def test_a_sheet_that_leaves_no_doubt_is_read_with_no_question(sheet, expected):
    assert nets(read(*lines(sheet))) == balances(expected)


@pytest.mark.parametrize(("sheet", "answers", "expected"), ASKED)
def test_what_could_bear_on_money_is_asked_about_once(sheet, answers, expected):
    given = {}
    for key, answer in answers.items():
        question = refusal(refusals.FileQuestion, *lines(sheet), **given)
        assert (question.key, answer in question.options) == (key, True)
        given[key] = answer
    assert nets(read(*lines(sheet), **given)) == balances(expected)


@pytest.mark.parametrize(("sheet", "kind"), REFUSED)
def test_a_sheet_that_contradicts_itself_is_refused(sheet, kind):
    assert type(refusal(refusals.FileRefusal, *lines(sheet))) is kind


def test_each_column_is_listed_and_can_be_given_another_role():
    sheet = lines("Date,Who,Amount,To,Notes|D,Ana,10,Ben,thanks")
    columns = read(*sheet).assumed.columns
    assert [column.role for column in columns] == ["date", "payer", "amount", "sharers", "title"]
    swapped = reassigned({}, columns, 3, ColumnRole.PAYER)
    swapped = reassigned(swapped, read(*sheet, **swapped).assumed.columns, 1, ColumnRole.SHARERS)
    assert nets(read(*sheet, **swapped)) == balances("Ben 10, Ana -10")
    no_payer = reassigned({}, columns, 1, ColumnRole.IGNORE)
    assert refusal(refusals.WhichColumn, *sheet, **no_payer).field == "payer"


def test_kinds_make_refunds_and_payments_and_a_row_left_out_is_listed():
    sheet = f"{SHARED},Type|D,x,4,Ana,Ben,income|D,y,2,Ben,Ana,transfer|D,z,1,Ana,Ben,void"
    history = read(*lines(sheet), kind_6_void="ignore")
    found = [(type(row), row.amount.minor) for row in history.rows]
    assert (found, skipped(history)) == ([(ExpenseRow, -400), (PaymentRow, 200)], [(4, "asked")])


@pytest.mark.parametrize(
    "sheet",
    [
        "Date,What,CZK,Who,For|D,x,8,Ana,Ben",
        "Date,What,Summa CZK,Who,For|D,x,8,Ana,Ben",
        "Date,What,Ana paid (CZK),Ben paid (CZK)|D,x,16,",
        f"All amounts in CZK|{SHARED}|D,x,8,Ana,Ben",
        f"{SHARED}|,,CZK,,|D,x,8,Ana,Ben",
    ],
)
def test_a_currency_that_is_named_once_holds_for_the_sheet(sheet):
    assert nets(read(*lines(sheet)), "CZK") == balances("Ana 8, Ben -8")


def test_a_column_for_each_currency_keeps_them_apart():
    sheet, answers = (
        "Date,What,EUR,CZK,Who,For|D,x,8,,Ana,Ben|D,y,,50,Ana,Ben",
        {"column_4": "plus"},
    )
    history = read(*lines(sheet), amount_column="3", **answers)
    assert (nets(history)["Ana"], nets(history, "CZK")["Ana"]) == (800, 5000)
    refusal(
        refusals.TwoCurrencies, *lines(f"{sheet}|D,z,1,25,Ana,Ben"), amount_column="3", **answers
    )


def test_a_title_above_the_sheet_may_give_the_year():
    assert read("Rome 2021", SHARED, "16 Jun,x,1,Ana,Ben").rows[0].day == date(2021, 6, 16)


def days_of(*cells, **answers):
    history = read(SHARED, *(f"{cell},x,1,Ana,Ben" for cell in cells), **answers)
    return [str(row.day) for row in sorted(history.rows, key=lambda row: row.number)]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2024-03-01", "", "〃", "2024-03-05", ""], "2024-03-01 " * 3 + "2024-03-05 " * 2),
        (["16 Jun", "Jun 17th", "Sat 18 June", "19-Jun"], "2024-06-16 2024-06-17 2024-06-18 2024-06-19"),
        (["16/06", "1.7.", "6月3日", "16-18 июня"], "2024-06-16 2024-07-01 2024-06-03 2024-06-16"),
        (["20 Nov"], "2023-11-20"),
        (["28 Dec", "2 Jan", "30 Dec", "5 Jan"], "2023-12-28 2024-01-02 2023-12-30 2024-01-05"),
        (["5 Jan", "2 Jan", "28 Dec"], "2024-01-05 2024-01-02 2023-12-28"),
        (["30 Dec", "2 Jan 2021", "3 Jan"], "2020-12-30 2021-01-02 2021-01-03"),
        (["March 2024", "16-18 Jun 2024"], "2024-03-01 2024-06-16"),
        (["", ""], "2024-09-01 2024-09-01"),
    ],
)  # fmt: skip
def test_a_date_may_be_repeated_by_a_blank_or_lack_its_year(cells, days):
    assert days_of(*cells) == days.split()


def test_a_date_on_a_line_of_its_own_holds_for_the_rows_under_it():
    history = read(SHARED, "2024-03-01", ",x,1,Ana,Ben", "2024-03-02", ",y,1,Ana,Ben")
    assert [row.day for row in history.rows] == [date(2024, 3, 1), date(2024, 3, 2)]


@pytest.mark.parametrize("cell", ["16 Jun", ""])
def test_a_row_whose_day_was_assumed_is_known_again_in_another_year(cell):
    first, later = (read(SHARED, f"{cell},x,1,Ana,Ben", today=f"{y}-09-01") for y in (2024, 2025))
    assert first.rows[0].day != later.rows[0].day
    assert fingerprints(first) == fingerprints(later)


def test_a_merged_cell_holds_for_each_of_its_rows():
    day = date(2024, 3, 1)
    rows = [[day, "x", 8, "Ana", "Ben"], [None, "y", 2], [None, "z", 1, "Cleo", "Cleo"]]
    book = workbook(a=[SHARED.split(","), *rows])
    for cells in ("A2:A4", "D2:D3", "E2:E3"):
        book["a"].merge_cells(cells)
    history = read(saved(book))
    assert ({row.day for row in history.rows}, nets(history)) == (
        {day},
        balances("Ana 10, Ben -10"),
    )
