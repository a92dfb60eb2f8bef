"""The readings of one line, best first, and whether the best is sure."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import filterfalse

from bot.language.sentence.branches import Branch, Inconsistent, branches
from bot.language.sentence.expenses import read_expense
from bot.language.sentence.grammar import VERBS
from bot.language.sentence.parses import FLAGGED, WORD, Parse, parses_of
from bot.language.sentence.phrases import Sentence, sentences_of
from bot.language.sentence.readings import Doubt, Item, Reading, Topic
from bot.language.sentence.stored_answers import StoredAnswers
from bot.language.sentence.transfers import read_transfer
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import NamedTwice, NoAmount, Unreadable
from domain.core.model.members import Person
from domain.core.model.refusals import MoneyRefusal
from domain.core.model.text import one_line
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.refusals import NobodyShares, SplitRefusal
from domain.expenses.model.splits import Portion, exact_shares

MOST_READINGS = 5

ReadError = Unreadable | MoneyRefusal | NobodyShares
READ_ERRORS = (Unreadable, MoneyRefusal, NobodyShares)

# Doubts cost less than a word, so leaving a word unexplained never wins just to avoid them.
_DOUBT = 40
_MOST_DOUBT = 2 * _DOUBT
# Readings further behind the best than this are not offered.
_MOST_BEHIND = FLAGGED + 4 * WORD
_ABOUT_THE_AMOUNT = (Topic.AMOUNT, Topic.PER_HEAD, Topic.EXTRA, Topic.CURRENCY, Topic.DATE)


@dataclass(frozen=True, slots=True)
class Readings:
    readings: tuple[Reading, ...]
    doubts: tuple[Doubt, ...]
    # The first reading assumes the first answer to each.
    questions: tuple[Ambiguous, ...]


@dataclass(frozen=True, slots=True)
class _Candidate:
    cost: int
    outcome: Reading | ReadError
    doubts: tuple[Doubt, ...]
    questions: tuple[Ambiguous, ...]
    # An expense with `owes` in its title is shown only if there is no better reading.
    is_last_resort: bool


def read_line(typed: Typed, context: ParseContext, *, needs_amount: bool = True) -> Readings:
    sentences = sentences_of(typed, context, needs_amount=needs_amount)
    ranked = sorted((each for sentence in sentences for each in _ranked(sentence)), key=_order)
    if not ranked:
        raise NoAmount
    best = ranked[0]
    if isinstance(best.outcome, Exception):
        raise best.outcome

    first, *others = _distinct(ranked, context) if len(ranked) > 1 else ranked
    doubts = first.doubts
    if not doubts and others and others[0].cost == first.cost:
        doubts = (Doubt(Topic.WORDS, one_line(typed.text)),)
    others = [each for each in others if not each.is_last_resort]
    offered = [first, *(each for each in others if _areas(each.doubts) <= _areas(doubts))][
        : MOST_READINGS if doubts else 1
    ]
    return Readings(
        tuple(each.outcome for each in offered if not isinstance(each.outcome, Exception)),
        doubts,
        tuple({question.key: question for question in first.questions}.values()),
    )


def _distinct(ranked: list[_Candidate], context: ParseContext) -> list[_Candidate]:
    """The best reading of each effect."""
    by_effect: dict[Hashable, _Candidate] = {}
    for candidate in ranked:
        if not isinstance(candidate.outcome, Exception):
            by_effect.setdefault(effect_of(candidate.outcome, context), candidate)
    return list(by_effect.values())


def _areas(doubts: tuple[Doubt, ...]) -> set[bool]:
    """Where only the people are in doubt, no other amount is offered, and the other way round."""
    areas = {doubt.topic in _ABOUT_THE_AMOUNT for doubt in doubts}
    return {True, False} if any(doubt.topic is Topic.WORDS for doubt in doubts) else areas


def _ranked(sentence: Sentence) -> list[_Candidate]:
    """Among equals, a reading comes before a refusal."""
    found: list[_Candidate] = []
    limit = None
    for parse in parses_of(sentence):
        if limit is not None and parse.cost > limit:
            break
        found += _candidates(parse)
        if best := min(found, key=_order, default=None):
            limit = best.cost + _MOST_BEHIND * bool(best.doubts)
    return sorted(found, key=_order)


def _order(candidate: _Candidate) -> tuple[int, bool]:
    return candidate.cost, isinstance(candidate.outcome, Exception)


def _candidates(parse: Parse) -> Iterator[_Candidate]:
    left_open, stored = parse.doubts(), StoredAnswers(parse.sentence)
    is_last_resort = any(parse.sentence.matcher.after("owe", at) for at in parse.title_words())
    for read in (read_transfer, read_expense) if parse.all(*VERBS) else (read_expense,):
        for branch, outcome in branches(parse, partial(_outcome, read)):
            if not (isinstance(outcome, Exception) or stored.allow(parse, outcome)):
                continue
            doubts = dict.fromkeys(filterfalse(stored.settle, (*branch.doubts, *left_open)))
            cost = parse.cost + min(_MOST_DOUBT, _DOUBT * len(set(branch.doubts))) + branch.rank
            questions = (*parse.sentence.questions, *branch.questions)
            yield _Candidate(cost, outcome, tuple(doubts), questions, is_last_resort)


def _outcome(read: Callable[[Branch], Reading], branch: Branch) -> Reading | ReadError:
    try:
        return read(branch)
    except READ_ERRORS as refusal:
        # The conflict may come from a guess, so don't blame it on what was typed.
        if isinstance(refusal, NamedTwice) and branch.doubts:
            raise Inconsistent from None
        return refusal


def effect_of(reading: Reading, context: ParseContext) -> Hashable:
    """Equal for readings that differ only in their wording."""
    return tuple(_effect(item, context) for item in reading)


def _effect(item: Item, context: ParseContext) -> Hashable:
    if isinstance(item, DebtReading):
        return (
            frozenset({(item.creditor, item.amount.minor), (item.debtor, -item.amount.minor)}),
            item.amount,
            item.day,
            None,
        )
    if not isinstance(item, ExpenseReading):
        return item
    try:
        nets = frozenset(nets_of(item, context).items()) if item.amount else None
    except SplitRefusal:
        nets = None
    return replace(item, title="") if nets is None else (nets, item.amount, item.day, item.period)


def nets_of(expense: ExpenseReading, context: ParseContext) -> dict[Person, Fraction]:
    """In minor units, before rounding, and as if nobody were away or counted as two."""
    assert expense.amount is not None
    payers: tuple[Portion[Person], ...] = expense.payers or (Portion(context.me),)
    implied: list[Person] = [*context.everyone] if expense.everyone or not expense.sharers else []
    implied += [payer.who for payer in payers if expense.with_payer]
    sharers = {who: Portion(who) for who in implied if who not in expense.excluded}
    sharers |= {portion.who: portion for portion in expense.sharers}
    nets: dict[Person, Fraction] = defaultdict(Fraction, exact_shares(expense.amount, payers))
    for person, share in exact_shares(expense.amount, [*sharers.values()]).items():
        nets[person] -= share
    return {person: net for person, net in nets.items() if net}
