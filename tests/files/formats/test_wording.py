import dataclasses
from datetime import date
from decimal import Decimal

import pytest

from bot.features.files.views.questions import question
from bot.features.files.views.refusals import explain
from bot.language.catalogs import words_in
from domain.core.model.refusals import CODES
from domain.files.model import refusals
from tests.files.formats.files import SHEET_HEADER, refusal

ENGLISH = words_in("en")
EXAMPLES = {
    int: 7,
    str: "<b>",
    Decimal: Decimal("1.5"),
    refusals.Field: refusals.Field.DATE,
    tuple[str, ...]: ("one", "two"),
    tuple[date, ...]: (),
    tuple[Decimal, ...]: (),
}
KINDS = [kind for kind in CODES if issubclass(kind, refusals.FileRefusal)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_refusal_is_worded_with_its_row_and_keeps_the_files_text_as_text(kind):
    facts = {field.name: EXAMPLES[field.type] for field in dataclasses.fields(kind)}
    text = explain(ENGLISH, kind(**facts))
    assert "<b>" not in text
    assert ("row 7" in text.lower()) == any(name.endswith("row") for name in facts)
    assert "&lt;b&gt;" in text or "value" not in facts


@pytest.mark.parametrize(
    ("row", "labels"),
    [
        ("01/02/2024,Tea,1,Ana,Ben", ["1 February 2024", "2 January 2024"]),
        ("2024-02-01,Tea,1.250,Ana,Ben", ["With decimals: 1.25", "Whole: 1250"]),
        ("2024-02-01,Tea,¥1,Ana,Ben", ["JPY", "CNY"]),
    ],
)
def test_a_button_shows_what_its_answer_makes_of_the_value(row, labels):
    asked = refusal(refusals.FileQuestion, SHEET_HEADER, row)
    assert [choice.label for choice in question(ENGLISH, asked)[1]] == labels
