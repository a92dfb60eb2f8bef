"""Each language's words, loaded from `locales/words/<language>/*.toml` and indexed by token key."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from babel.dates import get_day_names, get_month_names
from babel.numbers import get_decimal_symbol, get_group_symbol

from bot.language.text.tokens import keys_of
from bot.language.text.typed import ParseContext

ENGLISH = "en"

_ROOT = files("bot.language") / "locales" / "words"
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")

PhraseKeys = tuple[str, ...]
Table = Mapping[str, tuple[str, ...]]


class Term(StrEnum):
    """Keys of `[terms]` in the word files. A parser may list its own in an enum of its own."""

    WITH = auto()
    FOR = auto()
    EXCEPT = auto()
    BUT = auto()  # means EXCEPT, but only after ALL
    BY = auto()
    PAID = auto()
    PAID_BY = auto()
    I_PAID = auto()
    ME = auto()
    ALL = auto()
    AND = auto()
    EACH = auto()
    NUMBER_WORD = auto()
    FILLER = auto()  # a small word that is nobody's name
    ON = auto()
    ON_DAY = auto()  # makes a bare number a day of the month
    NO_DATE = auto()  # looks like a month or a weekday, but is often a title
    BETWEEN = auto()
    AND_DAY = auto()  # joins the two days after BETWEEN
    OF = auto()
    FROM = auto()
    UNTIL = auto()
    ORDINAL = auto()
    TODAY = auto()
    YESTERDAY = auto()
    TWO_DAYS_AGO = auto()
    TOMORROW = auto()
    DAYS = auto()
    AGO = auto()
    LAST = auto()
    THIS = auto()
    NEXT = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()
    WEEKLY = auto()
    MONTHLY = auto()
    YEARLY = auto()
    STARTING = auto()
    EDIT = auto()
    PAUSE = auto()
    RESUME = auto()
    STOP = auto()
    CLEAR = auto()
    TRIP = auto()
    UNDO = auto()
    NO = auto()


class Talk(StrEnum):
    # Adds nothing to a request: `please`, `can you`.
    POLITE = "talk.polite"
    # Makes a question a request: `can you`.
    REQUESTING = "talk.requesting"
    THANKS = "talk.thanks"
    # May come before a correction, or before anything else: `sorry`, `oops`.
    CORRECTING = "talk.correcting"
    # Says that a correction follows: `it was`, `make it`.
    OPENER = "correction.opener"
    # Stands around a correction and adds nothing: `this one`, `in total`.
    FILLER = "correction.filler"
    # Opens a question that has no question mark.
    ASKING = "talk.asking"


class RequestWord(StrEnum):
    """Words of a request."""

    ADD = "request.add"
    EDIT = "request.edit"
    VOID = "request.void"
    UNDO = "request.undo"
    NUDGE = "request.nudge"
    JOIN = "request.join"
    INTO = "request.into"
    # Opens a question, though in a reply it may open a correction: `was`.
    WHETHER = "request.whether"
    # After /undo: `that`, `the last one`.
    LAST = "request.last"
    REFUND = "request.refund"
    # Together they say the same: `got 8 back`.
    GOT = "request.got"
    BACK = "request.back"
    # What the recipient of a payment types instead of tapping its button.
    ARRIVED = "request.arrived"
    # Beside it, a figure may be the part that did not arrive.
    MISSING = "request.missing"


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """A language's words together with the English ones, as token keys."""

    # By a phrase's first key, longest phrase first.
    phrases: Mapping[str, Mapping[str, list[PhraseKeys]]]
    months: Mapping[str, int]
    weekdays: Mapping[str, int]
    grouping_mark: str
    decimal_mark: str
    # Whether `03/07` may be 7 March.
    month_may_lead: bool


def means(text: str, language: str, *terms: str) -> bool:
    """Whether the whole text is a phrase for one of the terms."""
    keys = keys_of(text)
    by_term = vocabulary_of(language).phrases.get(keys[0], {}) if keys else {}
    return any(keys in by_term.get(term, ()) for term in terms)


@cache
def by_word(name: str, *spoken: str) -> Mapping[str, str]:
    """The inverse of a table of single words: from each word's key to the name of its list."""
    return {keys_of(word)[0]: key for key, words in table(name, *spoken).items() for word in words}


@cache
def vocabulary_of(language: str) -> Vocabulary:
    phrases: dict[str, dict[str, list[PhraseKeys]]] = {}
    for term, listed in table("terms", ENGLISH, language).items():
        for phrase in sorted(dict.fromkeys(map(keys_of, listed)), key=len, reverse=True):
            phrases.setdefault(phrase[0], {}).setdefault(term, []).append(phrase)

    calendars = (document.get("calendar", {}) for document in _documents(language))
    return Vocabulary(
        phrases,
        *months_and_weekdays(language),
        grouping_mark=get_group_symbol(language).strip() or " ",
        decimal_mark=get_decimal_symbol(language),
        month_may_lead=any(each.get("month_may_lead") for each in calendars),
    )


def months_and_weekdays(language: str) -> tuple[dict[str, int], dict[str, int]]:
    months: dict[str, int] = {}
    weekdays: dict[str, int] = {}
    for spoken in dict.fromkeys((ENGLISH, language)):
        for width in ("wide", "abbreviated"):
            for use in ("format", "stand-alone"):
                months |= {name: n for n, name in get_month_names(width, use, spoken).items()}
                weekdays |= {name: n for n, name in get_day_names(width, use, spoken).items()}
        months |= {name: int(n) for name, n in by_word("months", spoken).items()}
        weekdays |= {name: int(n) for name, n in by_word("weekdays", spoken).items()}
    return (
        {keys_of(name)[0]: number for name, number in months.items()},
        # Spanish `mar` is Tuesday, March and the sea.
        {keys_of(name)[0]: number for name, number in weekdays.items() if name not in months},
    )


def is_just(text: str, context: ParseContext, *terms: str) -> bool:
    return means(text, context.language, *terms)


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(folder.name for folder in _ROOT.iterdir() if folder.is_dir()))


@cache
def table(name: str, *spoken: str) -> Table:
    """The lists of the table `name`, joined over all the files of these languages.

    A nested table gives dotted keys. `pay(s|ing|)` stands for `pays`, `paying` and `pay`.
    """
    joined: dict[str, tuple[str, ...]] = {}
    for language in dict.fromkeys(spoken):
        for document in _documents(language):
            for key, listed in _lists(document.get(name, {})):
                phrases = (phrase for pattern in listed for phrase in _expanded(pattern))
                joined[key] = (*joined.get(key, ()), *phrases)
    return joined


@cache
def _documents(language: str) -> list[dict[str, Any]]:
    paths = sorted((_ROOT / language).iterdir(), key=lambda path: path.name)
    return [tomllib.loads(path.read_text("utf-8")) for path in paths if path.name.endswith(".toml")]


def _lists(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _expanded(pattern: str) -> Iterator[str]:
    choice = _CHOICE.search(pattern)
    if not choice:
        yield " ".join(pattern.split())
        return
    for each in choice[1].split("|"):
        yield from _expanded(pattern[: choice.start()] + each + pattern[choice.end() :])
