"""The currency of a receipt, where it is no guess."""

import re
from collections.abc import Iterable, Sequence

from domain.core.model.money import ISO_CURRENCIES
from domain.receipts.model.lines import Kind, Line
from domain.receipts.model.words import PLACES, SIGNS

_SIGN = re.compile(
    "|".join(
        rf"(?<![A-Za-z]){re.escape(sign)}(?![A-Za-z])"
        if sign[0].isalpha() and sign < "\u3000"
        else sign
        for sign in sorted(SIGNS, key=len, reverse=True)
    )
)
_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
# These codes are also words, or short for something else on a receipt.
_WORDS = {"ALL", "TOP", "CUP", "PEN", "TRY", "BOB", "MAD", "GEL", "SOS", "AMD", "TMT", "CHE", "BHD"}


def named_on(line: Line) -> set[str]:
    codes = {SIGNS[sign] for sign in _SIGN.findall(line.text)}
    if line.kind is not Kind.PLAIN or line.letters <= 3:
        is_sum = line.kind in (Kind.TOTAL, Kind.DUE) and line.price
        found = set(_CODE.findall(line.text)) & ISO_CURRENCIES.keys()
        codes |= found if is_sum else found - _WORDS
    return codes


def currency_of(lines: Sequence[Line], total_places: Iterable[int]) -> str | None:
    """What stands beside the total counts first, then other signs, then the shop's country."""
    text = "\n".join(line.text for line in lines)
    beside_total = [codes for at in total_places if (codes := named_on(lines[at]))]
    countries = {code for code, pattern in PLACES.items() if pattern.search(text)}
    # A sum that is only printed once, with a currency of its own, is a conversion.
    elsewhere = {
        code
        for line in lines
        if line.kind in (Kind.PLAIN, Kind.TAX, Kind.NET, Kind.SUBTOTAL, Kind.CHANGE)
        and (line.letters > 3 or not line.price)
        and (line.price or line.labels & {"column", "tax"})
        for code in named_on(line)
    }
    if text.count("$") > 1:
        elsewhere = set()
    sources = (*beside_total[:1], elsewhere, countries)
    return next((min(codes) for codes in sources if len(codes) == 1), None)
