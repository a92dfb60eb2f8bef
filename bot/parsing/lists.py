"""The lists of people in an expense: who paid, who shares and who is left out."""

from dataclasses import dataclass, field
from enum import Enum, auto

from bot.parsing.ambiguities import YES, IsSharer
from bot.parsing.currencies import scan_sign
from bot.parsing.expense_dates import ExpenseDates
from bot.parsing.line import Line
from bot.parsing.parts import Part, scan_part
from bot.parsing.people import Directory, Named, after_separators
from bot.parsing.tokens import Kind
from bot.parsing.vocabulary import Term
from domain.model.members import Person


class Role(Enum):
    WITH = auto()
    FOR = auto()
    EXCEPT = auto()
    BY = auto()


# `paid for by` must be tried before `for`, and `not for` is no `for`.
_KEYWORDS = {
    Term.PAID_BY: Role.BY,
    Term.EXCEPT: Role.EXCEPT,
    Term.WITH: Role.WITH,
    Term.FOR: Role.FOR,
    Term.BY: Role.BY,
}
_NOT_NAMES = (*_KEYWORDS, Term.FILLER, Term.PAID, Term.I_PAID, Term.ALL, Term.BUT, Term.EACH)
_MOST_NAME_WORDS = 3


@dataclass(slots=True)
class PeopleList:
    role: Role
    entries: list[tuple[Person, Part | None]] = field(default_factory=list)
    says_all: bool = False


class Lists:
    def __init__(self, line: Line, dates: ExpenseDates) -> None:
        self._line = line
        self._dates = dates
        self._directory = Directory(line)
        self.found: list[PeopleList] = []
        # Where a name had no part, so that a number there would be an unmarked one.
        self.name_ends: set[int] = set()
        self._amount_seen = self._title_seen = False
        self._no_run_before = 0

    def passed(self, at: int) -> None:
        """Notes a token that stays in the line."""
        kind = self._line[at].kind
        self._amount_seen |= kind is Kind.NUMBER
        if kind is Kind.WORD and not self._title_seen:
            self._title_seen = not scan_sign(self._line, at)

    def take(self, at: int) -> bool:
        """Takes the list that starts here, if one does."""
        line = self._line
        if line.continues(at):
            return False
        if end := line.after(Term.I_PAID, at):
            self.found.append(PeopleList(Role.BY, [(line.context.me, None)]))
            self._take_paid(at, end)
            return True
        for term, role in _KEYWORDS.items():
            if (end := line.after(term, at)) and self._take_after_keyword(at, end, term, role):
                return True
        return self._take_bare(at) or (at == 0 and self._take_unknown_payer())

    def _take_after_keyword(self, at: int, start: int, term: Term, role: Role) -> bool:
        line = self._line
        if line.after(Term.ME, at) == start:
            start = at  # `conmigo` is both the keyword and the first name
        start += line[start].key == ":"
        people = PeopleList(role)
        if named := self._directory.scan(start):
            if term is Term.FOR and self._is_lone_name(named):
                if not self._is_sharer(start, named.end):
                    self._no_run_before = named.end
                    return False
            line.take(at, start)
        elif role in (Role.WITH, Role.FOR) and self._is_all(start):
            line.take(at, start)
        elif (end := self._scan_stranger(start)) and self._may_open_list(start, end, term):
            if not (stranger := self._directory.stranger(line.quote(start, end))):
                return False
            line.take(at, end)
            start = self._add(people, [stranger], end)
        else:
            return False
        self._take_rest(people, start)
        return True

    def _take_bare(self, at: int) -> bool:
        """`@ben @cleo`, `Ben=12 Cleo=8` or `Ben paid`. A bare name alone stays in the title."""
        line = self._line
        if at < self._no_run_before or not self._may_start_run(at):
            return False
        run, end, has_part = [], at, False
        while named := self._directory.scan(after_separators(line, end) if run else end):
            part = scan_part(line, named.end, amount_seen=False)
            has_part |= part is not None
            run.append(named)
            end = part.end if part else named.end
        if not run:
            return False
        has_mention = any(line[named.start].kind is Kind.MENTION for named in run)
        if not (has_mention or has_part or self._is_paid_at(end)):
            trails = len(run) > 1 and line.ends_by(end)
            if not trails or not self._is_sharer(at, end):
                self._no_run_before = end
                return False
        people = PeopleList(Role.WITH)
        end = self._take_rest(people, at)
        if self._is_paid_at(end):
            people.role = Role.BY
            self._take_paid(end, line.skip(Term.PAID, end))
        return True

    def _may_start_run(self, at: int) -> bool:
        """Spares most titles the search for names: a run has a second token, or is a mention."""
        line = self._line
        return line[at].kind is Kind.MENTION or (
            line[at].kind is not Kind.NUMBER and line[at + 1].kind is not Kind.GAP
        )

    def _is_paid_at(self, at: int) -> bool:
        line = self._line
        if not line.after(Term.PAID, at):
            return False
        payer = line.after(Term.PAID_BY, at)
        return not (payer and self._directory.scan(payer))

    def _take_unknown_payer(self) -> bool:
        """`Gus paid 30 lunch`. A bare `paid` at the start says nothing, and is dropped."""
        line = self._line
        if end := line.after(Term.PAID, 0):
            self._take_paid(0, end)
            return True
        end = self._scan_stranger(0)
        if not end or not self._is_paid_at(end):
            return False
        if not (stranger := self._directory.stranger(line.quote(0, end))):
            return False
        self.found.append(PeopleList(Role.BY, [(stranger, None)]))
        self._take_paid(0, line.after(Term.PAID, end))
        return True

    def _take_paid(self, start: int, end: int) -> None:
        self._line.take(start, end)
        self.name_ends.add(end)

    def _take_rest(self, people: PeopleList, end: int) -> int:
        """Takes names for as long as they follow one another, and says where they end."""
        line = self._line
        self.found.append(people)
        while True:
            at = after_separators(line, end)
            if people.says_all and (start := line.after(Term.BUT, at)):
                if self._take_after_keyword(at, start, Term.EXCEPT, Role.EXCEPT):
                    return at
            if people.role in (Role.WITH, Role.FOR) and self._is_all(at):
                people.says_all, named_end = True, line.after(Term.ALL, at)
                line.take(end, named_end)
                end = named_end
            elif named := self._directory.scan(at):
                line.take(end, named.end)
                end = self._add(people, self._directory.people(named), named.end)
            elif (named_end := self._scan_stranger(at)) and self._may_go_on(end, at, named_end):
                if stranger := self._directory.stranger(line.quote(at, named_end)):
                    line.take(end, named_end)
                    end = self._add(people, [stranger], named_end)
                else:
                    end = named_end
            else:
                return end

    def _add(self, people: PeopleList, named: list[Person], end: int) -> int:
        part = scan_part(self._line, end, amount_seen=self._amount_seen)
        people.entries += [(person, part) for person in named]
        if part is None:
            self.name_ends.add(end)
            return end
        self._line.take(end, part.end)
        return part.end

    def _is_all(self, at: int) -> bool:
        """Not the `all` of `pass for all zones`."""
        line = self._line
        end = line.after(Term.ALL, at)
        if not end or not self._title_seen:
            return bool(end)
        return not self._scan_stranger(end) or self._is_listed(self._scan_stranger(end))

    def _is_sharer(self, start: int, end: int) -> bool:
        line = self._line
        return IsSharer(str(line), line.quote(start, end)).answer(line.context) == YES

    def _is_lone_name(self, named: Named) -> bool:
        return named.is_name and not self._is_listed(named.end)

    def _is_listed(self, end: int) -> bool:
        """Whether a part or another person follows the name that ends here."""
        line = self._line
        return bool(
            scan_part(line, end, amount_seen=False)
            or self._directory.scan(after_separators(line, end))
        )

    def _scan_stranger(self, at: int) -> int:
        """Where a word that could be somebody's name ends, else 0. `Gus Kay` is one name."""
        line = self._line
        end = at
        while end < at + _MOST_NAME_WORDS and self._could_be_name(end):
            if end > at and not (self._is_capitalised(at) and self._is_capitalised(end)):
                break
            end += 1
        return end if end > at else 0

    def _could_be_name(self, at: int) -> bool:
        line = self._line
        return (
            line[at].kind is Kind.WORD
            and not (line[at].key.endswith("'s") or line.continues(at + 1))
            and not any(line.after(term, at) for term in _NOT_NAMES)
            and not self._directory.scan(at)
            and not self._dates.scan_sure(at)
            and line[at].key not in line.vocabulary.months
            and not (scan_sign(line, at) and line[at + 1].kind is Kind.NUMBER)
        )

    def _is_capitalised(self, at: int) -> bool:
        return self._line.quote(at, at + 1).istitle()

    def _may_open_list(self, start: int, end: int, term: Term) -> bool:
        """`with Gus` and `for gus and @ben` may; `with cheese` and `for Mom` are titles."""
        line = self._line
        following = after_separators(line, end)
        if term is Term.PAID_BY and line[start].key not in ("card", "credit", "debit", "bank"):
            return True
        if scan_part(line, end, amount_seen=False) or self._directory.similar(line[start].key):
            return True
        if self._is_capitalised(start):
            return term in (Term.WITH, Term.EXCEPT) or bool(self._directory.scan(following))
        return following > end and bool(self._directory.scan(following))

    def _may_go_on(self, previous_end: int, start: int, end: int) -> bool:
        """Whether a word after a list's last name could be one more, rather than the title."""
        line = self._line
        joined = any(line.after(Term.AND, at) for at in range(previous_end, start))
        if joined or self._is_listed(end):
            return True
        if not self._title_seen:
            return False
        is_last = line[end].kind is not Kind.WORD or not self._could_be_name(end)
        return self._is_capitalised(start) or (is_last and not line.after(Term.FILLER, end))
