from decimal import Decimal

import pytest

from domain.files.model import refusals
from domain.files.model.history import ExpenseRow, PaymentRow, Source
from tests.files.formats.files import SPLITWISE_HEADER as HEADER
from tests.files.formats.files import fingerprints, named, nets, read, refusal, skipped

DINNER = "2024-03-01,Dinner,Dining out,30.00,EUR,20.00,-10.00,-10.00"
TAXI = "2024-03-02,Taxi,Taxi,8.00,EUR,-4.00,4.00,0.00"


@pytest.mark.parametrize(
    "header",
    ["Datum,Beschreibung,Kategorie,Kosten,Währung", "日付,概要,カテゴリ,費用,通貨", "a,b,c,d,e"],
)
def test_the_header_may_be_in_any_language(header):
    history = read("A note, above", "", f"{header},Ana,Ben", "2023-06-22,Brot,Essen,2,EUR,-1,1")
    assert (history.source, nets(history)) == (Source.SPLITWISE, {"Ana": -100, "Ben": 100})


def test_a_member_may_be_named_like_a_payer_column():
    history = read("Date,Description,Category,Cost,Currency,Who,Ben", "2024-03-01,x,y,2,EUR,1,-1")
    assert nets(history) == {"Who": 100, "Ben": -100}


@pytest.mark.parametrize(
    ("cells", "paid", "shares"),
    [
        ("1680,EUR,-560,-560,1120", {"Cleo": 1680}, {"Ana": 560, "Ben": 560, "Cleo": 560}),
        ("90,EUR,20,10,-30", {"Ana": 50, "Ben": 40}, {"Ana": 30, "Ben": 30, "Cleo": 30}),
        ("-30,EUR,-20,10,10", {"Ana": -30}, {"Ana": -10, "Ben": -10, "Cleo": -10}),
        (",EUR,5,-5,0", {"Ana": 5}, {"Ben": 5}),
        ("3,EUR,0,0,0", {"Ana": 1, "Ben": 1, "Cleo": 1}, {"Ana": 1, "Ben": 1, "Cleo": 1}),
    ],
)
def test_who_paid_and_who_shares_follow_from_the_nets(cells, paid, shares):
    history = read(HEADER, f"2024-03-01,Hotel,General,{cells}")
    (row,) = history.rows
    assert named(history, row.paid) == {name: major * 100 for name, major in paid.items()}
    assert named(history, row.shares) == {name: major * 100 for name, major in shares.items()}


@pytest.mark.parametrize("category", ["Payment", "Zahlung", "pago"])
def test_a_payment_goes_from_the_positive_net_to_the_negative(category):
    (row,) = read(HEADER, f"2024-03-01,x,{category},5,EUR,-5,5,0").rows
    assert isinstance(row, PaymentRow)
    assert (row.payer, row.recipient, row.amount.minor) == (1, 0, 500)


def test_a_shared_cost_is_spending_whatever_its_category():
    (row,) = read(HEADER, "2024-03-01,x,Payment,10,EUR,5,-5,0").rows
    assert isinstance(row, ExpenseRow)


def test_total_rows_are_known_by_their_shape_and_each_currency_has_its_own():
    history = read(
        HEADER, DINNER, "2024-03-02,Bus,Bus,4,USD,0,2,-2", ",,,,,,,",
        "2024-04-01,Anything, , ,EUR,20,-10,-10", "2024-04-01,Anything,,,USD,0,2,-2",
    )  # fmt: skip
    assert len(history.rows) == 2
    assert history.totals == history.nets
    assert nets(history, "USD") == {"Ben": 200, "Cleo": -200}


def test_a_total_that_disagrees_names_its_row_and_both_figures():
    error = refusal(refusals.TotalsDisagree, HEADER, "", DINNER, "2024-04-01,T, , ,EUR,20,-11,-9")
    assert (error.row, error.person) == (4, "Ben")
    assert (error.stated, error.computed) == (Decimal(-11), Decimal(-10))


def test_a_total_that_is_a_few_cents_off_is_asked_about():
    file = HEADER, DINNER, "2024-04-01,T, , ,EUR,20.02,-10.03,-9.99"
    key = refusal(refusals.TotalsDrift, *file).key
    assert nets(read(*file, **{key: "rows"})) == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}
    assert nets(read(*file, **{key: "total"})) == {"Ana": 2002, "Ben": -1003, "Cleo": -999}


@pytest.mark.parametrize("mark", ["(removed)", "(entfernt)"])
def test_a_member_who_left_is_marked(mark):
    assert read(f"{HEADER} {mark}", DINNER).gone == (2,)


def test_a_total_is_no_expense_after_sorting_or_with_rows_added_under_it():
    sorted_first = read(HEADER, "2024-04-01,Total balance, , ,EUR,16,-6,-10", TAXI, DINNER)
    added_under = read(HEADER, DINNER, "2024-03-01,Total balance, , ,EUR,20,-10,-10", TAXI)
    assert nets(sorted_first) == nets(added_under) == {"Ana": 1600, "Ben": -600, "Cleo": -1000}
    assert skipped(added_under) == [(3, "sum")]


def test_the_gap_in_a_row_belongs_to_former_members():
    history = read(
        HEADER, "2024-03-01,x,General,40,EUR,30,-10,-10", "2024-03-01,T,,,EUR,30,-10,-10"
    )
    assert history.gone == (3,)
    assert nets(history) == {"Ana": 3000, "Ben": -1000, "Cleo": -1000, "Former members": -1000}


def test_a_file_that_is_cut_short_is_refused():
    assert refusal(refusals.BadValue, HEADER, DINNER, TAXI[:-10]).row == 3


def test_nets_beyond_the_cost_are_refused():
    assert (
        refusal(refusals.NetsExceedCost, HEADER, "2024-03-01,x,General,3,EUR,20,-10,-10").row == 2
    )


def test_hundredths_of_a_yen_do_not_pile_up():
    history = read(HEADER, *["2024-03-01,Ramen,General,1000.00,JPY,666.66,-333.33,-333.33"] * 100)
    assert nets(history, "JPY") == {"Ana": 66666, "Ben": -33333, "Cleo": -33333}


def test_a_row_of_zeros_is_listed_as_skipped():
    assert skipped(read(HEADER, DINNER, "2024-03-02,x,General,0,EUR,0,0,0")) == [(3, "zero")]


def test_identical_rows_both_count_and_a_later_export_adds_only_its_new_ones():
    first = read(HEADER, DINNER, DINNER)
    later = read(
        "Date,Description,Category,Cost,Currency,Dev,Ana,Ben,Cleo",
        *["2024-03-01,Dinner,Dining out,30,EUR,0,20,-10.01,-9.99"] * 3,
    )
    assert len(fingerprints(first)) == 2
    assert fingerprints(first) < fingerprints(later)
    assert len(fingerprints(later)) == 3


def test_the_same_bill_by_another_payer_is_another_row():
    by_ben = "2024-03-01,Dinner,Dining out,30.00,EUR,-10.00,20.00,-10.00"
    assert fingerprints(read(HEADER, DINNER)).isdisjoint(fingerprints(read(HEADER, by_ben)))
