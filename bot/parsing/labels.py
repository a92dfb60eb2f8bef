"""The names that people give to trips, teams and guests."""

import re
from itertools import groupby

from bot.parsing.currencies import currency_of, scan_sign
from bot.parsing.line import Line
from bot.parsing.names import names_in
from bot.parsing.sketches import scan_sketch
from bot.parsing.tokens import Kind
from bot.parsing.typed import Context, Typed
from bot.parsing.vocabulary import Term, means
from domain.model import limits
from domain.model.money import Currency
from domain.model.text import folded, one_line

_IN_EXPENSES = set(Term) - {Term.TRIP, Term.UNDO, Term.YES, Term.NO}


def read_trip(text: str, context: Context) -> tuple[str, Currency | None]:
    """A name with a currency at either end, or in capitals. A lone currency is also the name."""
    words = one_line(text).split()
    in_capitals = (at for at, word in enumerate(words) if word.isupper() and not text.isupper())
    for at in dict.fromkeys((len(words) - 1, 0, *in_capitals)):
        word, others = words[at], words[:at] + words[at + 1 :]
        line = Line(Typed(word.strip("(),")), context)
        found = scan_sign(line, 0)
        if found and line.ends_by(found[1]) and (currency := currency_of((found[0],), context)):
            name = " ".join(others).removesuffix(" in").strip(" ,:-–")
            return name or currency.code, currency
    return " ".join(words), None


def read_ending(text: str, context: Context) -> str | None:
    """What follows a word such as `end`, folded. None if the text starts with no such word."""
    line = Line(Typed(text.rstrip(".!")), context)
    end = line.after(Term.STOP, 0) or line.after(Term.CLEAR, 0)
    return folded(line.quote(end, len(line))) if end else None


def read_guest_names(text: str, context: Context) -> list[str]:
    """`Gus, Hal and Ida`, or one a line."""

    def is_and(word: str) -> bool:
        """A capital `E` or `Y` is an initial."""
        return not word.isupper() and is_just(word, context, Term.AND)

    names = []
    for part in re.split("[,\n]", text):
        for is_link, words in groupby(part.split(), is_and):
            if not is_link:
                names.append(one_line(" ".join(words)))
    return [name for name in names if name]


def can_name_a_guest(name: str, context: Context) -> bool:
    """In an expense, `me`, `all` and `30` would never mean them."""
    return not (name.isdecimal() or is_just(name, context, Term.ME, Term.ALL))


def is_just(text: str, context: Context, *terms: str) -> bool:
    return means(text, context.language, *terms)


def read_team_name(word: str, context: Context) -> str | None:
    """Folded. None for a word that means something else in an expense."""
    line = Line(Typed(word.rstrip(":,=")), context)
    if line[0].kind is not Kind.WORD or len(word) > limits.CATEGORY_CHARACTERS:
        return None
    keys = tuple(line[at].key for at in range(len(line)))
    is_one_word = all(key.isalnum() or key in ("-", "_") for key in keys) and keys[-1].isalnum()
    is_taken = (
        keys in names_in(context.roster).by_words
        or is_just(line.typed.text, context, *_IN_EXPENSES)
        or scan_sign(line, 0)
        or scan_sketch(line, 0)
    )
    return "".join(keys) if is_one_word and not is_taken else None
