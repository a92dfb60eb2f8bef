"""What follows /collect and /pot: an amount for each, what it is for, and who pays it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.language.commands.instructions import (
    Verb,
    Word,
    after_start,
    at_either_end,
    tidied,
    without_leading,
)
from bot.language.commands.people import read_people
from bot.language.sentence.message import WhichReading, read_expenses
from bot.language.sentence.pot import POT
from bot.language.sentence.readings import Doubt, Topic
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import scan_amount
from bot.language.values.name_scanner import NameMatch, NameScanner
from domain.collections.model.collections import CollectionReading
from domain.collections.model.refusals import NotJustAnAmount
from domain.core.model.members import Person
from domain.expenses.model.readings import ExpenseReading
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


class _Rewording(NamedTuple):
    """The words that /add reads in place of some tokens."""

    start: int
    end: int
    words: str = ""
    # The name among them, if it may be part of the title and not who pays.
    owner: NameMatch | None = None
    # Who pays, by the answer about an unknown name among them.
    payer: Person | None = None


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
    first, *more = _as_expenses(line)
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


def _as_expenses(line: TokenLine) -> list[ExpenseReading]:
    typed, rewordings = line.typed, list(_rewordings(line))
    for each in reversed(rewordings):
        typed = typed.replacing(line[each.start].start, line[each.end - 1].end, each.words)
    first, *more = read_expenses(typed, line.context)
    for each in rewordings:
        if each.payer:
            first = replace(first, sharers=(*first.sharers, Portion(each.payer)))
        elif each.owner:
            first = _with_owner(line, first, line.quote(each.start, each.end), each.owner)
    return [first, *more]


def _with_owner(
    line: TokenLine, reading: ExpenseReading, phrase: str, owner: NameMatch
) -> ExpenseReading:
    """`regalo de Cleo` is paid by Cleo, or is a title: for everyone, or for everyone but her."""
    titled = replace(reading, title=f"{reading.title} {phrase}".strip())
    if reading.sharers or reading.excluded:
        return titled
    (person,) = NameScanner(line).people(owner)
    options = (
        (replace(reading, sharers=(Portion(person),), everyone=False),),
        (replace(titled, everyone=True),),
        (replace(titled, excluded=(person,)),),
    )
    question = WhichReading(str(line), options, Doubt(Topic.SHARERS, phrase))
    return options[int(question.answer(line.context))][0]


def _rewordings(line: TokenLine) -> Iterator[_Rewording]:
    """Blank the words that /add would take for a doubt, and reword `from` before a name."""
    scanner, at = NameScanner(line), 0
    # Here no title has just ended, so `de` can only mean `from`.
    after_no_title = 0
    # Here a list of names goes on, as in `from Ben and from Cleo`.
    next_in_list = None
    while at < len(line):
        term, end = line.scan_any(
            at, CollectWord.EACH, CollectWord.FROM_ALL, CollectWord.FROM, CollectWord.OF
        )
        if term is CollectWord.FROM_ALL and line.after(Term.BUT, end):
            yield _Rewording(at, end, "for all")
        elif term in (CollectWord.EACH, CollectWord.FROM_ALL):
            yield _Rewording(at, end)
            after_no_title = end
        elif term and (named := scanner.scan(end)):
            may_be_title = term is CollectWord.OF and at != after_no_title
            if at == next_in_list:
                yield _Rewording(at, end)
            elif may_be_title and named.is_name and _ends_the_names(line, scanner, named.end):
                yield _Rewording(at, named.end, owner=named)
                end = named.end
            else:
                yield _Rewording(at, end, "among")
            next_in_list = scanner.after_separators(named.end) if end < named.end else None
        elif term and _is_capitalised(line, end) and (at == after_no_title or scanner.similar(end)):
            yield from _from_stranger(line, scanner, at, end)
        elif (figure := line.after(CollectWord.AT, at)) and line[figure].kind is TokenKind.NUMBER:
            yield _Rewording(at, figure)
        elif (what := line.after(CollectWord.TOWARDS, at)) and not scanner.scan(what):
            yield _Rewording(at, what)
        elif amount := scan_amount(line, at):
            after_no_title = end = amount.end
        at = max(end, at + 1)


def _ends_the_names(line: TokenLine, scanner: NameScanner, end: int) -> bool:
    """Whether no `x2` and no other name follows."""
    following = scanner.after_separators(end)
    if following > end:
        following = line.skip(CollectWord.OF, following)
    return line[end].key not in ("x", "*") and not scanner.scan(following)


def _from_stranger(
    line: TokenLine, scanner: NameScanner, start: int, name_start: int
) -> Iterator[_Rewording]:
    """For `20 from Zed` and `20 shirts from Cloe`. /add asks about the names of a list itself."""
    end = line.end_of_word(name_start)
    if _is_capitalised(line, end):
        end = line.end_of_word(end)
    if line.after(Term.AND, end) or scanner.scan_next(end):
        yield _Rewording(start, name_start, "among")
    elif payer := scanner.ask_about_name(name_start, end):
        yield _Rewording(start, end, payer=payer)


def _is_capitalised(line: TokenLine, at: int) -> bool:
    return line[at].is_word and line.quote(at, at + 1).istitle()


def _with_times(portion: Portion[Person]) -> tuple[Person, int]:
    """`@ben x2` pays twice."""
    times = 1 if portion.weight is None else portion.weight
    if not portion.is_by_weight or times < 1 or times != int(times):
        raise NotJustAnAmount
    return portion.who, int(times)
