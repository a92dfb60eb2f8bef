"""Telling an instruction from a name, in the commands that set a group up."""

from difflib import get_close_matches
from enum import StrEnum
from fractions import Fraction

from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import ENGLISH, Term, table


class Verb(StrEnum):
    SHOW = "verb.show"
    ADD = "verb.add"
    REMOVE = "verb.remove"
    CREATE = "verb.create"
    CHANGE = "verb.change"
    RENAME = "verb.rename"
    END = "verb.end"
    RESUME = "verb.resume"
    UNDO = "verb.undo"
    RESET = "verb.reset"
    MERGE = "verb.merge"
    ON = "verb.on"
    OFF = "verb.off"


class Word(StrEnum):
    POLITE = "setup.polite"
    ARTICLE = "setup.article"
    COMES = "setup.comes"
    GOES = "setup.goes"
    ONLY = "setup.only"
    WITHOUT = "setup.without"
    TO = "setup.to"
    FROM = "setup.from"
    IS = "setup.is"
    # A name that starts like an instruction.
    PLACE = "setup.place"
    GROUP = "setup.group"
    TEAM = "setup.team"
    GUEST = "setup.guest"
    CURRENCY = "setup.currency"
    TIMEZONE = "setup.timezone"
    LANGUAGE = "setup.language"
    QUIET_HOURS = "setup.quiet_hours"
    STATEMENTS = "setup.statements"
    AUTOCONFIRM = "setup.autoconfirm"
    OVERPAY = "setup.overpay"
    REMINDERS = "setup.reminders"
    I_AM = "setup.i_am"
    AWAY = "setup.away"
    BACK = "setup.back"
    COUNTS_AS = "setup.counts_as"
    SHARES = "setup.shares"
    WEEKS = "setup.weeks"
    MONTHS = "setup.months"
    WEEKEND = "setup.weekend"


# People use any of these to clear a setting.
CLEARING = (Verb.REMOVE, Verb.OFF, Verb.RESET, Verb.END)


def after_start(typed: Typed, context: ParseContext, *terms: str) -> tuple[str | None, Typed]:
    """The term that the text starts with, if any, and the rest."""
    line = TokenLine(typed, context)
    term, end = line.scan_any(0, *terms)
    return term, typed.cut(line[end - 1].end) if term else typed


def before_end(typed: Typed, context: ParseContext, *terms: str) -> tuple[str | None, Typed]:
    """The term that the text ends with, if any, and the rest."""
    line = TokenLine(typed, context)
    for at in range(len(line)):
        term, end = line.scan_any(at, *terms)
        if term and end == len(line) and not line.continues(at):
            return term, typed.cut(0, line[at].start)
    return None, typed


def at_either_end(typed: Typed, context: ParseContext, *terms: str) -> tuple[str | None, Typed]:
    term, rest = after_start(typed, context, *terms)
    return (term, rest) if term else before_end(typed, context, *terms)


def without_leading(typed: Typed, context: ParseContext, *terms: str) -> Typed:
    """Without any of these terms at its start, one of each at most."""
    left = list(terms)
    while left and (found := after_start(typed, context, *left))[0]:
        left.remove(found[0])
        typed = found[1]
    return typed


def split_at(typed: Typed, context: ParseContext, *terms: str) -> tuple[Typed, Typed] | None:
    """What stands before and after the first of these terms that has something on both sides."""
    line = TokenLine(typed, context)
    for at in range(1, len(line)):
        term, end = line.scan_any(at, *terms)
        if term and end < len(line) and not line.continues(at):
            return typed.cut(0, line[at].start), typed.cut(line[end].start)
    return None


def tidied(typed: Typed, context: ParseContext) -> Typed:
    """Without `please` and the like, or closing punctuation."""
    typed = without_leading(_unpunctuated(typed), context, Word.POLITE)
    return _unpunctuated(before_end(typed, context, Word.POLITE)[1])


def asks_to_see(typed: Typed, context: ParseContext) -> bool:
    """Any question counts as a request to show, so that it changes nothing."""
    return typed.text.endswith("?") or after_start(typed, context, *Verb)[0] is Verb.SHOW


def is_near_a_verb(word: str, context: ParseContext) -> bool:
    """Whether the word is a typo of a verb, such as `stauts`."""
    terms = table("terms", ENGLISH, context.language)
    return bool(
        get_close_matches(word, [each for verb in Verb for each in terms[verb]], cutoff=0.8)
    )


def read_value(typed: Typed, context: ParseContext, *names: str) -> Typed:
    """The `USD` of `change the currency to USD`. Empty if the text only asks what it is."""
    if asks_to_see(typed, context):
        return Typed("")
    typed = tidied(typed, context)
    rest = without_leading(typed, context, Verb.CHANGE, Word.ARTICLE, *names, Word.TO, Word.IS)
    return rest if rest.text or after_start(typed, context, Verb.CHANGE, *names)[0] else typed


def read_switch(
    typed: Typed, context: ParseContext, name: str, *, needs_name: bool = False
) -> bool | None:
    """On or off, where the text says just that, with or without the switch's name."""
    line = TokenLine(typed, context)
    if needs_name and not line.has(name):
        return None
    verb, rest = after_start(read_value(typed, context, name), context, Verb.ON, *CLEARING)
    rest = without_leading(rest, context, Word.ARTICLE, name, Term.FOR, Term.ME)
    return verb is Verb.ON if verb and not rest.text else None


def _unpunctuated(typed: Typed) -> Typed:
    """An initial keeps its full stop."""
    text = typed.text.rstrip("!, ")
    is_initial = text[-3:-2] == " " and text[-2:-1].isupper()
    return typed.cut(0, len(text if is_initial else text.rstrip(". ")))


_QUANTITIES = {f"quantity.{n}": Fraction(n) for n in ("1/2", "1", "3/2", "2", "3", "4", "5")}


def scan_quantity(line: TokenLine, at: int) -> tuple[Fraction, int] | None:
    term, end = line.scan_any(at, *_QUANTITIES)
    return (_QUANTITIES[term], end) if term else None
