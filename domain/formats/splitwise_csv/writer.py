"""A history in Splitwise's layout."""

import csv
import io
from datetime import date

from domain.formats.splitwise_csv import layout
from domain.model.history import ExpenseRow, History, MinorByPerson, PaymentRow, Row
from domain.model.money import Currency, Money


def write(history: History, today: date) -> bytes:
    """UTF-8. The total rows are dated `today`."""

    def cells(currency: Currency, nets: MinorByPerson) -> list[str]:
        people = range(len(history.people))
        return [currency.code, *(_figure(Money(nets.get(p, 0), currency)) for p in people)]

    text = io.StringIO()
    lines = csv.writer(text, lineterminator="\n")
    lines.writerows([[*layout.HEADINGS, *map(layout.guarded, history.people)], []])
    for row in history.rows:
        fixed = [row.day, layout.guarded(row.title), _category(row), _figure(row.amount)]
        lines.writerow([*fixed, *cells(row.amount.currency, row.nets)])
    lines.writerow([])
    for currency, nets in history.nets.items():
        lines.writerow([today, layout.TOTAL, " ", " ", *cells(currency, nets)])
    written = text.getvalue()
    # Without the byte order mark, Excel reads UTF-8 as a Windows code page.
    return written.encode("ascii" if written.isascii() else "utf-8-sig")


def _category(row: Row) -> str:
    if isinstance(row, ExpenseRow):
        return layout.guarded_category(row.category) if row.category else layout.NO_CATEGORY
    return layout.PAYMENT if isinstance(row, PaymentRow) else layout.ADJUSTMENT


def _figure(amount: Money) -> str:
    return f"{amount.major:f}"
