"""Files as people save them, and files that are past a limit or broken."""

import csv
import io
import re
import zipfile
from datetime import date

import pytest

from domain.core.model import limits
from domain.files.model import refusals
from tests.files.formats.files import SHEET_HEADER, nets, read, refusal, saved, workbook

CLEAN = """Date,Description,Category,Cost,Currency,José,Zoë

2024-01-02,"Café, crème",General,1234.50,EUR,617.25,-617.25
2024-01-31,Ana's pão,Groceries,4.00,EUR,-2.00,2.00

2024-02-01,Total balance, , ,EUR,615.25,-615.25
"""
HEADINGS = SHEET_HEADER.split(",")
TEA = [date(2024, 3, 1), "Tea", 10, "Ana", "Ben"]


def resaved(change=str, **dialect):
    text = io.StringIO()
    rows = ([change(cell) for cell in row] for row in csv.reader(io.StringIO(CLEAN)))
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def in_german(cell):
    return re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3.\2.\1", cell.replace(".", ","))


def typed(cell):
    if re.fullmatch(r"-?\d+\.\d+", cell):
        return float(cell)
    return date.fromisoformat(cell) if cell[:4].isdigit() else cell.strip() or None


FORMS = {
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "nul": CLEAN.replace("pão", "pão\0").encode(),
    "decomposed": CLEAN.replace("é", "e\u0301").encode(),
    "title": f"Our flat\n\n{CLEAN}".encode(),
    "tabs": resaved(delimiter="\t").encode("utf-16"),
    "german": ("sep=;\n" + resaved(in_german, delimiter=";")).encode("cp1252"),
    "quoted": resaved(quoting=csv.QUOTE_ALL).encode(),
    "xlsx": saved(workbook(a=[[None, *map(typed, r)] for r in csv.reader(io.StringIO(CLEAN))])),
}


def facts(history):
    rows = [(r.fingerprint, r.day, r.title, r.amount, r.paid, r.shares) for r in history.rows]
    return history.people, rows, history.totals


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_file_reads_like_the_clean_one(form):
    assert facts(read(FORMS[form])) == facts(read(CLEAN))


def test_a_russian_sheet_from_excel_keeps_its_letters():
    text = "Дата;Описание;Сумма;Кто платил;За кого\r\n01.03.2024;Хлеб;1 250,50;Аня;Борис\r\n"
    assert nets(read(text.encode("cp1251"))) == {"Аня": 125050, "Борис": -125050}


@pytest.mark.parametrize(
    ("encoding", "title", "people"),
    [("shift_jis", "寿司", ("ゆき", "ゆう", "ポール")), ("cp1250", "Pivo", ("Jiří", "Ana", "Ben"))],
)
def test_a_file_that_is_not_unicode_is_decoded_and_marked_as_a_guess(encoding, title, people):
    text = f'{SHEET_HEADER}\n2024-03-01,{title},9000,{people[0]},"{", ".join(people)}"\n'
    history = read(text.encode(encoding))
    assert (history.people, set(history.rows[0].shares.values())) == (people, {300000})
    assert people[0] in history.assumed.guessed
    assert read(text).assumed.guessed == read(text.encode("utf-16")).assumed.guessed == ()
    assert read(text.encode(encoding), names="right").assumed.guessed == ()
    refusal(refusals.GarbledText, text.encode(encoding), names="wrong")


def test_guessed_letters_are_asked_about_before_a_refusal_quotes_them():
    data = f"{SHEET_HEADER}\n2024-03-01,Oběd,devět,Jiří,Ana\n".encode("cp1250")
    assert "Jiří" in refusal(refusals.GuessedText, data).samples
    assert refusal(refusals.BadValue, data, names="right").value == "devět"


def test_a_comma_or_quote_that_moves_cells_is_refused():
    assert refusal(refusals.StrayCell, SHEET_HEADER, "2024-03-01,Tea,1,Ana,Ana,Ben").value == "Ben"
    swallowing = ('2024-03-01,Tea,1,Ana,Ben,"to do', "2024-03-02,Bus,2,Ana,Ben,")
    assert refusal(refusals.UnclosedQuote, f"{SHEET_HEADER},Notes", *swallowing).row == 2


def test_a_number_in_a_sheet_is_unambiguous_and_its_format_names_the_currency():
    book = workbook(a=[HEADINGS, [*TEA[:2], 1.234, *TEA[3:], None, "a side note"]])
    book["a"]["C2"].number_format = "#,##0.000 [$KWD]"
    assert nets(read(saved(book)), "KWD")["Ana"] == 1234


def test_the_sheet_with_expenses_is_found_and_two_are_asked_about():
    assert nets(read(saved(workbook(notes=[["hi"]], trip=[HEADINGS, TEA]))))["Ana"] == 1000
    two = saved(workbook(may=[HEADINGS, TEA], june=[HEADINGS, TEA, TEA]))
    assert refusal(refusals.SeveralSheets, two).options == ("may", "june")
    assert len(read(two, sheet="june").rows) == 2


def with_sheet_changed(change):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(workbook(a=[HEADINGS, TEA])))) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, change(part) if name.endswith("sheet1.xml") else part)
    return file.getvalue()


@pytest.mark.parametrize("size", [b"A1:A1", b"A1:XFD1048576"])
def test_the_size_that_a_sheet_declares_is_not_trusted(size):
    assert len(read(with_sheet_changed(lambda xml: xml.replace(b"A1:E2", size))).rows) == 1


def test_a_sheet_that_is_far_larger_than_its_file_is_refused(monkeypatch):
    far = with_sheet_changed(lambda xml: xml.replace(b'r="E2"', b'r="XFD2"'))
    with pytest.raises(refusals.ContentTooLarge):
        read(far)
    monkeypatch.setattr(limits, "IMPORT_UNPACKED_BYTES", 10**6)
    with pytest.raises(refusals.ContentTooLarge):
        read(with_sheet_changed(lambda xml: xml + b" " * 10**6))


def sheet_of(rows):
    return "\n".join([SHEET_HEADER, *rows]).encode()


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        (refusals.FileTooLarge, lambda: b" " * (limits.IMPORT_BYTES + 1)),
        (refusals.TooManyRows, lambda: sheet_of(["2024-03-01,,1,A,"] * (limits.IMPORT_ROWS + 1))),
        (refusals.TooManyPeople, lambda: sheet_of(f"2024-03-01,,1,P{n}," for n in range(501))),
        (
            refusals.ContentTooLarge,
            lambda: sheet_of(f"2024-03-01,,1,P{n % 500}," for n in range(4001)),
        ),
        (refusals.NumberTooLarge, lambda: sheet_of(["2024-03-01,,1e30,Ana,Ben"])),
        (refusals.BalanceTooLarge, lambda: sheet_of(["2024-03-01,,1e13,Ana,Ben"] * 1001)),
        (refusals.TextTooLong, lambda: sheet_of([f"2024-03-01,{'x' * 201},1,Ana,Ben"])),
        (refusals.NoRows, lambda: b""),
        (refusals.NoRows, lambda: sheet_of([])),
        (refusals.BrokenJson, lambda: b'{"expenses": ['),
        (refusals.UnknownFormat, lambda: b'[{"a":' * 10**5),
        (refusals.UnknownFormat, lambda: b'{"hello": 1}'),
        (refusals.UnknownFormat, lambda: b"PK\x03\x04 cut short"),
        (refusals.UnknownFormat, lambda: bytes(range(256))),
    ],
)
def test_a_file_past_a_limit_or_of_no_known_kind_is_refused(kind, make):
    assert type(refusal(refusals.FileRefusal, make())) is kind


@pytest.mark.parametrize("name", ["👨‍🎨👩🏽‍🚀🏳️‍🌈", "𠮷𡈽𩸽", "龘靐齉", "A¿", "★☆※", "Ñ"])
@pytest.mark.parametrize("rows", [1, 2, 40])
def test_valid_utf_8_is_read_as_utf_8_however_odd_it_looks(name, rows):
    history = read(SHEET_HEADER, *[f"2024-03-01,{name * 9},1,{name},Ben"] * rows)
    assert history.people == (name, "Ben")
