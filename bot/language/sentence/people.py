"""The people of a sentence: names, words such as `everyone` and `him`, and lists of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from operator import itemgetter

from bot.language.sentence.grammar import Grammar
from bot.language.sentence.quantities import Quantities, Quantity
from bot.language.text.line import TokenLine
from bot.language.text.patterns import Matcher
from bot.language.text.tokens import TokenKind
from bot.language.text.unreadable import BadPart
from bot.language.values.figures import TIMES
from bot.language.values.name_forms import Case
from bot.language.values.name_scanner import NameMatch, NameScanner, is_separator
from bot.language.values.names import name_index
from domain.core.model import limits
from domain.core.model.members import Person

# A list may end before any of its last few names, which then start another phrase.
_MOST_CUTS = 4
_MOST_SEPARATORS = 5


class Form(Enum):
    """How someone is referred to."""

    MENTION = auto()
    NAME = auto()
    TEAM = auto()
    ME = auto()
    PRONOUN = auto()
    ALL = auto()
    OTHERS = auto()


@dataclass(frozen=True, slots=True)
class PersonRef:
    form: Form
    start: int
    end: int
    # Several for a team or for `them`. Resolved later, since that may ask who is meant.
    who: tuple[NameMatch | Person, ...] = ()
    case: Case = Case.ANY
    # Whom else `him` could mean.
    instead: tuple[NameMatch | Person, ...] = ()
    # `=12`, `40%` or `x2`, and `+14`.
    share: Quantity | None = None
    extra: Quantity | None = None


@dataclass(frozen=True, slots=True)
class PersonList:
    entries: tuple[PersonRef, ...]
    # Written so that it can be the subject of a verb, unlike `Ben, Cleo`.
    is_closed: bool = True

    def has(self, *forms: Form) -> bool:
        return any(entry.form in forms for entry in self.entries)

    def is_just(self, *forms: Form) -> bool:
        return len(self.entries) == 1 and self.entries[0].form in forms

    @property
    def has_parts(self) -> bool:
        return any(entry.share or entry.extra for entry in self.entries)


class PeopleScanner:
    def __init__(
        self, line: TokenLine, grammar: Grammar, matcher: Matcher, quantities: Quantities
    ) -> None:
        self._line = line
        self._grammar = grammar
        self._matcher = matcher
        self._quantities = quantities
        self._scanner = NameScanner(line)
        self._names = name_index(line.context.roster)
        # By where each starts.
        self.entries: dict[int, PersonRef] = {}
        self.owners: dict[int, PersonRef] = {}
        # Pronouns with nobody to stand for.
        self.unresolved: set[int] = set()
        # The positions of all tokens that refer to people.
        self.taken: set[int] = set()
        self._lists: dict[int, list[PersonList]] = {}
        # No new list starts in the middle of a long one, which keeps the scan linear.
        self._deep_in_a_list: set[int] = set()

    def find(self, unknown_names: dict[int, PersonRef]) -> None:
        self.entries, self.owners, self.taken, self._lists = {}, {}, set(), {}
        self.unresolved, self._deep_in_a_list = set(), set()
        earlier: list[PersonRef] = []
        inside = 0
        for at in self._line.untaken():
            if at < inside or self._line.continues(at):
                continue
            entry = unknown_names.get(at) or self._scan_entry(at, earlier)
            owner = self._scan_owner(at, earlier)
            for found, index in ((entry, self.entries), (owner, self.owners)):
                if found and not self._line.continues(found.end):
                    index[at], inside = found, found.end
                    if found.form in (Form.NAME, Form.MENTION):
                        earlier.append(found)
        # `you` is whoever is named, before or after it.
        for at in self._line.untaken():
            end = self._matcher.after("you", at)
            is_accented = len(self._line[at].key) == 1 and not self._line.quote(at, end).isascii()
            if end and not is_accented and (found := _pronoun(at, end, earlier, self._case(at))):
                self.entries[at] = found
        for at, found in (*self.entries.items(), *self.owners.items()):
            self.taken.update(range(at, found.end))

    def lists(self, at: int) -> list[PersonList]:
        if at not in self._lists:
            self._lists[at] = list(self._scan_lists(at))
        return self._lists[at]

    def _scan_entry(self, at: int, earlier: list[PersonRef]) -> PersonRef | None:
        line, after = self._line, self._matcher.after
        is_adjective = self._is_adjective(at)
        case = self._case(at)
        words = {Form.ME: "me", Form.ALL: "all", Form.OTHERS: "others"}
        end, form = max(
            ((after(name, at), form) for form, name in words.items()), key=itemgetter(0)
        )
        named = self._scanner.scan(at)
        if named and named.end > end and not line.after("me", at):
            return self._entry_of(named)
        # Russian `себя` is whoever paid, and the speaker only if nobody else did.
        payers = [each for each in earlier if after("pay_verb", each.end)]
        if payers and end and end == after("reflexive", at):
            return _pronoun(at, end, payers[-1:], case)
        if end:
            who = (line.context.me,) if form is Form.ME else ()
            return None if is_adjective and end == at + 1 else PersonRef(form, at, end, who, case)
        if end := after("reflexive", at):
            return _pronoun(at, end, earlier[:1], case)
        if (end := after("pronoun", at)) and not is_adjective:
            if not earlier and not after("his", at):
                self.unresolved.add(at)
            return _pronoun(at, end, earlier, case)
        if (end := after("pronouns", at)) and len(earlier) > 1:
            return PersonRef(Form.PRONOUN, at, end, tuple(each.who[0] for each in earlier), case)
        return self._scan_mistyped(at, line[at].key)

    def _case(self, at: int) -> Case:
        cases = (case for case in Case if case is not Case.ANY and self._matcher.after(case, at))
        return next(cases, Case.ANY)

    def _entry_of(self, named: NameMatch) -> PersonRef:
        form = Form.TEAM if named.is_team else Form.NAME if named.is_name else Form.MENTION
        return PersonRef(form, named.start, named.end, (named,), named.case)

    def _scan_mistyped(self, at: int, word: str) -> PersonRef | None:
        line = self._line
        if not line[at].is_word or word in self._grammar.known or line.continues(at + 1):
            return None
        members = tuple(self._names.mistyped(word[: limits.NAME_CHARACTERS]))
        return self._entry_of(NameMatch(at, at + 1, members, is_name=True)) if members else None

    def _is_adjective(self, at: int) -> bool:
        """The `all` of `all zones`, or the Spanish `el` that lacks the accent of `él`."""
        line, after = self._line, self._matcher.after
        if not after("weak_person", at):
            return False
        if after("article", at):
            return (
                line.quote(at, at + 1).isascii()
                and line[at + 1].kind in (TokenKind.WORD, TokenKind.NUMBER)
                and not after("and", at + 1)
            )
        goes_on = after("after_person", at + 1) or self._scanner.scan(at + 1)
        return line[at + 1].is_word and not goes_on

    def _scan_owner(self, at: int, earlier: list[PersonRef]) -> PersonRef | None:
        """`my`, `his`, `Ben's` or `@ben's`."""
        line, after = self._line, self._matcher.after
        if end := after("my", at):
            return PersonRef(Form.ME, at, end, (line.context.me,))
        if end := after("his", at):
            return _pronoun(at, end, earlier, Case.ANY)
        key = line[at].key
        for ending in self._grammar.possessive_endings:
            if line[at].kind is TokenKind.MENTION and line[at + 1].glued:
                if line[at + 1].key + line[at + 2].key == ending:
                    return PersonRef(Form.MENTION, at, at + 3, (NameMatch(at, at + 1),))
            elif key.endswith(ending) and key not in self._grammar.known:
                members = self._names.by_words.get((key.removesuffix(ending),))
                if members and (key,) not in self._names.by_words:
                    return self._entry_of(NameMatch(at, at + 1, tuple(members), is_name=True))
        return None

    def _scan_lists(self, at: int) -> Iterator[PersonList]:
        """The list that starts here, and its shorter forms."""
        entries: list[PersonRef] = []
        ends: list[tuple[int, PersonRef, bool]] = []
        is_closed, has_and = True, False
        entry = self._next_entry(at)
        while entry:
            with_part = self._with_part(entry)
            forms = (with_part,) if self._is_marked(entry) else dict.fromkeys((entry, with_part))
            ends += [(len(entries), last, is_closed) for last in forms]
            entries.append(with_part)
            start, is_joined, has_comma = self._after_separators(with_part.end)
            following = self._next_entry(start)
            if has_and and has_comma and not (is_joined or with_part is not entry):
                break
            is_row = following and entry.form is following.form is Form.MENTION and not has_comma
            is_closed, has_and = is_joined or bool(is_row and is_closed), has_and or is_joined
            entry = following if at not in self._deep_in_a_list else None
        self._deep_in_a_list.update(each.start for each in entries[_MOST_CUTS:-_MOST_CUTS])
        for before, last, is_closed in dict.fromkeys(ends[:2] + ends[-2 * _MOST_CUTS :]):
            yield PersonList((*entries[:before], last), is_closed)

    def _next_entry(self, at: int) -> PersonRef | None:
        """Some languages put an article before a name."""
        named = self.entries.get(self._matcher.after("name_article", at) or -1)
        is_named = named and named.form in (Form.NAME, Form.MENTION)
        return self.entries.get(at) or (named if is_named else None)

    def _after_separators(self, start: int) -> tuple[int, bool, bool]:
        """Where the next name would start, and whether `and` and a comma come before it."""
        end, is_joined, has_comma = start, False, False
        for _ in range(_MOST_SEPARATORS):
            if joined := self._matcher.after("joins_names", end):
                end, is_joined = joined, True
            elif is_separator(self._line[end]):
                end, has_comma = end + 1, has_comma or self._line[end].key in (",", ";")
        return end, is_joined, has_comma

    def _is_marked(self, entry: PersonRef) -> bool:
        """`@ben: 30` could be the expense's own amount, unless one came before it."""
        key, amounts = self._line[entry.end].key, self._quantities.amounts
        is_later = min(amounts, default=entry.end) < entry.start and entry.end + 1 in amounts
        if key == ":" and entry.form is Form.MENTION:
            return is_later and not self._matcher.after("unit", amounts[entry.end + 1][0].end)
        return key == "=" and bool(entry.who)

    def _with_part(self, entry: PersonRef) -> PersonRef:
        line, quantities, start = self._line, self._quantities, entry.end
        is_marked = self._is_marked(entry)
        at = start + is_marked
        share = quantities.percents.get(at) if line[at].is_number else None
        share = share or self._scan_weight(at)
        if is_marked and not share:
            share = quantities.percents.get(at) or next(iter(quantities.amounts.get(at, ())), None)
            if not share:
                raise BadPart(line.quote(start - 1, start + 2))
        end = share.end if share else start
        extra = self._scan_extra(end)
        if not (share or extra):
            return entry
        return replace(entry, end=extra.end if extra else end, share=share, extra=extra)

    def _scan_weight(self, at: int) -> Quantity | None:
        """`x2` or `2x`, but not the sum `2x15`."""
        line = self._line
        number = at + (line[at].key in TIMES)
        if number == at and not (line[at + 1].key in TIMES and line.quote(at, at + 2).isalnum()):
            return None
        count = self._quantities.count(number, whole=False)
        if not count or not line[number].is_number or line.continues(at + 2):
            return None
        if count.value and count.value > limits.WEIGHT:
            raise BadPart(line.quote(at - 1, at + 2))
        return replace(count, start=at, end=at + 2)

    def _scan_extra(self, at: int) -> Quantity | None:
        """`-30` is the expense's own amount, unless one came before it."""
        line, amounts = self._line, self._quantities.amounts
        sign = line[at].key
        if sign != "+" and not (sign == "-" and min(amounts, default=at) < at):
            return None
        found = amounts.get(at) or (amounts.get(at + 1) if sign == "+" else None)
        return found[0] if found and not self._matcher.after("persons", found[0].end) else None


def _pronoun(at: int, end: int, earlier: list[PersonRef], case: Case) -> PersonRef | None:
    if not earlier:
        return None
    by_person = {getattr(each.who[0], "members", None) or each.who[0]: each for each in earlier}
    first, *others = (each.who[0] for each in by_person.values())
    return PersonRef(Form.PRONOUN, at, end, (first,), case, instead=tuple(others[:_MOST_CUTS]))
