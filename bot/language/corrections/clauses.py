"""What a correction asks for, and what each kind of clause in `corrections.toml` adds to that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from bot.language.commands.expense import read_correction
from bot.language.text.line import Phrases
from bot.language.text.tokens import Kind, keys_of
from bot.language.text.typed import Typed
from bot.language.text.unreadable import TitleTooLong
from bot.language.text.vocabulary import ENGLISH, Term, table
from bot.language.values.amounts import Amount, read_number, scan_amount
from bot.language.values.currencies import CurrencySign, currency_of, scan_sign
from bot.language.values.name_scanner import NameMatch, NameScanner
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.text import one_line
from domain.expenses.model.readings import Correction, ExpenseReading, Verb
from domain.expenses.model.splits import Portion

# What may stand before a name, as in `o Ben` and `a Ben`.
ARTICLE = "talk.article"

_SLOT = re.compile(r"(\{\w+\})")
_SLOTS = ("{people}", "{others}", "{amount}", "{old}", "{percent}", "{currency}", "{text}")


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
    # One of its names is only close to a member's.
    has_typo: bool = False


@dataclass
class _Node:
    """A tree of patterns, so that a slot is filled once for all the patterns that share it."""

    # By the next word or slot.
    following: dict[str, "_Node"] = field(default_factory=dict)
    # Of the patterns that end here.
    kinds: list[str] = field(default_factory=list)


class ClauseMatcher:
    def __init__(self, line: Phrases, directory: NameScanner, table_name: str) -> None:
        self._line = line
        self._directory = directory
        self._kinds = [*table(table_name, ENGLISH, line.context.language)]
        self._root = _patterns(table_name, line.context.language)
        self._found: dict[int, list[Clause]] = {}

    def clauses_at(self, start: int) -> list[Clause]:
        """Every match that starts here: the longest first, and then in the table's order."""
        if start not in self._found:
            found = self._matches(self._root, Clause("", start, start), follows_slot=False)
            self._found[start] = sorted(found, key=lambda c: (-c.end, self._kinds.index(c.kind)))
        return self._found[start]

    def _matches(self, node: _Node, so_far: Clause, *, follows_slot: bool) -> Iterator[Clause]:
        yield from (replace(so_far, kind=kind) for kind in node.kinds)
        line, at = self._line, so_far.end
        # A comma may follow a slot, as in `not 30, but 45`. After a word it ends it: `no, 45`.
        is_pause = line[at].key in (":", "=") or (follows_slot and line[at].key == ",")
        at += is_pause and at > so_far.start
        if after_word := node.following.get(_bare(line[at].key)):
            yield from self._matches(after_word, replace(so_far, end=at + 1), follows_slot=False)
        for slot in _SLOTS:
            for filled in self._fillings(slot, at, so_far) if slot in node.following else ():
                yield from self._matches(node.following[slot], filled, follows_slot=True)

    def _fillings(self, slot: str, at: int, so_far: Clause) -> Iterator[Clause]:
        line = self._line
        match slot:
            case "{people}":
                yield from (replace(so_far, people=n, end=n[-1].end) for n in self._lists(at))
                if at > so_far.start and (near := self._misspelt(at)):
                    yield replace(so_far, people=(near,), end=near.end, has_typo=True)
            case "{others}":
                yield from (replace(so_far, others=n, end=n[-1].end) for n in self._lists(at))
            case "{amount}" if amount := scan_amount(line, at):
                yield replace(so_far, amount=amount, end=amount.end)
            case "{old}" if amount := scan_amount(line, at):
                yield replace(so_far, end=amount.end)
            case "{percent}" if line[at].kind is Kind.NUMBER and line[at + 1].key == "%":
                yield replace(so_far, percent=line[at].key, end=at + 2)
            case "{currency}" if (sign := scan_sign(line, at)) and not sign[0].may_be_text:
                yield replace(so_far, currency=sign[0], end=sign[1])
            case "{text}" if text := line.rest(at).text.strip(' :="“”«»'):
                yield replace(so_far, text=text, end=len(line))

    def _misspelt(self, at: int) -> NameMatch | None:
        """A word of the grammar is never a slip."""
        line, directory = self._line, self._directory
        at = line.skip(ARTICLE, at)
        is_unknown = line[at].kind is Kind.WORD and line[at].key not in line.vocabulary.phrases
        similar = directory.similar(at) if is_unknown and not directory.scan(at) else ()
        return NameMatch(at, at + 1, similar) if similar else None

    def _lists(self, at: int) -> Iterator[tuple[NameMatch, ...]]:
        """The first name alone, then with the second, and so on: a list may end at any of them."""
        directory, names = self._directory, []
        while named := directory.scan(at) or directory.scan(self._line.skip(ARTICLE, at)):
            names.append(named)
            yield tuple(names)
            at = directory.after_separators(named.end)


@cache
def _patterns(table_name: str, language: str) -> _Node:
    root = _Node()
    for kind, listed in table(table_name, ENGLISH, language).items():
        for written in dict.fromkeys(listed):
            node = root
            for part in _SLOT.split(written):
                for key in [part] if part in _SLOTS else map(_bare, keys_of(part)):
                    node = node.following.setdefault(key, _Node())
            node.kinds.append(kind)
    return root


def _bare(key: str) -> str:
    """People leave the apostrophe out of `wasn't`."""
    return key.replace("'", "")


def correction_of(clauses: Sequence[Clause], rest: ExpenseReading, line: Phrases) -> Correction:
    """`rest` is what the text says beside these clauses."""
    correction = Correction(stated=rest)
    # `Ben pays double` implies the others. They are those who share it now, not the whole group.
    if rest.everyone and rest.sharers and not (rest.excluded or line.has(Term.ALL)):
        unshared = replace(rest, everyone=False, sharers=())
        correction = Correction(stated=unshared, portions=rest.sharers)
    # A contrast depends on what else is said, so it comes last.
    for clause in sorted(clauses, key=lambda each: each.kind.endswith("not")):
        correction = _applied(clause, correction, line)
    if correction.verb is Verb.REPAY and len(clauses) > 1:
        return Correction(Verb.COMPLAIN)
    says_more = replace(correction, verb=None) != Correction()
    is_overtaken = says_more and correction.verb in (Verb.COMPLAIN, Verb.VOID, Verb.RESTORE)
    if is_overtaken and correction.verb is not Verb.COMPLAIN:
        return Correction(Verb.COMPLAIN)
    return replace(correction, verb=None) if is_overtaken else correction


def _applied(clause: Clause, so_far: Correction, line: Phrases) -> Correction:
    context, directory, stated = line.context, NameScanner(line), so_far.stated
    people, others = _people(directory, clause.people), _people(directory, clause.others)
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
            return Correction(Verb.REPAY, stated, repaid_by=payers, repaid_to=recipient)
        # `Заплатил Ане` is "I paid Аня".
        case "payer" if people and directory.is_declined(clause.people[0].start):
            return Correction(Verb.REPAY, repaid_by=(context.me,), repaid_to=people[0])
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
            return replace(so_far, verb=Verb(verb))
    return replace(so_far, stated=stated)


def _people(directory: NameScanner, names: Sequence[NameMatch]) -> tuple[Person, ...]:
    found = (person for named in names for person in directory.people(named))
    return tuple(dict.fromkeys(found))


def _title(text: str) -> str:
    if len(title := one_line(text)) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    return title
