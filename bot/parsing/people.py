"""Who a mention or a name stands for."""

from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from bot.parsing.ambiguities import JUST_TEXT, NEW_GUEST, UnknownName, WhichMember
from bot.parsing.line import Line
from bot.parsing.tokens import Kind, tokens_of
from bot.parsing.typed import Context, Pick, Typed
from bot.parsing.unreadable import NameTooLong, UnknownPerson
from bot.parsing.vocabulary import Term
from domain.model import limits
from domain.model.members import Member, Newcomer, Person
from domain.model.text import one_line

_MOST_SUGGESTIONS = 4
_SEPARATORS = frozenset(",;/")


class Named(NamedTuple):
    """A run of tokens that names someone. Finding it asks nothing; `Directory.people` may."""

    start: int
    end: int
    # Empty for a mention, which is looked up only when it is needed.
    members: tuple[Member, ...] = ()
    is_team: bool = False
    # A bare name, which unlike a mention or `me` could be a word of the title.
    is_name: bool = False


def read_people(typed: Typed, context: Context) -> list[Person]:
    people, rest = read_leading_people(typed, context)
    if any(character.isalnum() for character in rest.text):
        raise UnknownPerson(one_line(rest.first_word()[0]).rstrip(","))
    return people


def read_leading_people(typed: Typed, context: Context) -> tuple[list[Person], Typed]:
    """The people that the text starts with, if any, and what follows them."""
    line = Line(typed, context)
    directory = Directory(line)
    people: list[Person] = []
    end = 0
    while named := directory.scan(after_separators(line, end)):
        people += directory.people(named)
        end = named.end
    if not end:
        return [], typed.cut(0)
    end += line[end].key in (",", ":")
    return list(dict.fromkeys(people)), typed.cut(line[end - 1].end)


def after_separators(line: Line, at: int) -> int:
    """Past the commas, emoji and `and` between two names."""
    for _ in range(8):
        token = line[at]
        if end := line.after(Term.AND, at):
            at = end
        elif token.kind is Kind.MARK and (token.key in _SEPARATORS or is_emoji(token.key)):
            at += 1
        else:
            break
    return at


def is_emoji(key: str) -> bool:
    return "\u2190" <= key < "\u2c00" or key >= "\U0001f000"


class Directory:
    """The group's people, as one line names them."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._context = line.context

    def scan(self, at: int) -> Named | None:
        line = self._line
        if line[at].kind is Kind.MENTION:
            possessive = line[at + 1].key == "'" and line[at + 1].glued and line[at + 2].key == "s"
            return None if possessive else Named(at, at + 1)
        if line[at].kind is Kind.WORD and (end := line.after(Term.ME, at)):
            return Named(at, end, (self._context.me,))
        return self._scan_name(at)

    def people(self, named: Named) -> list[Person]:
        if not named.members and not named.is_team:
            token = self._line[named.start]
            if token.pick:
                return [self._picked(token.pick)]
            return [self._with_username(self._line.quote(named.start, named.end)[1:])]
        if named.is_team or len(named.members) == 1:
            return list(named.members)
        place = f"{crc32(str(self._line).encode())}:{named.start}"
        question = WhichMember(self._line.quote(named.start, named.end), named.members, place)
        return [self._context.roster[int(question.answer(self._context))]]

    def stranger(self, name: str) -> Person | None:
        """Asks about a name that nobody has. None if it turns out to be part of the title."""
        answer = UnknownName(name, self.similar(name), may_be_text=True).answer(self._context)
        if answer == JUST_TEXT:
            return None
        return _newcomer(name) if answer == NEW_GUEST else self._context.roster[int(answer)]

    def similar(self, name: str) -> tuple[Member, ...]:
        """The members whose first name this one nearly is."""
        typed = "".join(_words_of(name)[:1])
        alike = (
            member
            for words, members in self._by_name.items()
            if len(words) == 1 and _is_slip(typed, words[0])
            for member in members
        )
        return tuple(alike)[:_MOST_SUGGESTIONS]

    def _picked(self, pick: Pick) -> Person:
        known = self._context.roster.with_user_id(pick.user_id)
        return known or Newcomer(pick.name, pick.username, pick.user_id)

    def _with_username(self, username: str) -> Person:
        key = username.lower()
        if key in self._by_username:
            return self._by_username[key]
        newcomer = _newcomer(username, username)
        # Someone who has no username is often written as `@` and their name.
        namesakes = [member for member in self._by_name.get((key,), ()) if not member.username]
        slips = [self._by_username[other] for other in self._usernames_near(key)]
        if not (similar := tuple(namesakes + slips)[:_MOST_SUGGESTIONS]):
            return self._met.setdefault(key, newcomer)
        answer = UnknownName(f"@{key}", similar).answer(self._context)
        if answer == NEW_GUEST:
            return self._met.setdefault(key, newcomer)
        return self._context.roster[int(answer)]

    def _usernames_near(self, key: str) -> list[str]:
        """One slip leaves the first two letters or the last two alone, or the name is short."""
        ends = self._usernames_by_ends
        near = [*ends.get(key[:2], ()), *ends.get(f"…{key[-2:]}", ()), *ends.get(f"{len(key)}", ())]
        return [other for other in dict.fromkeys(near) if _is_slip(key, other)]

    def _scan_name(self, at: int) -> Named | None:
        line = self._line
        start, words, found = at, (), None  # type: int, tuple[str, ...], Named | None
        if line[at].kind is Kind.NUMBER:
            return None
        while _is_name_part(line[at].kind, line[at].key):
            words += (line[at].key,)
            at += 1
            if not line.continues(at):
                if words in self._teams:
                    found = Named(start, at, self._teams[words], is_team=True)
                elif words in self._by_name and not self._is_filler(start, at, words):
                    found = Named(start, at, tuple(self._by_name[words]), is_name=True)
            if len(words) == _MOST_WORDS:
                break
            at += line[at].key in ("-", "_", ".") and line[at].glued
        return found

    def _is_filler(self, start: int, end: int, words: tuple[str, ...]) -> bool:
        """`the` in `for the host` is not the start of a member called The Dude."""
        if self._line.after(Term.FILLER, start) != end:
            return False
        return not self._line.quote(start, end).istitle() or all(
            _words_of(member.name) != words for member in self._by_name[words]
        )

    @cached_property
    def _met(self) -> dict[str, Newcomer]:
        """So that `@Gus` and `@gus` are one newcomer."""
        return {}

    @cached_property
    def _by_username(self) -> dict[str, Member]:
        return {m.username.lower(): m for m in self._context.roster if m.username}

    @cached_property
    def _usernames_by_ends(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self._by_username:
            for end in (name[:2], f"…{name[-2:]}", *([f"{len(name)}"] if len(name) < 5 else [])):
                index.setdefault(end, []).append(name)
        return index

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], list[Member]]:
        """By the first word of each name, the first two, and so on; else by username."""
        index: dict[tuple[str, ...], list[Member]] = {}
        for member in self._context.roster:
            words = _words_of(member.name)
            for count in range(len(words)):
                index.setdefault(words[: count + 1], []).append(member)
        for username, member in self._by_username.items():
            index.setdefault(_words_of(username), [member])
        return index

    @cached_property
    def _teams(self) -> dict[tuple[str, ...], tuple[Member, ...]]:
        roster = self._context.roster
        return {
            _words_of(name): tuple(roster.successor(member_id) for member_id in member_ids)
            for name, member_ids in self._context.teams.items()
            if member_ids
        }


_MOST_WORDS = 6


def _newcomer(name: str, username: str | None = None) -> Newcomer:
    if len(name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    return Newcomer(name, username)


def _is_name_part(kind: Kind, key: str) -> bool:
    return kind in (Kind.WORD, Kind.NUMBER) or (kind is Kind.MARK and key.isalpha())


@lru_cache(maxsize=8192)
def _words_of(name: str) -> tuple[str, ...]:
    tokens = tokens_of(Typed(name.replace("@", " ")))
    return tuple(token.key for token in tokens if _is_name_part(token.kind, token.key))[
        :_MOST_WORDS
    ]


def _is_slip(typed: str, known: str) -> bool:
    """Whether one slip of the thumb separates two names.

    Names that differ in a digit are numbered on purpose. So are most that differ in one letter of
    three: Dan and Dev are near Ana and Ben by chance.
    """
    if typed == known or abs(len(typed) - len(known)) > 1 or min(len(typed), len(known)) < 3:
        return False
    same = next((n for n, (a, b) in enumerate(zip(typed, known, strict=False)) if a != b), None)
    at = min(len(typed), len(known)) if same is None else same
    ours, theirs = typed[at:], known[at:]
    if len(ours) != len(theirs):
        longer, shorter = sorted((ours, theirs), key=len, reverse=True)
        return longer[1:] == shorter and not longer[0].isdigit()
    if ours[0].isdigit() and theirs[0].isdigit():
        return False
    swapped = ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]
    return swapped or (ours[1:] == theirs[1:] and len(typed) > 3)
