"""The whole reader, on files that the tests draw."""

import json
from decimal import Decimal

import pytest
from PIL import ExifTags, Image

from benchmarks.receipts import marks
from bot.scanning import reader
from domain.core.model import limits
from domain.receipts.model import refusals
from tests.receipts.printed import TODAY, pdf, picture, saved
from tests.support.process import run_command

pytestmark = pytest.mark.skipif(not reader.is_installed(), reason="the extra is not installed")

TOP = "Cafe Aurora; 14.03.2026 12:30; 2 Espresso | 5,00; Apple cake | 4,20"
BOTTOM = "Total EUR | 9,20; Cash | 20,00; Change | 10,80; Receipt 20260314"
CAFE = f"{TOP}; {BOTTOM}"


def on_a_table(degrees):
    table = Image.new("RGB", (1200, 1000), "saddlebrown")
    table.paste(picture(CAFE), (400, 300))
    return table.rotate(degrees, Image.Resampling.BICUBIC, fillcolor="saddlebrown")


def mirrored_by_exif():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 2
    return saved(picture(CAFE).transpose(Image.Transpose.FLIP_LEFT_RIGHT), exif=exif)


async def test_scan_prints_a_line_for_each_file_and_goes_on_after_a_bad_one(tmp_path):
    files = {"note.txt": b"Total 9.20", "photo.jpg": saved(on_a_table(187))}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    status, out, _ = await run_command("scan", *(tmp_path / name for name in files))
    note, photo = map(json.loads, out.splitlines())
    assert (status, note["total"], note["sure"], note["items"]) == (1, None, False, [])
    assert "not an image" in note["error"]
    assert photo == {
        "file": str(tmp_path / "photo.jpg"),
        "total": "9.20",
        "currency": "EUR",
        "date": "2026-03-14",
        "merchant": "Cafe Aurora",
        "sure": True,
        "items": [
            {"title": "Espresso", "amount": "5.00", "quantity": 2},
            {"title": "Apple cake", "amount": "4.20", "quantity": 1},
        ],
        "charges": {},
        "gap": "0.00",
        "other_totals": [],
    }


FILES = {
    "on its side": lambda: saved(on_a_table(-84), "WEBP"),
    "turned by its EXIF": mirrored_by_exif,
    "a scanned PDF": lambda: saved(picture(CAFE), "PDF", resolution=200),
    "a PDF of two pages": lambda: pdf(TOP, BOTTOM),
}


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_each_kind_of_file_is_read(file):
    receipt = reader.receipt_in(file(), TODAY)
    assert (receipt.total, receipt.sure) == (Decimal("9.20"), True)
    assert [item.title for item in receipt.items] == ["Espresso", "Apple cake"]


RUSSIAN = "Кафе Ромашка; Кассовый чек; Молоко топлёное | 89.90; Хлеб ржаной | 45.00; ИТОГ | 134.90"
REFUSED = {
    "blank": (lambda: saved(Image.new("RGB", (200, 200), "skyblue")), refusals.NoReceipt),
    "Cyrillic": (lambda: saved(picture(RUSSIAN)), refusals.UnreadableScript),
    "cut short": (lambda: saved(picture(CAFE))[:2000], refusals.NotAPicture),
    "a damaged PDF": (lambda: b"%PDF-1.7 and no more", refusals.NotAPicture),
    "pixels": (lambda: saved(Image.new("1", (8001, 8000)), "PNG"), refusals.PictureTooLarge),
    "pages": (lambda: pdf(*["Page"] * (limits.RECEIPT_PAGES + 1)), refusals.TooManyPages),
}


@pytest.mark.parametrize(("file", "refusal"), REFUSED.values(), ids=REFUSED)
def test_a_file_that_gives_no_receipt_says_why(file, refusal):
    with pytest.raises(refusal):
        reader.receipt_in(file(), TODAY)


async def test_too_many_bytes_are_refused():
    with pytest.raises(refusals.PictureTooLarge):
        await reader.read_receipt(bytes(limits.RECEIPT_BYTES + 1), TODAY)


def test_the_benchmark_judges_only_what_the_label_knows():
    label = {"total": "9.2", "currency": "?", "date": "?", "items": "4.20 0 5.00"}
    read = {"total": "20.00", "sure": True, "items": [{"amount": "5.0"}, {"amount": "4.20"}]}
    assert marks(label, read) == {
        "The right total comes first": False,
        "`sure`": True,
        "`sure`, and wrong": True,
        "Every item's price right, where there are several": True,
    }
