"""The layout's fixed words, and the leading apostrophe that keeps a cell plain text."""

import re

from domain.core.model.ledger import Kind
from domain.files.formats.sheets.words import PAYMENT_WORDS
from domain.files.formats.tables import heading

HEADINGS = ("Date", "Description", "Category", "Cost", "Currency")
TOTAL = "Total balance"
NO_CATEGORY = "General"
PAYMENT = "Payment"
# Our own addition. To other apps it is an expense, which keeps their nets right.
ADJUSTMENT = "Adjustment"
DEBT = "Debt"
TITLES = {
    Kind.IMPORTED_PAYMENT: PAYMENT,
    Kind.WRITE_OFF: "Write-off",
    Kind.CONVERSION: "Conversion",
    Kind.MERGE: "Merge",
    Kind.ADJUSTMENT: ADJUSTMENT,
}

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[-=+@＝＋－＠]|(\d[\d.,:/% e+-]*|true|false)$", re.IGNORECASE)


def guarded(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _needs_guard(cell) else cell


def guarded_category(category: str) -> str:
    return f"'{category}" if _is_reserved(category) else guarded(category)


def unguarded_category(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _is_reserved(cell) else unguarded(cell)


def _needs_guard(text: str) -> bool:
    """A text that already looks guarded gets one more, so that taking one off restores it."""
    return bool(_NOT_TEXT.match(text.lstrip("'")))


def _is_reserved(category: str) -> bool:
    return category.lstrip("'") in (NO_CATEGORY, ADJUSTMENT) or heading(category) in PAYMENT_WORDS
