"""A language, by its code or its name."""

from collections.abc import Sequence

from babel import Locale

from domain.core.model.text import folded


def read_language(text: str, spoken: Sequence[str]) -> str | None:
    """The name may be in any of the languages that are spoken."""
    wanted = folded(text).replace("-", "_")
    for code in spoken:
        locale = Locale.parse(code)
        names = (locale.get_language_name(other) or code for other in spoken)
        if wanted in (code.lower(), locale.language, *map(folded, names)):
            return code
    return None
