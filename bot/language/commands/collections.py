"""What follows /collect and /pot: an amount for each, what it is for, and who pays it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bot.language.commands.instructions import (
    Verb,
    Word,
    after_start,
    at_either_end,
    tidied,
    without_leading,
)
from bot.language.commands.people import read_people
from bot.language.sentence.message import read_expenses
from bot.language.sentence.pot import POT
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.name_scanner import NameScanner
from domain.collections.model.collections import CollectionReading
from domain.collections.model.refusals import NotJustAnAmount
from domain.core.model.members import Person
from domain.expenses.model.splits import Portion


class CollectWord(StrEnum):
    # Says that the amount is for each, which it always is: `per person`.
    EACH = "collect.each"
    # Says the same before the amount, as Russian `по 500` does.
    AT = "collect.at"
    # Before what it is for, where /add would expect a person.
    TOWARDS = "collect.towards"
    # `from everyone`, which is the default too.
    FROM_ALL = "collect.from_all"
    FROM = "collect.from"
    # As FROM, but after a title it may say whose the thing is: `regalo de Ana`.
    OF = "collect.of"
    TOTAL = "collect.total"
    TOP_UP = "pot.top_up"
    NAME = "collect.name"


@dataclass(frozen=True, slots=True)
class Order:
    """With no verb, `rest` says what to ask for."""

    verb: Verb | None
    rest: Typed
    people: tuple[Person, ...] = ()
    # It says that the amount comes on top: `20 more`.
    is_more: bool = False


def read_order(typed: Typed, context: ParseContext) -> Order:
    """A text with a figure starts a collection, whatever its first word: `drop-in class 12`."""
    typed = tidied(typed, context)
    verbs = Verb.SHOW, Verb.END, Verb.UNDO, Verb.ADD, Verb.REMOVE, Verb.CREATE
    verb, rest = after_start(typed, context, *verbs)
    rest = without_leading(rest, context, Word.ARTICLE, POT, CollectWord.NAME)
    has_figure = any(word[0] != "@" and re.search(r"\d", word) for word in rest.text.split())
    if not typed.text or (not has_figure and (verb is Verb.SHOW or typed.text.endswith("?"))):
        return Order(Verb.SHOW, rest)
    if verb in (Verb.END, Verb.UNDO, Verb.REMOVE) and not rest.text:
        return Order(Verb.END if verb is Verb.END else Verb.UNDO, rest)
    if verb in (Verb.ADD, Verb.REMOVE) and rest.text and not has_figure:
        return Order(Verb(verb), rest, tuple(read_people(rest, context)))
    rest = rest if verb in (Verb.CREATE, Verb.ADD) else typed
    more, without = at_either_end(rest, context, CollectWord.TOP_UP)
    return Order(None, without, is_more=bool(more) or verb is Verb.ADD)


def read_collection(typed: Typed, context: ParseContext) -> CollectionReading:
    """It is read as an expense, so amounts, names, teams and `except` work as in /add."""
    line = TokenLine(typed, context)
    if line.has(CollectWord.TOTAL):
        raise NotJustAnAmount
    first, *more = read_expenses(_as_expense(line), context)
    each = first.per_head or first.amount
    has_other_payer = any(payer.who != context.me for payer in first.payers)
    if more or each is None or has_other_payer or first.period or first.original:
        raise NotJustAnAmount
    each.require_payable()
    named = dict(map(_with_times, first.sharers))
    if first.with_payer and line.has(Term.WITH):
        named.setdefault(context.me, 1)
    return CollectionReading(
        each,
        first.title,
        tuple(named.items()),
        first.is_for_everyone,
        first.excluded,
        first.category,
    )


def _as_expense(line: TokenLine) -> Typed:
    """Blank the words that /add would take for a doubt, and reword `from` before a name.

    It becomes `among`, which is sure, or else `for`, with which a lone name is asked about.
    """
    typed, scanner, at = line.typed, NameScanner(line), 0
    spans = []
    while at < len(line):
        term, end = line.scan_any(
            at, CollectWord.EACH, CollectWord.FROM_ALL, CollectWord.FROM, CollectWord.OF
        )
        if term is CollectWord.FROM_ALL and line.after(Term.BUT, end):
            spans.append((line[at].start, line[end - 1].end, "for all"))
        elif term in (CollectWord.EACH, CollectWord.FROM_ALL):
            spans.append((line[at].start, line[end - 1].end, ""))
        elif term and scanner.scan(end):
            is_sure = term is CollectWord.FROM or (at and line[at - 1].kind is TokenKind.NUMBER)
            spans.append((line[at].start, line[end - 1].end, "among" if is_sure else "for"))
        elif (figure := line.after(CollectWord.AT, at)) and line[figure].kind is TokenKind.NUMBER:
            spans.append((line[at].start, line[figure - 1].end, ""))
        elif (what := line.after(CollectWord.TOWARDS, at)) and not scanner.scan(what):
            spans.append((line[at].start, line[what - 1].end, ""))
        at = max(end, at + 1)
    for start, stop, words in reversed(spans):
        typed = typed.replacing(start, stop, words)
    return typed


def _with_times(portion: Portion[Person]) -> tuple[Person, int]:
    """`@ben x2` pays twice."""
    times = 1 if portion.weight is None else portion.weight
    if not portion.is_by_weight or times < 1 or times != int(times):
        raise NotJustAnAmount
    return portion.who, int(times)
