import csv
import io
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.core.model.money import ISO_CURRENCIES, Money
from domain.files.formats.contents import contents_of
from domain.files.formats.splitwise_csv.writer import CsvWriter
from domain.files.formats.texts import clean
from domain.files.model.history import AdjustmentRow, ExpenseRow, History, PaymentRow, Source
from tests.files.formats.files import EUR, read

DAY = date(2026, 7, 3)
AWKWARD = [
    "=SUM(A1)", "'=1", "''+1", "'tis", "'", "@ana", "-5", "007", "1/2", "TRUE", "Total balance",
    "Payment", "'Payment", "pago", "General", "Adjustment", 'a, "b"; c', "Who", "Date", "👨‍🎨 ✅",
    "A¿",
]  # fmt: skip
texts = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=12).map(clean).filter(bool)


@st.composite
def histories(draw):
    people = draw(st.lists(texts, min_size=2, max_size=4))
    persons = st.integers(0, len(people) - 1)

    def parts(total):
        who = draw(st.lists(persons, min_size=1, unique=True))
        cuts = sorted(draw(st.integers(0, total)) for _ in who[1:])
        return {p: b - a for p, a, b in zip(who, [0, *cuts], [*cuts, total], strict=True)}

    def row():
        size = draw(st.integers(1, 10**7))
        currency = ISO_CURRENCIES[draw(st.sampled_from(["EUR", "JPY", "KWD"]))]
        common = {"day": DAY, "title": draw(texts), "amount": Money(size, currency)}
        one, other = draw(st.lists(persons, min_size=2, max_size=2, unique=True))
        kind = draw(st.sampled_from(["expense", "refund", "payment", "adjustment"]))
        if kind == "payment":
            return PaymentRow(**common, payer=one, recipient=other)
        if kind == "adjustment":
            return AdjustmentRow(**common, nets={one: size, other: -size})
        sign = -1 if kind == "refund" else 1
        common["amount"] = Money(sign * size, currency)
        paid, shares = ({p: sign * minor for p, minor in parts(size).items()} for _ in range(2))
        return ExpenseRow(**common, category=draw(st.none() | texts), paid=paid, shares=shares)

    return History(
        Source.QUITS, tuple(people), tuple(row() for _ in range(draw(st.integers(1, 5))))
    )


def written(history, today):
    contents = contents_of(history, str)
    writer = CsvWriter(contents.snapshot.members)
    writer.add(item for batch in contents.batches for item in batch.items)
    return writer.whole(today)


def facts(row):
    return type(row), row.day, row.title, getattr(row, "category", None), row.amount, row.nets


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(histories())
def test_an_export_reads_back_the_same_and_holds_no_formula(history):
    data = written(history, DAY)
    again = read(data, currency=None)
    assert again.people == history.people
    assert list(map(facts, again.rows)) == list(map(facts, history.rows))
    assert again.totals == history.nets
    for row in again.rows:
        if isinstance(row, ExpenseRow):
            assert sum(row.paid.values()) == sum(row.shares.values()) == row.amount.minor

    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    text_cells = [*header, *(cell for row in rows for cell in row[1:3])]
    assert not [cell for cell in text_cells if cell.startswith(tuple("=+-@"))]


def test_the_layout_is_splitwises():
    pizza = ExpenseRow(
        day=DAY, title="pizza", category=None, amount=Money(3000, EUR),
        paid={0: 3000}, shares={0: 1500, 1: 1500},
    )  # fmt: skip
    back = PaymentRow(day=DAY, title="Ben paid Ana", amount=Money(500, EUR), payer=1, recipient=0)
    history = History(Source.QUITS, ("Ana", "Ben"), (pizza, back))
    assert written(history, date(2026, 8, 1)).decode().splitlines() == [
        "Date,Description,Category,Cost,Currency,Ana,Ben",
        "",
        "2026-07-03,pizza,General,30.00,EUR,15.00,-15.00",
        "2026-07-03,Ben paid Ana,Payment,5.00,EUR,-5.00,5.00",
        "",
        "2026-08-01,Total balance, , ,EUR,10.00,-10.00",
    ]
