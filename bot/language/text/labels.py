"""Texts that are one word of the grammar and nothing more."""

from bot.language.text.typed import ParseContext
from bot.language.text.vocabulary import means


def is_just(text: str, context: ParseContext, *terms: str) -> bool:
    return means(text, context.language, *terms)
