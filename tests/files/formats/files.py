"""Small files, and short ways to say what they hold."""

import io

import openpyxl
import pytest

from domain.core.model.money import ISO_CURRENCIES
from domain.files.formats.reading import read_file

EUR = ISO_CURRENCIES["EUR"]
SPLITWISE_HEADER = "Date,Description,Category,Cost,Currency,Ana,Ben,Cleo"
SHEET_HEADER = "Date,Title,Amount,Paid by,Shared by"
SETTLE_UP_HEADER = (
    "Who paid,Amount,Currency,For whom,Split amounts,Purpose,Category,Date & time,Timezone,"
    "Exchange rate,Converted amount,Type,Receipt"
)


def tricount_header(*people):
    fixed = (
        "Title;Amount;Currency;Exchange rate;Amount in default currency (EUR);Transaction type;"
        "Category;Paid by;Date & time"
    )
    return ";".join([fixed, *(f"Paid by {name};Impacted to {name}" for name in people)])


def read(*content, currency=EUR, **answers):
    data = content[0] if isinstance(content[0], bytes) else "\n".join(content).encode()
    return read_file(data, ISO_CURRENCIES, currency, {"today": "2024-09-01", **answers})


def refusal(kind, *content, **options):
    with pytest.raises(kind) as raised:
        read(*content, **options)
    return raised.value


def nets(history, code="EUR"):
    return named(history, history.nets[ISO_CURRENCIES[code]])


def named(history, minor_by_person):
    return {history.people[person]: minor for person, minor in minor_by_person.items()}


def fingerprints(history):
    return {row.fingerprint for row in history.rows}


def skipped(history):
    return [(row.number, row.reason) for row in history.skipped]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
