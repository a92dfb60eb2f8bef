"""The values that a written number can have. Typed messages and imported files share this."""

import re
from decimal import Decimal

# Stored as the answers to an import's question.
POINT, COMMA = "point", "comma"

# Digits are grouped in threes, or the Indian way: in twos before the last three.
_WHOLE = r"\d*|[1-9]\d{{0,2}}(?P<mark>[{}])(?:(?:\d{{3}}(?P=mark))*|(?:\d\d(?P=mark))+)\d{{3}}"
_BY_DECIMAL_MARK = {
    name: re.compile(rf"(?P<whole>{_WHOLE.format(grouping)})(?:[{decimal}](?P<fraction>\d*))?")
    for name, decimal, grouping in ((POINT, ".", ", '"), (COMMA, ",", ". '"))
}


def numeral_readings(numeral: str) -> dict[str, Decimal]:
    """An unsigned number's value under each decimal mark that fits it. Empty if it is malformed.

    The values differ only for the likes of `1,234`. The caller settles those from its own context.
    """
    readings = {}
    for name, pattern in _BY_DECIMAL_MARK.items():
        if (found := pattern.fullmatch(numeral)) and (found["whole"] or found["fraction"]):
            whole = re.sub(r"\D", "", found["whole"])
            readings[name] = Decimal(f"0{whole}.{found['fraction'] or ''}")
    return readings
