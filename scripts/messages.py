"""Bring bot/locales/*.po in line with the source: `uv run python -m scripts.messages`."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.views.words import ENGLISH, LANGUAGES

SOURCE = Path(__file__).parents[1] / "bot"
TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]


def in_source() -> Catalog:
    template = Catalog()
    found = extract_from_dir(SOURCE, keywords={"_": None, "ngettext": (1, 2)})
    for path, _line, message, *_ in found:
        template.add(message, locations=[(path, None)])
    return template


def path_of(language: str) -> Path:
    return SOURCE / "locales" / f"{language}.po"


def catalog_of(language: str) -> Catalog:
    with path_of(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def save(catalog: Catalog) -> None:
    with path_of(str(catalog.locale)).open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for language in TRANSLATED:
        catalog = catalog_of(language)
        catalog.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
        save(catalog)
