import gzip
import io
import time
import zipfile

import pytest

from bot.features.files.uploads import contents_in, read_upload
from bot.subprocesses import LimitExceeded, run_capped
from domain.core.model import limits
from domain.core.model.money import ISO_CURRENCIES
from domain.files.formats.quits_json.writer import OPENING, pieces
from domain.files.formats.texts import name_in
from domain.files.formats.unpacking import most_seconds
from domain.files.model import refusals
from tests.files.formats.files import SPLITWISE_HEADER, refusal, saved, workbook

MEGABYTE = 10**6
# Shared pages are resident, but the kernel's limit does not count them.
FILLS_SHARED_PAGES = """
import mmap, time
pages = mmap.mmap(-1, 200_000_000)
for at in range(0, len(pages), 4096):
    pages[at] = 1
time.sleep(30)
"""


async def test_a_result_and_a_refusal_come_back_and_the_settings_do_not_go_in(monkeypatch):
    monkeypatch.setenv("QUITS_BOT_TOKEN", "secret")
    assert await run_capped(eval, "__import__('os').getenv('QUITS_BOT_TOKEN', 'none')") == "none"
    with pytest.raises(refusals.BadValue) as raised:
        await run_capped(name_in, 7, "", refusals.Field.PAYER)
    assert raised.value.row == 7


@pytest.mark.parametrize(
    ("work", "limit"),
    [
        ((time.sleep, 30), {"seconds": 0.1}),
        ((exec, "while True: pass"), {"seconds": 0.3}),
        ((bytearray, 200 * MEGABYTE), {"memory_bytes": 100 * MEGABYTE}),
        ((exec, FILLS_SHARED_PAGES), {"memory_bytes": 100 * MEGABYTE}),
    ],
)
async def test_work_past_a_limit_is_ended(work, limit):
    with pytest.raises(LimitExceeded):
        await run_capped(*work, **limit)


async def test_a_small_file_that_would_fill_the_memory_is_refused():
    bomb = gzip.compress(OPENING + b'"members":[' + b"{}," * 20_000_000 + b"{}]}", 1)
    with pytest.raises(refusals.ContentTooLarge):
        await read_upload(bomb, ISO_CURRENCIES, None, {}, ())


async def test_a_small_file_gets_less_time_than_a_large_one_or_our_own_export(monkeypatch):
    assert most_seconds(b"x" * 1000) < most_seconds(b"x" * MEGABYTE) < limits.SUBPROCESS_SECONDS
    assert most_seconds(gzip.compress(OPENING)) == limits.SUBPROCESS_SECONDS
    monkeypatch.setattr(limits, "IMPORT_SECONDS", 0.01)
    with pytest.raises(refusals.ContentTooLarge):
        await read_upload(b"x", ISO_CURRENCIES, None, {}, ())


def test_text_with_too_many_cells_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_CELLS", 5)
    refusal(refusals.ContentTooLarge, "a,b,c", "d,e,f")


@pytest.mark.parametrize("end", [b"</cellXfs>", b"</sheets>"])
def test_a_workbook_with_a_bloated_part_is_refused_unread(end):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(workbook(a=[["x"]])))) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            part = source.read(name).replace(end, b"<xf/>" * 500_000 + end)
            target.writestr(name, part)
    refusal(refusals.ContentTooLarge, file.getvalue())


def test_a_large_export_is_read_an_item_at_a_time_with_the_same_result(monkeypatch):
    def rewritten(data):
        contents = contents_in(data, ISO_CURRENCIES, None, {})
        return b"".join(pieces(contents.snapshot, [batch.items for batch in contents.batches]))

    rows = "\n2024-01-02,🍕,Rent,90,EUR,60,-30,-30\n2024-01-04,Back,Payment,10,EUR,-10,0,10"
    export = rewritten((SPLITWISE_HEADER + rows).encode())
    monkeypatch.setattr(limits, "IMPORT_BYTES", 100)
    assert rewritten(export) == export
    assert refusal(refusals.BrokenJson, export.replace(b'"void"', b"void")).line == 3
    assert refusal(refusals.BrokenJson, export[:-4]).line == export.count(b"\n")
