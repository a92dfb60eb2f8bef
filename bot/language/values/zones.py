"""A time zone, by its name or its city."""

import re
from functools import cache
from zoneinfo import available_timezones

from domain.core.model.text import folded


def read_zone(text: str) -> str | None:
    spelling = folded(text).replace(" ", "_")
    if offset := re.fullmatch(r"(?:utc|gmt)?_?([+-])0?(\d\d?)(?::00)?", spelling):
        # The database of zones writes these with the opposite sign.
        spelling = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return _zones().get(spelling)


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    by_city = {name.rpartition("/")[2].lower(): name for name in reversed(names)}
    return by_city | {name.lower(): name for name in names}
