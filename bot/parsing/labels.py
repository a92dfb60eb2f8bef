"""Texts that are one word of the grammar and nothing more."""

from bot.parsing.typed import Context
from bot.parsing.vocabulary import means


def is_just(text: str, context: Context, *terms: str) -> bool:
    return means(text, context.language, *terms)
