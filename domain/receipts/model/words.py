"""Finding the words of receipts in text that may be slightly misread."""

import re
import tomllib
from importlib.resources import files

from domain.core.model.text import folded

_WORDS = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
# Greek capitals are often recognised as the Latin ones that they look like.
_LOOKALIKES = str.maketrans("αβεζηικμνορτυχλπφ∑ςl1!|0", "abezhikmnoptyxanoσσiiiio")
# From this length, a phrase is found even with one letter misread.
_FORGIVEN = 8


def _skeleton(text: str) -> str:
    """A digit stands for a letter only where it touches one, and starts no number."""
    apart = re.sub(r"(?<![a-z\d])\d{2,}|\d[\d.,]+|(?<![a-z])\d(?![a-z])", " ", folded(text))
    return apart.translate(_LOOKALIKES)


def _phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",")]


def _pattern(phrase: str) -> str:
    letters = [re.escape(each) for each in _skeleton(phrase) if each not in "*~"]
    letters = [" ?" if letter == r"\ " else letter for letter in letters]
    spellings = ["[ .-]{0,2}".join(letters)]
    if len(letters) >= _FORGIVEN or "~" in phrase:
        # The first letter may be cut off, but with another there it is another word.
        spellings.append("".join(letters[1:]))
        for at in range(1, len(letters)):
            spellings.append("".join((*letters[:at], r"\w?", *letters[at + 1 :])))
    either = "|".join(spellings)
    # Chinese and Japanese put no spaces between words.
    if phrase >= "\u3000":
        return either
    return f"(?<![a-zа-я])(?:{either})" + ("" if phrase.endswith("*") else "(?![a-zа-я])")


_LABELS = {
    label: re.compile("|".join(map(_pattern, _phrases(listed))))
    for label, listed in _WORDS["labels"].items()
}
SIGNS: dict[str, str] = {sign: code for code, signs in _WORDS["signs"].items() for sign in signs}
PLACES = {code: re.compile(pattern) for code, pattern in _WORDS["places"].items()}
MONTHS = {
    name: int(month) for month, listed in _WORDS["months"].items() for name in _phrases(listed)
}


def labels_in(text: str) -> frozenset[str]:
    """The names of the lists in words.toml that the text has a phrase of."""
    # Recognition drops spaces, and a capital may show where one was.
    skeleton = _skeleton(text) + "\n" + _skeleton(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))
    return frozenset(label for label, pattern in _LABELS.items() if pattern.search(skeleton))
