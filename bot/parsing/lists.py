"""The lists of people in an expense: who paid, who shares and who is left out."""

from dataclasses import dataclass, field
from enum import Enum, auto

from bot.parsing.ambiguities import YES, IsSharer
from bot.parsing.currencies import scan_sign
from bot.parsing.directory import Directory
from bot.parsing.expense_dates import ExpenseDates
from bot.parsing.headcounts import scan_headcount
from bot.parsing.line import Line
from bot.parsing.parts import Part, scan_part
from bot.parsing.strangers import Strangers
from bot.parsing.tokens import Kind
from bot.parsing.vocabulary import Term
from domain.model.members import Person


class Role(Enum):
    WITH = auto()
    FOR = auto()
    EXCEPT = auto()
    BY = auto()


_KEYWORDS = {
    Term.PAID_BY: Role.BY,
    Term.PAYER: Role.BY,
    Term.EXCEPT: Role.EXCEPT,
    Term.WITH: Role.WITH,
    Term.FOR: Role.FOR,
    Term.BY: Role.BY,
}


@dataclass(slots=True)
class PeopleList:
    role: Role
    entries: list[tuple[Person, Part | None]] = field(default_factory=list)
    says_all: bool = False


class Lists:
    """Is shown a line's tokens in order: each is taken into a list, or has passed."""

    def __init__(self, line: Line, dates: ExpenseDates) -> None:
        self._line = line
        self._directory = Directory(line)
        self._strangers = Strangers(line, self._directory, dates)
        self.found: list[PeopleList] = []
        # Where a name has no part, so that a number there may be an unmarked one.
        self.name_ends: set[int] = set()
        self._amount_seen = self._title_seen = False
        # Names before this position have turned out to be words of the title.
        self._title_until = 0

    def passed(self, at: int) -> None:
        kind = self._line[at].kind
        self._amount_seen |= kind is Kind.NUMBER
        if kind is Kind.WORD and not self._title_seen:
            self._title_seen = not scan_sign(self._line, at)

    def take(self, at: int) -> bool:
        """Takes the list that starts here, if one does."""
        line = self._line
        if line[at].kind is Kind.NUMBER or at < self._title_until or line.continues(at):
            return False
        if end := line.after(Term.I_PAID, at):
            self.found.append(PeopleList(Role.BY, [(line.context.me, None)]))
            return self._take_paid(at, end)
        for keyword, role in _KEYWORDS.items():
            if (end := line.after(keyword, at)) and self._take_after(keyword, role, at, end):
                return True
        # A `paid` that opens the line says nothing.
        if at == 0 and (end := line.after(Term.PAID, at)):
            return self._take_paid(at, end)
        # A last word has no `paid`, part or second name after it, so it is spared the search.
        is_last_word = line[at].kind is not Kind.MENTION and at + 1 == len(line)
        return not is_last_word and at >= self._title_until and self._take_bare(at)

    def _take_after(self, keyword: Term, role: Role, at: int, start: int) -> bool:
        line, strangers = self._line, self._strangers
        if line.after(Term.ME, at) == start:
            start = at  # `conmigo` is both the keyword and the first name
        first = self._directory.after_separators(start + (line[start].key == ":"))
        if keyword in (Term.PAID_BY, Term.PAYER) and self._directory.is_declined(first):
            return False
        people = PeopleList(role)
        if named := self._directory.scan(first):
            is_lone_name = named.is_name and not strangers.is_listed(named.end)
            if keyword is Term.FOR and is_lone_name and not self._is_sharer(first, named.end):
                return False
        elif not self._is_all(people, first):
            end = strangers.scan(first)
            if not end or not strangers.may_open_list(keyword, first, end):
                return False
            if not (after := self._take_stranger(people, first, end)):
                # In `for Mom and @ben`, the keyword still holds for Ben.
                if not self._directory.scan_next(end):
                    return False
                self._take_rest(people, end)
                return False
            line.take(at, first)
            self._take_rest(people, after)
            return True
        line.take(at, first)
        self._take_rest(people, first)
        return True

    def _take_bare(self, at: int) -> bool:
        """`@ben @cleo`, `Ben=12 Cleo=8` or `Ben paid`. A bare name alone stays in the title."""
        line = self._line
        start = at if self._directory.scan(at) else self._after_leading_stranger(at)
        if start is None:
            return False
        end, count, is_marked = start, 0, False
        while named := self._directory.scan_next(end):
            part = scan_part(line, named.end, amount_seen=False)
            is_marked |= part is not None or line[named.start].kind is Kind.MENTION
            end, count = part.end if part else named.end, count + 1
        if count and (stranger_end := self._after_joined_stranger(end)):
            is_marked |= self._is_paid(stranger_end) or self._strangers.is_listed(stranger_end)
        if not (is_marked or self._is_paid(end)):
            is_row = count > 1 and start == at and line.ends_by(end)
            if not (is_row and self._is_sharer(at, end)):
                self._title_until = end
                return False

        people = PeopleList(Role.WITH)
        if start > at and not (start := self._take_stranger(people, at, start)):
            return False
        end = self._take_rest(people, start, is_bare=True)
        if self._is_paid(end):
            people.role = Role.BY
            self._take_paid(end, line.after(Term.PAID, end))
        return True

    def _after_leading_stranger(self, at: int) -> int | None:
        """The end of `Gus` in `Gus paid` or `Gus and @ben`."""
        strangers = self._strangers
        if not (at == 0 or strangers.is_capitalised(at)) or not (end := strangers.scan(at)):
            return None
        return end if self._is_paid(end) or strangers.is_joined(end) else None

    def _after_joined_stranger(self, end: int) -> int:
        """The end of `Gus` in `Ben and Gus`, else 0."""
        is_joined = self._strangers.is_joined(end)
        return self._strangers.scan(self._directory.after_separators(end)) if is_joined else 0

    def _take_rest(self, people: PeopleList, end: int, *, is_bare: bool = False) -> int:
        """Takes names for as long as they follow one another, and says where they end."""
        line, strangers = self._line, self._strangers
        self.found.append(people)
        while True:
            at = self._directory.after_separators(end)
            but = line.after(Term.BUT, at) if people.says_all else 0
            if but and self._take_after(Term.EXCEPT, Role.EXCEPT, at, but):
                return end
            if self._is_all(people, at):
                people.says_all, start, end = True, end, line.after(Term.ALL, at)
                line.take(start, end)
                continue
            named = self._directory.scan(at)
            name_end = named.end if named else strangers.scan(at)
            if not name_end or self._opens_payers(people, end, at, name_end, is_bare):
                return end
            if named:
                meant = self._directory.people(named)
                line.take(end, name_end)
                end = self._add(people, meant, name_end)
            elif not strangers.may_extend_list(end, at, name_end, title_seen=self._title_seen):
                return end
            elif after := self._take_stranger(people, at, name_end):
                line.take(end, at)
                end = after
            else:
                end = name_end

    def _opens_payers(
        self, people: PeopleList, end: int, at: int, name_end: int, bare: bool
    ) -> bool:
        """In `with @cleo, Ben paid` and `@cleo I paid`, the last name is not of this list."""
        if not (people.entries or people.says_all) or not self._is_paid(name_end):
            return False
        is_me = bool(self._line.after(Term.I_PAID, at))
        return not bare or (is_me and not self._strangers.is_joined(end))

    def _take_stranger(self, people: PeopleList, start: int, end: int) -> int:
        """Where the newly named person's part ends, or 0 if the word belongs to the title."""
        stranger = self._directory.stranger(start, end)
        if stranger is None:
            self._title_until = end
            return 0
        self._line.take(start, end)
        return self._add(people, [stranger], end)

    def _add(self, people: PeopleList, named: list[Person], end: int) -> int:
        part = scan_part(self._line, end, amount_seen=self._amount_seen)
        people.entries += [(person, part) for person in named]
        if part is None:
            self.name_ends.add(end)
            return end
        self._line.take(end, part.end)
        return part.end

    def _take_paid(self, start: int, end: int) -> bool:
        self._line.take(start, end)
        self.name_ends.add(end)
        return True

    def _is_paid(self, at: int) -> bool:
        """Whether a `paid` here is about the name before it, unlike `@cleo paid by Ben`."""
        line = self._line
        paid, paid_by = line.after(Term.PAID, at), line.after(Term.PAID_BY, at)
        if not paid or paid_by > paid:
            return False
        # Some languages have one word for both, so only what follows it can tell.
        payer = max(paid_by, line.after(Term.PAYER, at))
        return payer < paid or not self._directory.scan(payer) or self._directory.is_declined(payer)

    def _is_all(self, people: PeopleList, at: int) -> bool:
        """Not the `all` of `pass for all zones`."""
        end = self._line.after(Term.ALL, at)
        if not end or people.role not in (Role.WITH, Role.FOR) or scan_headcount(self._line, at):
            return False
        word_end = self._strangers.scan(end) if self._title_seen else 0
        return not word_end or self._strangers.is_listed(word_end)

    def _is_sharer(self, start: int, end: int) -> bool:
        line = self._line
        if IsSharer(str(line), line.quote(start, end)).answer(line.context) == YES:
            return True
        self._title_until = end
        return False
