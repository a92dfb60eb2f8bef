"""From the text boxes of a receipt's pages to the receipt."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import takewhile

from domain.core.model import limits
from domain.core.model.money import ISO_CURRENCIES
from domain.receipts.model.currencies import currency_of, named_on
from domain.receipts.model.dates import day_of
from domain.receipts.model.items import Itemisation, Itemiser
from domain.receipts.model.layout import TextBox, rows_of
from domain.receipts.model.lines import Kind, Line, lines_of
from domain.receipts.model.receipts import Receipt
from domain.receipts.model.refusals import NoReceipt, UnreadableScript
from domain.receipts.model.totals import Candidate, is_sure, ranked_totals
from domain.receipts.model.words import labels_in

_LEAST_CONFIDENCE = 0.5
_LEGIBLE = 0.8
_ONLY_ON_RECEIPTS = (
    Kind.SUBTOTAL, Kind.AMOUNT, Kind.TOTAL, Kind.DUE, Kind.TAX, Kind.CARD, Kind.CHANGE,
)  # fmt: skip
_OTHER_TOTALS = 3
_MERCHANT_LINES = 6
_AROUND_A_NAME = re.compile(r"(?i)^welcome to |\s*\([^)]*\d.*|#\d+")


def receipt_from(pages: Sequence[Sequence[TextBox]], today: date) -> Receipt:
    boxes = [[box for box in page if _is_read(box)] for page in pages]
    rows = [row for page in boxes for row in rows_of(page)]
    lines = lines_of(rows, decimals=2)
    named = currency_of(lines, [at for at, line in enumerate(lines) if line.kind is Kind.TOTAL])
    if named and ISO_CURRENCIES[named].decimals == 3:
        lines = lines_of(rows, decimals=3)
    itemiser = Itemiser(lines)
    ranked = ranked_totals(lines, itemiser)
    if not ranked or not _is_receipt(lines, today):
        raise NoReceipt if _is_legible(pages) else UnreadableScript
    best = ranked[0]
    currency = currency_of(lines, best.places)
    ranked = [best, *(each for each in ranked[1:] if not _is_converted(each, currency, lines))]
    sure = is_sure(ranked, lines)
    if not best.is_named and not _is_legible(pages):
        raise UnreadableScript
    itemisation = Itemisation((), ())
    if not best.is_refund:
        itemisation = best.itemisation or itemiser.as_printed(best.value)
    return Receipt(
        total=best.signed,
        sure=sure,
        other_totals=() if sure else _other_totals(ranked),
        merchant=_merchant(lines),
        day=day_of(lines, currency, today),
        currency=currency,
        items=itemisation.items,
        charges=itemisation.charges,
    )


def _is_read(box: TextBox) -> bool:
    return box.confidence >= _LEAST_CONFIDENCE and bool(box.text.strip())


def _is_legible(pages: Sequence[Sequence[TextBox]]) -> bool:
    """A picture with hardly any text counts as legible: there is nothing in it to read."""
    long = [box for page in pages for box in page if box.width > 3 * box.height]
    # Letters of an unknown script are left out, so its boxes hold too few for their width.
    read = [
        box
        for box in long
        if box.confidence >= _LEGIBLE
        and len(box.text.replace(" ", "")) > box.width / box.height / 2
    ]
    return len(long) < 3 or sum(box.width for box in read) > sum(box.width for box in long) / 2


def _is_receipt(lines: Sequence[Line], today: date) -> bool:
    """A menu or a price tag has amounts too, but no total, tax, payment or date."""
    is_labelled = any(line.kind in _ONLY_ON_RECEIPTS and line.value for line in lines)
    return is_labelled or day_of(lines, "EUR", today) is not None


def _is_converted(candidate: Candidate, currency: str | None, lines: Sequence[Line]) -> bool:
    codes = {code for at in candidate.places for code in named_on(lines[at])}
    return bool(currency and codes) and currency not in codes


def _other_totals(ranked: Sequence[Candidate]) -> tuple[Decimal, ...]:
    best, *others = ranked
    likely = (each for each in others if each.is_named or each.is_borne_out)
    totals = [each.signed for each in likely if each.kinds != {Kind.CASH}]
    # A speck or a dotted line may have been read as the minus sign.
    return tuple([best.value, *totals] if best.is_refund else totals)[:_OTHER_TOTALS]


def _merchant(lines: Sequence[Line]) -> str | None:
    """The first line near the top that is mostly words, and no greeting, label or address."""
    names = []
    for line in takewhile(
        lambda line: not (line.has_cents and line.letters), lines[:_MERCHANT_LINES]
    ):
        name = _AROUND_A_NAME.sub("", " ".join(line.text.split())).strip(" *-=~:")
        is_other = "greeting" in labels_in(name) or re.search(r":|\d{3}", name)
        # A name in lower case is more often a note in pen.
        if line.letters >= 3 and name and not is_other:
            names.append((name.islower() and " " in name, name[: limits.NAME_CHARACTERS]))
    return min(names, key=lambda each: each[0])[1] if names else None
