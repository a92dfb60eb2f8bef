"""Matches the clauses of `corrections.toml`, such as `take {people} off`, and applies them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from bot.language.sentence.message import read_correction
from bot.language.text.line import TokenLine
from bot.language.text.patterns import Capture, Matcher, PatternNode, compiled
from bot.language.text.tokens import keys_of
from bot.language.text.typed import Typed
from bot.language.text.unreadable import TitleTooLong
from bot.language.text.vocabulary import ENGLISH, Term, table
from bot.language.values.amounts import Amount, read_number, scan_amount
from bot.language.values.currencies import CurrencySign, currency_of, scan_sign
from bot.language.values.name_scanner import NameMatch, NameScanner
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.text import one_line
from domain.expenses.model.readings import Correction, CorrectionVerb, ExpenseReading
from domain.expenses.model.splits import Portion

# What may stand before a name, as in `o Ben` and `a Ben`.
ARTICLE = "talk.article"

_SLOT = re.compile(r"(\{\w+\})")


@dataclass(frozen=True, slots=True)
class Clause:
    """The tokens from `start` to `end`, and what they put into the pattern's slots."""

    kind: str
    start: int
    end: int
    people: tuple[NameMatch, ...] = ()
    others: tuple[NameMatch, ...] = ()
    amount: Amount | None = None
    # The number before a `%`, as typed.
    percent: str = ""
    currency: CurrencySign | None = None
    text: str = ""

    @property
    def has_typo(self) -> bool:
        return any(named.is_typo for named in self.people)

    @property
    def ends_with_slot(self) -> bool:
        names = (*self.people, *self.others)
        return self.amount is not None or any(named.end == self.end for named in names)


class ClauseMatcher:
    def __init__(self, line: TokenLine, scanner: NameScanner) -> None:
        self._line = line
        self._scanner = scanner
        self._kinds = [*table("corrections", ENGLISH, line.context.language)]
        self._root = _patterns(line.context.language)
        self._matcher = Matcher([*map(_bare, line.keys())], {}, self._scan)
        self._found: dict[int, list[Clause]] = {}

    def clauses_at(self, start: int) -> list[Clause]:
        """Every match that starts here: the longest first, and then in the table's order."""
        if start not in self._found:
            found = []
            for kind, end, captures in self._matcher.matches(self._root, start):
                slots: dict[str, Any] = {each.slot: each.value for each in captures if each.value}
                found.append(Clause(kind, start, end, **slots))
            self._found[start] = sorted(found, key=lambda c: (-c.end, self._kinds.index(c.kind)))
        return self._found[start]

    def _scan(self, slot: str, at: int) -> Iterator[Capture]:
        line = self._line
        match slot:
            case "after_word" | "after_slot":
                # A comma may follow a slot (`not 30, but 45`), but it ends a clause in `no, 45`.
                is_comma = slot == "after_slot" and line[at].key == ","
                yield Capture(slot, at, at + (is_comma or line[at].key in (":", "=")))
            case "people" | "leading_people" | "others":
                field = slot.removeprefix("leading_")
                yield from (Capture(field, at, names[-1].end, names) for names in self._lists(at))
                if slot == "people" and (near := self._misspelt(at)):
                    yield Capture(field, at, near.end, (near,))
            case "amount" | "old" if amount := scan_amount(line, at):
                yield Capture(slot, at, amount.end, amount if slot == "amount" else None)
            case "percent" if line[at].is_number and line[at + 1].key == "%":
                yield Capture(slot, at, at + 2, line[at].key)
            case "currency" if (sign := scan_sign(line, at)) and not sign[0].may_be_text:
                yield Capture(slot, at, sign[1], sign[0])
            case "text" if text := line.rest(at).text.strip(' :="“”«»'):
                yield Capture(slot, at, len(line), text)

    def _misspelt(self, at: int) -> NameMatch | None:
        """A word of the vocabulary is never taken for a misspelt name."""
        line, scanner = self._line, self._scanner
        at = line.skip(ARTICLE, at)
        is_unknown = line[at].is_word and line[at].key not in line.vocabulary.phrases
        similar = scanner.similar(at) if is_unknown and not scanner.scan(at) else ()
        return NameMatch(at, at + 1, similar, is_typo=True) if similar else None

    def _lists(self, at: int) -> Iterator[tuple[NameMatch, ...]]:
        """The first name alone, then with the second, and so on: a list may end at any of them."""
        scanner, names = self._scanner, []
        while named := scanner.scan(at) or scanner.scan(self._line.skip(ARTICLE, at)):
            names.append(named)
            yield tuple(names)
            at = scanner.after_separators(named.end)


@cache
def _patterns(language: str) -> PatternNode:
    written = table("corrections", ENGLISH, language)
    return compiled({kind: map(_with_punctuation, listed) for kind, listed in written.items()})


def _with_punctuation(pattern: str) -> str:
    """Puts a slot for optional punctuation between each two elements."""
    # A misspelt name is too weak a start for a clause.
    pattern = re.sub(r"^\{people\}", "{leading_people}", pattern)
    elements = []
    for part in _SLOT.split(pattern):
        if _SLOT.fullmatch(part):
            elements += [part, "{after_slot}"]
        else:
            elements += [each for key in keys_of(part) for each in (_bare(key), "{after_word}")]
    return " ".join(elements[:-1])


def _bare(key: str) -> str:
    """People leave the apostrophe out of `wasn't`."""
    return key.replace("'", "")


def correction_of(clauses: Sequence[Clause], rest: ExpenseReading, line: TokenLine) -> Correction:
    """`rest` is what the text says beside these clauses."""
    correction = Correction(stated=rest)
    # `Ben pays double` implies the others. They are those who share it now, not the whole group.
    if rest.everyone and rest.sharers and not (rest.excluded or line.has(Term.ALL)):
        unshared = replace(rest, everyone=False, sharers=())
        correction = Correction(stated=unshared, portions=rest.sharers)
    # `not Ben` means something else after a new payer, so it is applied last.
    for clause in sorted(clauses, key=lambda each: each.kind.endswith("not")):
        correction = _applied(clause, correction, line)
    if correction.verb is CorrectionVerb.REPAY and len(clauses) > 1:
        return Correction(CorrectionVerb.COMPLAIN)
    says_more = replace(correction, verb=None) != Correction()
    is_overtaken = says_more and correction.verb in (
        CorrectionVerb.COMPLAIN,
        CorrectionVerb.VOID,
        CorrectionVerb.RESTORE,
    )
    if is_overtaken and correction.verb is not CorrectionVerb.COMPLAIN:
        return Correction(CorrectionVerb.COMPLAIN)
    return replace(correction, verb=None) if is_overtaken else correction


def _applied(clause: Clause, so_far: Correction, line: TokenLine) -> Correction:
    context, scanner, stated = line.context, NameScanner(line), so_far.stated
    people, others = _people(scanner, clause.people), _people(scanner, clause.others)
    amount = clause.amount.money(context.currency, context) if clause.amount else None
    percent = read_number(clause.percent, context) if clause.percent else None
    portions = tuple(map(Portion, people))
    match clause.kind.removeprefix("maybe."):
        case "add":
            return replace(so_far, added=so_far.added + (people or (context.me,)))
        case "not" if stated.payers:
            return so_far
        case "remove" | "not":
            return replace(so_far, removed=so_far.removed + (people or (context.me,)))
        case "swap" if len(people) == len(others) == 1:
            return replace(so_far, swapped=(people[0], others[0]))
        case "swap":
            return replace(so_far, added=people, removed=others)
        case "part" if amount:
            return replace(so_far, parts=(*so_far.parts, *((who, amount) for who in people)))
        case "more":
            return replace(so_far, more=amount, more_percent=percent)
        case "less":
            return replace(so_far, more=amount and -amount, more_percent=percent and -percent)
        case "currency" if clause.currency:
            return replace(so_far, currency=currency_of((clause.currency,), context))
        case "equally":
            return replace(so_far, equally=True)
        case "reverse":
            return replace(so_far, reversed=True)
        case "repay":
            stated = replace(stated, amount=amount or stated.amount)
            payers, recipient = people or (context.me,), next(iter(others), None)
            return Correction(CorrectionVerb.REPAY, stated, repaid_by=payers, repaid_to=recipient)
        # `Заплатил Ане` is "I paid Аня".
        case "payer" if people and scanner.is_declined(clause.people[0].start):
            return Correction(CorrectionVerb.REPAY, repaid_by=(context.me,), repaid_to=people[0])
        case "payer":
            me: Portion[Person] = Portion(context.me)
            stated = replace(stated, payers=portions or (me,), amount=amount or stated.amount)
        case "everyone":
            stated = replace(stated, everyone=True)
        case "only":
            stated = replace(stated, sharers=portions)
        case "amount":
            stated = replace(stated, amount=amount)
        case "each":
            stated = replace(stated, per_head=amount)
        case "title":
            stated = replace(stated, title=_title(clause.text))
        case "category":
            tag = Typed("#" + "-".join(clause.text.lstrip("#").split()))
            stated = replace(stated, category=read_correction(tag, context).category)
        case verb:
            return replace(so_far, verb=CorrectionVerb(verb))
    return replace(so_far, stated=stated)


def _people(scanner: NameScanner, names: Sequence[NameMatch]) -> tuple[Person, ...]:
    found = (person for named in names for person in scanner.people(named))
    return tuple(dict.fromkeys(found))


def _title(text: str) -> str:
    if len(title := one_line(text)) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    return title
