"""The names that people give to trips and teams."""

from bot.parsing.currencies import currency_of, scan_sign
from bot.parsing.line import Line
from bot.parsing.names import names_in
from bot.parsing.sketches import scan_sketch
from bot.parsing.tokens import Kind
from bot.parsing.typed import Context, Typed
from bot.parsing.vocabulary import Term
from domain.model import limits
from domain.model.money import Currency
from domain.model.text import one_line


def read_trip(text: str, context: Context) -> tuple[str, Currency | None]:
    """A name with a currency after it or before it. A lone currency is also the name."""
    words = one_line(text).split()
    for word, others in ((words[-1], words[:-1]), (words[0], words[1:])):
        line = Line(Typed(word.strip("(),")), context)
        found = scan_sign(line, 0)
        if found and line.ends_by(found[1]) and (currency := currency_of((found[0],), context)):
            name = " ".join(others).removesuffix(" in").strip(" ,:-–")
            return name or currency.code, currency
    return " ".join(words), None


def read_team_name(word: str, context: Context) -> str | None:
    """Folded. None for a word that means something else in an expense."""
    line = Line(Typed(word.rstrip(":,=")), context)
    if line[0].kind is not Kind.WORD or len(word) > limits.CATEGORY_CHARACTERS:
        return None
    keys = tuple(line[at].key for at in range(len(line)))
    is_one_word = all(key.isalnum() or key in ("-", "_") for key in keys) and keys[-1].isalnum()
    is_taken = (
        keys in names_in(context.roster).by_words
        or any(line.after(term, 0) == len(line) for term in Term)
        or scan_sign(line, 0)
        or scan_sketch(line, 0)
    )
    return "".join(keys) if is_one_word and not is_taken else None
