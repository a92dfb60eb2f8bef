"""Bring bot/language/locales/*.po in line with the source: `uv run python -m scripts.messages`."""

import ast
import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from bot.language.catalogs import ENGLISH, LANGUAGES

SOURCE = Path(__file__).parents[1] / "bot"
TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]


def in_source() -> Catalog:
    """Babel's own extractor loses a plural whose arguments mention `_` again."""
    template = Catalog()
    for path in sorted(SOURCE.rglob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if words := re.fullmatch(r"(?:[\w.]+\.)?_(\.ngettext)?", ast.unparse(call.func)):
                # A message that is not a literal fails here, since no catalog could hold it.
                texts = tuple(map(ast.literal_eval, call.args[: 2 if words[1] else 1]))
                place = (path.relative_to(SOURCE).as_posix(), None)
                template.add(texts if words[1] else texts[0], locations=[place])
    return template


def path_of(language: str) -> Path:
    return SOURCE / "language" / "locales" / f"{language}.po"


def catalog_of(language: str) -> Catalog:
    with path_of(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def save(catalog: Catalog) -> None:
    with path_of(str(catalog.locale)).open("wb") as file:
        write_po(
            file, catalog, width=0, ignore_obsolete=True, include_lineno=False, sort_output=True
        )


if __name__ == "__main__":
    for language in TRANSLATED:
        catalog = catalog_of(language)
        catalog.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
        save(catalog)
