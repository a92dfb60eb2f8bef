"""What a phrase can mean, and each language's patterns for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

from bot.language.text.patterns import PatternNode, compiled, words_in
from bot.language.text.tokens import keys_of
from bot.language.text.vocabulary import (
    ENGLISH,
    Table,
    by_word,
    languages,
    months_and_weekdays,
    table,
)
from bot.language.values.names import Spellings


class Meaning(StrEnum):
    """The keys of `[phrases]` and `[guesses]` in the word files."""

    # The price.
    AMOUNT = auto()  # 30
    TOTAL = auto()  # 30 in all
    EACH = auto()  # 18 each: for each thing if things are counted, else for each sharer
    PER_HEAD = auto()  # 18 per person
    PER_THING = auto()  # at 18
    PER_HEAD_AND_THING = auto()  # 18 per person per night
    COUNT = auto()  # 4 tickets
    MEASURE = auto()  # 2 kg
    DURATION = auto()  # 2 nights
    SURCHARGE = auto()  # plus 10% tip
    DISCOUNT = auto()  # minus 10 voucher
    INCLUDED = auto()  # including 8 tip
    MAYBE_INCLUDED = auto()  # with 8 tip

    # Who paid.
    SPENT = auto()  # paid, with no subject
    PAYER = auto()  # Ben paid, Ben paid 40

    # Who shares.
    NAMED = auto()  # Ben
    WITH = auto()  # with Ben
    FOR = auto()  # for Ben
    ONLY = auto()  # just Ben
    EXCEPT = auto()  # without Ben
    OWNER = auto()  # Ben's
    HONOREE = auto()  # Ben's birthday
    HEADS = auto()  # split 3 ways
    RATIO = auto()  # 60/40

    # How much falls to each.
    BARE_PART = auto()  # Ben 20
    PART = auto()  # 20 for Ben
    SHARE = auto()  # Ben's share is 20
    SHARE_OWED = auto()  # Ben owes me half
    OWN_PART = auto()  # 20 is just for Ben
    EXTRA_PART = auto()  # Ben had 20 extra
    REST = auto()  # the rest is mine
    UNITS = auto()  # Ben 2 nights
    BY_UNITS = auto()  # by nights
    WEIGHT = auto()  # Ben counts double

    # Money that is not spent.
    REFUND = auto()  # refund
    RETURNED = auto()  # returned or sold, which may be a refund
    GOT = auto()  # got, which with BACK or RETURNED is one
    BACK = auto()  # back
    OWES = auto()  # Ben owes me
    LENT = auto()  # Ben lent me
    BORROWED = auto()  # Ben borrowed
    COVERED = auto()  # Ben covered my
    SENT = auto()  # Ben sent me
    REPAID = auto()  # Ben repaid me
    PAID_TO = auto()  # Ben paid, which takes TO or BACK
    RECEIVED = auto()  # Ben received
    TOOK = auto()  # Ben took, which takes ON_CREDIT
    ON_CREDIT = auto()  # as a loan
    WHAT_WAS_OWED = auto()  # my debt
    TO = auto()  # to Ben
    FROM = auto()  # from Ben

    # Nothing about money.
    DAY = auto()  # 28.12
    LABEL = auto()  # terminal 2
    HARMLESS = auto()  # at Ben's
    ASIDE = auto()  # split equally


AMOUNTS = (Meaning.AMOUNT, Meaning.TOTAL)
UNIT_PRICES = (Meaning.EACH, Meaning.PER_HEAD, Meaning.PER_THING, Meaning.PER_HEAD_AND_THING)
COUNTS = (Meaning.COUNT, Meaning.MEASURE, Meaning.DURATION)
ADJUSTMENTS = (Meaning.SURCHARGE, Meaning.DISCOUNT, Meaning.INCLUDED, Meaning.MAYBE_INCLUDED)
PARTS = (
    Meaning.BARE_PART, Meaning.PART, Meaning.SHARE, Meaning.SHARE_OWED, Meaning.OWN_PART,
    Meaning.EXTRA_PART, Meaning.UNITS,
)  # fmt: skip
DEBTS = (Meaning.OWES, Meaning.LENT, Meaning.BORROWED, Meaning.COVERED)
PAYMENTS = (Meaning.SENT, Meaning.REPAID, Meaning.PAID_TO, Meaning.RECEIVED, Meaning.TOOK)
VERBS = DEBTS + PAYMENTS
# The words of these stay in the title.
KEPT = frozenset(
    {
        Meaning.COUNT, Meaning.MEASURE, Meaning.DURATION, Meaning.HONOREE,
        Meaning.REFUND, Meaning.RETURNED, Meaning.LABEL, Meaning.HARMLESS,
    }
)  # fmt: skip


_TABLES_OF_WORDS = (
    "classes", "terms", "categories", "numerals", "parties", "phrases", "guesses", "flagged",
)  # fmt: skip
_TABLES_OF_COMMANDS = ("corrections", "repeat_counts", "repeat_weekdays")


@dataclass(frozen=True, slots=True)
class Grammar:
    """A language's patterns together with the English ones."""

    classes: Mapping[str, PatternNode]
    phrases: PatternNode
    # Phrases that make a reading possible, but never sure.
    guesses: PatternNode
    # Words that may affect the money, by the topic of the doubt if one is left in the title.
    flagged: PatternNode
    # Places where a word that is nobody's name is probably meant as one.
    unknown_names: PatternNode
    # Harmless titles that contain a flagged word.
    idioms: PatternNode
    fractions: PatternNode
    numerals: Mapping[str, int]
    # Numerals that count only people.
    parties: Mapping[str, int]
    plural_endings: tuple[str, ...]
    possessive_endings: tuple[str, ...]
    # Every word that the language's files know.
    known: frozenset[str]
    # The keywords that are recognised with a typo of one letter.
    spellings: Spellings


@cache
def grammar_of(language: str) -> Grammar:
    classes = _table("classes", language)
    terms = {f"term.{name}": listed for name, listed in _table("terms", language).items()}
    numerals, parties = (by_word(name, ENGLISH, language) for name in ("numerals", "parties"))
    return Grammar(
        classes={name: compiled({name: listed}) for name, listed in {**classes, **terms}.items()},
        phrases=compiled(_table("phrases", language)),
        guesses=compiled(_table("guesses", language)),
        flagged=compiled(_table("flagged", language)),
        unknown_names=compiled(_table("unknown_names", language)),
        idioms=compiled(_table("idioms", language)),
        fractions=compiled(_table("fractions", language)),
        numerals={word: int(value) for word, value in numerals.items()},
        parties={word: int(value) for word, value in parties.items()},
        plural_endings=table("suffixes", ENGLISH, language)["plural"],
        possessive_endings=table("suffixes", ENGLISH, language)["possessive"],
        known=_known(ENGLISH) | _known(language),
        spellings=Spellings(by_word("spelling", ENGLISH, language)),
    )


def languages_of(keys: Iterable[str], own: str) -> list[str]:
    """The languages that know the most of these words. The group's own wins a tie."""
    words = [key for key in keys if key.isalpha()]
    # No language can know more, so the others' words need not be loaded.
    if _known(own).issuperset(words) and _foreign(own).isdisjoint(words):
        return [own]
    english = _known(ENGLISH)
    native, scores = {}, {}
    for language in languages():
        known, foreign = _known(language), _foreign(language)
        native[language] = sum(word in known for word in words)
        borrowed = sum(
            word not in known and word in english and word not in foreign for word in words
        )
        scores[language] = native[language] + borrowed
    best = [language for language, score in scores.items() if score == max(scores.values())]
    # Every language reads English too, but `no` and `me` mean something else in some.
    if ENGLISH in best and native[ENGLISH] > native[own] and _foreign(own) & {*words}:
        return [ENGLISH]
    return [own] if own in best else [ENGLISH] if ENGLISH in best else best


def likelier_language(text: str, usual: str, other: str) -> str:
    """`other` only if it knows more of the words. Those of English count for neither."""
    if other in (usual, ENGLISH):
        return usual
    words = {*keys_of(text)} - _all_words(ENGLISH)
    return max((usual, other), key=lambda language: len(words & _all_words(language)))


def _table(name: str, language: str) -> Table:
    """English patterns hold in every language, unless they have a word that it uses otherwise."""
    foreign, own = _foreign(language), table(name, language)
    english = {
        key: tuple(pattern for pattern in listed if not _is_just(pattern, foreign))
        for key, listed in table(name, ENGLISH).items()
    }
    if language == ENGLISH:
        return english
    return {key: english.get(key, ()) + own.get(key, ()) for key in {**english, **own}}


def _is_just(pattern: str, words: frozenset[str]) -> bool:
    return bool(words) and bool(found := set(words_in(pattern))) and found <= words


@cache
def _foreign(language: str) -> frozenset[str]:
    return frozenset(by_word("false_friends", language))


@cache
def _known(language: str) -> frozenset[str]:
    return _words_of(language, _TABLES_OF_WORDS)


@cache
def _all_words(language: str) -> frozenset[str]:
    return _words_of(language, (*_TABLES_OF_WORDS, *_TABLES_OF_COMMANDS))


def _words_of(language: str, names: Iterable[str]) -> frozenset[str]:
    tables = [table(name, language) for name in names]
    patterns = (each for lists in tables for listed in lists.values() for each in listed)
    months, weekdays = months_and_weekdays(language)
    calendar = {*months, *weekdays}
    return frozenset({word for pattern in patterns for word in words_in(pattern)} | calendar)
