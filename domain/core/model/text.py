"""Names and titles as they are stored and compared."""

import re
import unicodedata

# Controls cannot be stored or shown, and a direction override could make an amount read backwards.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def folded(text: str) -> str:
    """The form in which `José`, `jose` and `JOSE` are equal."""
    letters = unicodedata.normalize("NFKD", one_line(text).casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
