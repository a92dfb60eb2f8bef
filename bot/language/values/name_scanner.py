"""Who a mention or a name in a line stands for."""

from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from bot.language.text.ambiguities import JUST_TEXT, NEW_GUEST, UnknownName, WhichMember
from bot.language.text.line import TokenLine
from bot.language.text.tokens import Token, TokenKind
from bot.language.text.unreadable import NameTooLong
from bot.language.text.vocabulary import Term
from bot.language.values.name_forms import Case
from bot.language.values.names import MOST_WORDS, NameWords, is_name_part, name_index, words_of
from domain.core.model import limits
from domain.core.model.members import Member, Newcomer, Person

_MOST_SUGGESTIONS = 4
_MOST_SEPARATORS = 8


class NameMatch(NamedTuple):
    """A run of tokens that names someone. `NameScanner.people` resolves it, and may ask who."""

    start: int
    end: int
    # Empty for a mention, which is looked up only when it is taken.
    members: tuple[Member, ...] = ()
    is_team: bool = False
    # A bare name, which unlike a mention or `me` could be a word of the title.
    is_name: bool = False
    case: Case = Case.ANY
    # The name is only close to those of `members`.
    is_typo: bool = False


class NameScanner:
    def __init__(self, line: TokenLine) -> None:
        self._line = line
        self._context = line.context
        self._names = name_index(line.context.roster)
        # So that `@Gus` and `@gus` are one newcomer.
        self._newcomers: dict[str, Newcomer] = {}

    def scan(self, at: int) -> NameMatch | None:
        line = self._line
        kind = line[at].kind
        if kind is TokenKind.MENTION:
            return NameMatch(at, at + 1) if self._is_mention(at) else None
        if kind is TokenKind.WORD and (end := line.after(Term.ME, at)):
            return NameMatch(at, end, (self._context.me,))
        if kind not in (TokenKind.WORD, TokenKind.MARK):
            return None
        named = self._scan_name(at)
        if named and (named.is_team or named.end > at + 1):
            return named
        return (kind is TokenKind.WORD and self._scan_form(at)) or named

    def scan_next(self, end: int) -> NameMatch | None:
        """The next name of a list."""
        return self.scan(self.after_separators(end))

    def after_separators(self, at: int) -> int:
        """Past the commas, emoji and `and` between two names."""
        for _ in range(_MOST_SEPARATORS):
            end = self._line.after(Term.AND, at) or at + is_separator(self._line[at])
            if end == at:
                break
            at = end
        return at

    def people(self, named: NameMatch) -> list[Person]:
        if not named.members:
            return [self._mentioned(named.start)]
        if named.is_team or len(named.members) == 1:
            return list(named.members)
        place = f"{crc32(str(self._line).encode())}:{named.start}"
        question = WhichMember(self._line.quote(named.start, named.end), named.members, place)
        return [self._context.roster[int(question.answer(self._context))]]

    def is_declined(self, at: int) -> bool:
        """Whether a name here has a case ending: `заплатил Ане` is "paid to Аня"."""
        named = self.scan(at)
        return named is not None and named.case not in (Case.ANY, Case.NOMINATIVE)

    def ask_about_name(self, start: int, end: int) -> Person | None:
        """Asks about a name that nobody has. None if it turns out to be part of the title."""
        name = self._line.quote(start, end)
        answer = UnknownName(name, self.similar(start), may_be_text=True).answer(self._context)
        if answer == JUST_TEXT:
            return None
        return self._newcomer(name) if answer == NEW_GUEST else self._context.roster[int(answer)]

    def similar(self, at: int) -> tuple[Member, ...]:
        """The members whose first name this word nearly is."""
        word = self._line[at].key[: limits.NAME_CHARACTERS]
        return _suggestions(self._names.near_first_name(word) or self._names.nicknamed(word))

    def _is_mention(self, at: int) -> bool:
        """`@ana's gift` and `coffee@work` are titles."""
        line = self._line
        if line[at + 1].key == "'" and line[at + 1].glued and line[at + 2].key == "s":
            return False
        in_word = line[at].glued and line[at - 1].is_word and not line[at].pick
        return not in_word or line[at].key[1:] in self._names.by_username

    def _mentioned(self, at: int) -> Person:
        roster, token = self._context.roster, self._line[at]
        if pick := token.pick:
            known = roster.with_user_id(pick.user_id)
            return known or Newcomer(pick.name, pick.username, pick.user_id)
        name, key = self._line.quote(at, at + 1)[1:], token.key[1:]
        if key in self._names.by_username:
            return self._names.by_username[key]

        # People also put `@` before a plain name, in any script.
        is_username = name.isascii()
        newcomer = self._newcomer(name, name if is_username else None)
        similar = self._names.in_any_form(key)[0] + self._names.near_username(key)
        if is_username and not similar:
            return newcomer
        answer = UnknownName(f"@{name}", _suggestions(similar)).answer(self._context)
        return newcomer if answer == NEW_GUEST else roster[int(answer)]

    def _newcomer(self, name: str, username: str | None = None) -> Newcomer:
        if len(name) > limits.NAME_CHARACTERS:
            raise NameTooLong
        return self._newcomers.setdefault(name.casefold(), Newcomer(name, username))

    def _scan_name(self, start: int) -> NameMatch | None:
        """The longest name or team that starts here."""
        line, by_words = self._line, self._names.by_words
        words: NameWords = ()
        found, at = None, start
        while is_name_part(line[at]) and len(words) < MOST_WORDS:
            words += (line[at].key,)
            at += 1
            if words in self._teams and not line.continues(at):
                found = NameMatch(start, at, self._teams[words], is_team=True)
            elif words in by_words and not (line.continues(at) or self._is_filler(start, words)):
                found = NameMatch(start, at, tuple(by_words[words]), is_name=True)
            elif words not in by_words and not line.continues(at) and not self._opens_team(words):
                break
            at += line[at].key in ("-", "_", ".") and line[at].glued
        return found

    def _scan_form(self, at: int) -> NameMatch | None:
        line = self._line
        members, case = self._names.in_any_form(line[at].key)
        if not members or line.continues(at + 1) or line.after(Term.FILLER, at):
            return None
        return NameMatch(at, at + 1, tuple(members), is_name=True, case=case)

    def _opens_team(self, words: NameWords) -> bool:
        return any(team[: len(words)] == words for team in self._long_teams)

    def _is_filler(self, at: int, words: NameWords) -> bool:
        """`the` in `for the host` does not name a member called The Dude."""
        if len(words) > 1 or not self._line.after(Term.FILLER, at):
            return False
        return not self._line.quote(at, at + 1).istitle() or all(
            words_of(member.name) != words for member in self._names.by_words[words]
        )

    @cached_property
    def _teams(self) -> dict[NameWords, tuple[Member, ...]]:
        roster = self._context.roster
        return {
            words_of(name): tuple(roster.successor(member_id) for member_id in member_ids)
            for name, member_ids in self._context.teams.items()
            if member_ids
        }

    @cached_property
    def _long_teams(self) -> list[NameWords]:
        return [words for words in self._teams if len(words) > 1]


def _suggestions(members: list[Member]) -> tuple[Member, ...]:
    return tuple(dict.fromkeys(members))[:_MOST_SUGGESTIONS]


def is_separator(token: Token) -> bool:
    return token.is_emoji or token.key in (",", ";", "/")
