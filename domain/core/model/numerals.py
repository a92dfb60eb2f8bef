"""The values that a written number can have. Typed messages and imported files share this."""

import re
from decimal import Decimal

# Stored as the answers to an import's question.
POINT, COMMA = "point", "comma"

# Digits are grouped in threes, or the Indian way: in twos before the last three.
_STRICT = r"(?P<mark>[{0}])(?:(?:\d{{3}}(?P=mark))*|(?:\d\d(?P=mark))+)"
_LOOSE = r"(?:[{0}]\d{{2,3}})*[{0}]"
_MARKS = ((POINT, ".", ", '"), (COMMA, ",", ". '"))


def numeral_readings(numeral: str, *, loose: bool = False) -> dict[str, Decimal]:
    """An unsigned number's value under each decimal mark that fits it. Empty if it is malformed.

    The values differ only for the likes of `1,234`. The caller settles those from its own context.
    `loose` lets the groups differ in size and mark, as in Latin America's `1'234.567,89`.
    """
    readings = {}
    for name, decimal, grouping in _MARKS:
        groups = (_LOOSE if loose else _STRICT).format(grouping)
        pattern = rf"(?P<whole>\d*|[1-9]\d{{0,2}}{groups}\d{{3}})(?:[{decimal}](?P<fraction>\d*))?"
        if (found := re.fullmatch(pattern, numeral)) and (found["whole"] or found["fraction"]):
            whole = re.sub(r"\D", "", found["whole"])
            readings[name] = Decimal(f"0{whole}.{found['fraction'] or ''}")
    return readings
