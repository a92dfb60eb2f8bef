"""A random history, written in each layout, reads back with the same balances."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.files.model import refusals
from tests.files.formats.files import SETTLE_UP_HEADER, SHEET_HEADER, nets, read, tricount_header

PEOPLE = ("Ana", "Ben", "Zoë", "李娜")
FIXED = ["Date", "Title", "Amount"]
# What whoever kept the sheet would say, if asked.
TRUTH = {"negative": "refunds", "people_columns": "weight"}
QUICK = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@dataclass
class Row:
    day: date
    kind: str
    paid: dict
    weights: dict
    unit: int

    @property
    def shares(self):
        return {name: weight * self.unit for name, weight in self.weights.items()}

    @property
    def amount(self):
        return sum(self.shares.values())

    @property
    def sign(self):
        return -1 if self.kind == "income" else 1

    def net(self, name):
        return self.sign * (self.paid.get(name, 0) - self.shares.get(name, 0))


@st.composite
def rows(draw, kinds, most_payers, most_weight):
    def some(most):
        return draw(st.lists(st.sampled_from(PEOPLE), min_size=1, max_size=most, unique=True))

    day = date(2024, 1, 1) + timedelta(draw(st.integers(0, 200)))
    kind, unit = draw(st.sampled_from(kinds)), draw(st.integers(1, 200_000)) * 2 + 401
    if kind == "transfer":
        payer, recipient, *_ = draw(st.permutations(PEOPLE))
        return Row(day, kind, {payer: unit}, {recipient: 1}, unit)
    row = Row(day, kind, {}, {name: draw(st.integers(1, most_weight)) for name in some(4)}, unit)
    first, *others = some(most_payers)
    row.paid = {name: draw(st.integers(1, row.amount // 3)) for name in others}
    row.paid[first] = row.amount - sum(row.paid.values())
    return row


def major(minor):
    return f"{minor / 100:.2f}" if minor else ""


def each(amounts):
    return [major(amounts.get(name)) for name in PEOPLE]


def beside(amounts):
    return ", ".join(f"{name} {major(minor)}" for name, minor in amounts.items())


def start(row):
    return [row.day, "Tea", major(row.amount)]


def settle_up(row):
    paid = ";".join(major(row.sign * minor) for minor in row.paid.values())
    split = ";".join(map(major, row.shares.values()))
    parties = ";".join(row.paid), paid, "EUR", ";".join(row.shares), split
    kind = "transfer" if row.kind == "transfer" else "expense"
    return [*parties, "", "", f"{row.day} 12:00:00", "", "", "", kind, ""]


def tricount(row):
    amount = major(-row.sign * row.amount)
    kind = {"expense": "NORMAL", "income": "INCOME", "transfer": "BALANCE"}[row.kind]
    people = [cell for pair in zip(each(row.paid), each(row.shares), strict=True) for cell in pair]
    return ["Tea", amount, "EUR", "1", amount, kind, "", next(iter(row.paid)), row.day, *people]


ALL_KINDS = ("expense", "expense", "income", "transfer")
PLAIN, UNEVEN, ANY = (("expense",), 1, 1), (("expense",), 1, 3), (ALL_KINDS, 3, 9)
# What each can hold, its header, and how it writes a row.
LAYOUTS = {
    "names": (PLAIN, SHEET_HEADER.split(","), lambda r: [*start(r), *r.paid, "，".join(r.shares)]),
    "no dates": (
        PLAIN,
        ["What", "Cost", "Who paid", "For"],
        lambda r: [*start(r)[1:], *r.paid, " & ".join(r.shares)],
    ),
    "ticks": (
        PLAIN,
        [*FIXED, "Paid by", *PEOPLE],
        lambda r: [*start(r), *r.paid, *("x" * (name in r.shares) for name in PEOPLE)],
    ),
    "weights": (
        UNEVEN,
        [*FIXED, "Paid by", *PEOPLE],
        lambda r: [*start(r), *r.paid, *(r.weights.get(name, "") for name in PEOPLE)],
    ),
    "amounts": (
        (ALL_KINDS, 1, 9),
        [*FIXED, "Paid by", "Type", *PEOPLE],
        lambda r: [*start(r), *r.paid, r.kind, *each(r.shares)],
    ),
    "beside names": (
        ANY,
        [*SHEET_HEADER.split(","), "Type"],
        lambda r: [*start(r), beside(r.paid), beside(r.shares), r.kind],
    ),
    "paid and share": (
        ANY,
        ["Date", "Type", *(f"{name} {word}" for word in ("paid", "share") for name in PEOPLE)],
        lambda r: [f"{r.day:%d %b}", r.kind, *each(r.paid), *each(r.shares)],
    ),
    "settle up": (ANY, SETTLE_UP_HEADER.split(","), settle_up),
    "tricount": (ANY, tricount_header(*PEOPLE).split(";"), tricount),
    "splitwise": (
        ANY,
        ["Date", "Description", "Category", "Cost", "Currency", *PEOPLE],
        lambda r: [
            *(r.day, "Tea", "General", major(r.sign * r.amount), "EUR"),
            *(major(r.net(name)) or "0" for name in PEOPLE),
        ],
    ),
    "ihatemoney": (
        PLAIN,
        ["date", "what", "amount", "payer_name", "payer_weight", "owers"],
        lambda r: [*start(r), *r.paid, 1, ", ".join(r.shares)],
    ),
    "cospend": (
        PLAIN,
        ["date", "what", "amount", "payer_name", "payer_weight", "payer_active", "owers"],
        lambda r: [*start(r), *r.paid, 1, 1, ",".join(r.shares)],
    ),
}


def written(table):
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue()


def drawn(data, layout):
    holds, header, write = LAYOUTS[layout]
    history = data.draw(st.lists(rows(*holds), min_size=1, max_size=8))
    expected = Counter()
    for row in history:
        expected.update({name: row.net(name) for name in PEOPLE})
    return history, [header, *map(write, history)], {n: v for n, v in expected.items() if v}


def truth_about(layout):
    return TRUTH | ({"people_columns": "share"} if layout == "amounts" else {})


def read_truthfully(layout, table):
    """An answer is given only once it is asked for."""
    answers, role = {}, truth_about(layout)["people_columns"]
    while True:
        try:
            return nets(read(written(table), **answers))
        except refusals.FileQuestion as question:
            is_personal = getattr(question, "heading", None) in set(PEOPLE) & set(
                LAYOUTS[layout][1]
            )
            answer = role if is_personal else truth_about(layout).get(question.key)
            if answer not in question.options or question.key in answers:
                raise
            answers[question.key] = answer


@pytest.mark.parametrize("layout", LAYOUTS)
@QUICK
@given(data=st.data())
def test_a_history_reads_back_with_the_same_balances(layout, data):
    _, table, expected = drawn(data, layout)
    assert read_truthfully(layout, table) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
@QUICK
@given(data=st.data(), heading=st.sampled_from(["Dev", "Dev's share", "Osuus", "Extra", "Ana"]))
def test_an_added_column_of_shares_is_never_passed_over(layout, data, heading):
    history, (header, *body), expected = drawn(data, layout)
    added = [[*cells, major(row.amount // 4)] for row, cells in zip(history, body, strict=True)]
    try:
        result = read_truthfully(layout, [[*header, heading], *added])
    except refusals.FileRefusal as refusal:
        # Under a name that has a column already, it is refused.
        result = (
            refusal if isinstance(refusal, refusals.FileQuestion) or heading == "Ana" else expected
        )
    assert result != expected
