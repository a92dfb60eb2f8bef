import pytest

from domain.files.model import refusals
from domain.files.model.history import PaymentRow, Source
from tests.files.formats.files import SETTLE_UP_HEADER, named, nets, read, refusal, tricount_header

WHEN = "2024-03-01 23:30:00"
TRICOUNT = tricount_header("Ana", "Ben")


def settle_up_row(paid_by, amount, for_whom, split, kind="expense", currency="EUR", converted=""):
    cells = paid_by, amount, currency, for_whom, split, "", " ", WHEN, "+02:00", "", converted, kind
    return ",".join(f'"{cell}"' for cell in (*cells, ""))


def settle_up(*rows, **answers):
    lines = ["sep=,", SETTLE_UP_HEADER, *(settle_up_row(*row) for row in rows)]
    return read("\n".join(lines).encode("utf-16"), **answers)


def tricount_row(amount, kind, cells, currency="EUR", converted=None):
    return f"Hut;{amount};{currency};1;{converted or amount};{kind};;Ana;{WHEN};{cells}"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("Ana", "100", "Ana;Ben", "10;90"), {"Ana": 9000, "Ben": -9000}),
        (("Ana;Ben", "70;30", "Ana;Ben", "10;90"), {"Ana": 6000, "Ben": -6000}),
        (("Ana", "-60", "Ana;Ben", "-20;-40"), {"Ana": -4000, "Ben": 4000}),
        (("Ana", "-60", "Ana;Ben", "20;40"), {"Ana": -4000, "Ben": 4000}),
        (("Ana", "8.12", "Ana;Ben", "2.055;6.065"), {"Ana": 606, "Ben": -606}),
        (("L & J", "9", "Li, J;Room 2", "4;5"), {"L & J": 900, "Li, J": -400, "Room 2": -500}),
    ],
)  # fmt: skip
def test_settle_up_gives_each_payer_and_each_sharer_their_own_amount(row, expected):
    history = settle_up(row)
    assert (history.source, nets(history)) == (Source.SETTLE_UP, expected)


def test_a_settle_up_transfer_is_a_payment():
    [row] = settle_up(("Ben", "20", "Ana", "20", "transfer")).rows
    assert (type(row), row.amount.minor, str(row.day)) == (PaymentRow, 2000, "2024-03-01")


def test_shares_that_were_rounded_apart_still_make_the_amount():
    twelve = ";".join(f"P{n}" for n in range(12)), ";".join(["8.33"] * 12)
    history = settle_up(*[("P0", "100", *twelve)] * 3)
    assert set(nets(history).values()) == {27500, -2500}
    with pytest.raises(refusals.SharesDiffer):
        settle_up(("Ana", "100", "Ana;Ben", "10;80"))


def test_a_foreign_row_keeps_its_currency_unless_the_converted_column_is_chosen():
    row = "Ana", "250", "Ana;Ben", "50;200", "expense", "CZK", "10"
    assert nets(settle_up(row), "CZK")["Ana"] == 20000
    assert nets(settle_up(row, column_11="amount", column_3="ignore"))["Ana"] == 800


@pytest.mark.parametrize(
    "cells", ["100;10;0;90", "-100;-10;0;-90", "100;-10;0;-90", "100,00;10,00;;90,00"]
)
def test_tricount_takes_its_peoples_cells_by_size(cells):
    history = read(TRICOUNT, tricount_row("-100", "NORMAL", cells))
    assert (history.source, nets(history)) == (Source.TRICOUNT, {"Ana": 9000, "Ben": -9000})


def test_tricount_has_income_payments_and_several_payers():
    history = read(
        TRICOUNT,
        tricount_row("-100", "NORMAL", "70;10;30;90"),
        tricount_row("40", "INCOME", "40;20;0;20"),
        tricount_row("-5", "BALANCE", "5;0;0;5"),
        "tricount Ski - Exported on 2024-04-01;;;",
    )
    assert named(history, history.rows[0].paid) == {"Ana": 7000, "Ben": 3000}
    assert [row.amount.minor for row in history.rows] == [10000, -4000, 500]
    assert isinstance(history.rows[2], PaymentRow)
    assert nets(history) == {"Ana": 4500, "Ben": -4500}


def test_tricounts_cells_are_checked_against_the_amount_in_either_currency():
    in_euros = tricount_row("-250", "NORMAL", "10;2;0;8", "CZK", "-10")
    assert nets(read(TRICOUNT, in_euros), "CZK")["Ana"] == 20000
    assert (
        refusal(refusals.PartsDisagree, TRICOUNT, tricount_row("-9", "NORMAL", "10;2;0;8")).row == 2
    )


def test_one_of_several_tricount_groups_is_chosen():
    file = (
        *(TRICOUNT, tricount_row("-10", "NORMAL", "10;0;0;10"), "tricount Ski - Exported on 2024"),
        tricount_header("Ana", "Cleo"),
        *(tricount_row("-4", "NORMAL", "4;0;0;4"), "tricount Flat - Exported on 2024"),
    )
    assert refusal(refusals.SeveralGroups, *file).names == ("Ski", "Flat")
    assert nets(read(*file, group="2")) == {"Ana": 400, "Cleo": -400}
