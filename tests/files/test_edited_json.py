import gzip
import json

import pytest

from bot.features.files.uploads import contents_in
from domain.core.model import limits
from domain.core.model.money import ISO_CURRENCIES
from domain.files.formats.quits_json.writer import pieces
from domain.files.model import refusals
from tests.files.formats.files import SPLITWISE_HEADER

ROWS = """
2024-01-02,Villa,Rent,90.00,EUR,60.00,-30.00,-30.00
2024-01-04,Back,Payment,10.00,EUR,-10.00,0.00,10.00
2024-01-05,Let off,Adjustment,1.00,EUR,-1.00,1.00,0.00
"""


def read(data):
    return contents_in(data, ISO_CURRENCIES, None, {})


def written(contents):
    return b"".join(pieces(contents.snapshot, [batch.items for batch in contents.batches]))


EXPORT = written(read((SPLITWISE_HEADER + ROWS).encode()))


def edited(path, value):
    document = part = json.loads(EXPORT)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        part = part[step]
    part[last] = value
    return json.dumps(document).encode()


def test_an_export_reads_back_as_it_was_written_packed_or_not():
    assert written(read(EXPORT)) == written(read(gzip.compress(EXPORT))) == EXPORT


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("expenses.0.amount_minor", 9001, "expenses[0]"),
        ("expenses.0.amount_minor", 90.5, "expenses[0].amount_minor"),
        ("expenses.0.currency", "ZZZ", "expenses[0]"),
        ("expenses.0.title", "x" * 201, "expenses[0].title"),
        ("expenses.0.shares.0.member", 9, "expenses[0]"),
        ("expenses.0.split.sharers.0.weight", 5, "expenses[0]"),
        ("expenses.0.split.sharers.0.weight", "1e999999999", "expenses[0].split.sharers[0].weight"),
        ("expenses.0", None, "expenses[0]"),
        ("settlements.0.amount_minor", -1, "settlements[0].amount_minor"),
        ("entries.0.postings.0.amount_minor", 1, "entries[0]"),
        ("entries.0.kind", "payment", "entries[0].kind"),
        ("entries.0.kind", "conversion", "entries[0]"),
        ("members.0.id", 2, "members"),
        ("members.0.telegram_id", -100, "members[0].telegram_id"),
        ("members.0", {"id": 1, "name": "A", "standing": "merged", "merged_into": 1}, "members"),
        ("timezone", "../../etc/passwd", "timezone"),
    ],
)
def test_a_wrong_value_is_refused_by_its_place(path, value, place):
    with pytest.raises(refusals.BadExport) as refused:
        read(edited(path, value))
    assert refused.value.place == place


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (edited("expenses.0.void", True), refusals.BalancesDisagree),
        (edited("version", 2), refusals.NewerExport),
        (gzip.compress(EXPORT)[:-20], refusals.UnknownFormat),
        (gzip.compress(bytes(limits.IMPORT_BYTES + 1), 1), refusals.ContentTooLarge),
    ],
    ids=["balances", "version", "cut", "bomb"],
)
def test_an_export_that_cannot_be_trusted_is_refused(data, kind):
    with pytest.raises(kind):
        read(data)
