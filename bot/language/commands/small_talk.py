"""Telling ordinary talk that has a figure in it from an expense, where neither has a command."""

from enum import StrEnum

from bot.language.text.line import TokenLine
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import RequestWord, Talk, Term, languages


class _Word(StrEnum):
    # Before or after a figure, these make it a time or a count.
    BEFORE = "small_talk.before"
    AFTER = "small_talk.after"
    # Is said to a person, and hardly ever of a purchase.
    CHATTY = "small_talk.chatty"


def is_bare_figure(typed: Typed, language: str) -> bool:
    """Whether no word says what it is for, courtesies aside."""
    words = TokenLine.in_language(typed, language)
    at = 0
    while (at := words.skip_all(at, Talk.POLITE, Talk.THANKS)) < len(words):
        if any(map(str.isalpha, words.quote(at, at + 1))):
            return False
        at += 1
    return True


def may_be_small_talk(typed: Typed) -> bool:
    """In any of the languages, since people do not always write in that of their app."""
    lines = [TokenLine.in_language(typed, language) for language in languages()]
    if any(words.has(Term.PAID, Term.I_PAID) or words.after(RequestWord.ADD, 0) for words in lines):
        return False
    return any(words.has(_Word.CHATTY) or _has_no_price(words) for words in lines)


def _has_no_price(words: TokenLine) -> bool:
    places = range(len(words))
    figures = [at for at in places if words[at].is_number or words.after(Term.NUMBER_WORD, at)]
    introduced = {end for at in places if (end := words.after(_Word.BEFORE, at))}
    return bool(figures) and all(
        at in introduced or words.after(_Word.AFTER, at + 1) or _is_clock_time(words, at)
        for at in figures
    )


def _is_clock_time(words: TokenLine, at: int) -> bool:
    return any(words[side].key == ":" and words.continues(side) for side in (at - 1, at + 1))
