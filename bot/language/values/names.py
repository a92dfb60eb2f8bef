"""A group's members by name and by username, exactly or nearly."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import groupby

from bot.language.text.tokens import Token, TokenKind, tokens_of
from bot.language.text.typed import Typed
from bot.language.values.name_forms import Case, plain_forms, sound_of
from domain.core.model.members import Member, Roster

NameWords = tuple[str, ...]

MOST_WORDS = 6


class NameIndex:
    """Each index is built when it is first needed: most expenses name nobody."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        # Undoing the addition of a guest leaves their row, which must not match a name.
        self._members = [m for m in roster if m.has_joined or m.username or not m.is_guest]

    @cached_property
    def by_username(self) -> dict[str, Member]:
        return {member.username.lower(): member for member in self._roster if member.username}

    @cached_property
    def by_words(self) -> dict[NameWords, list[Member]]:
        """By the first word of each name, by the first two, and so on; else by username."""
        index: dict[NameWords, list[Member]] = {}
        for member in self._members:
            words = words_of(member.name)
            for count in range(len(words)):
                index.setdefault(words[: count + 1], []).append(member)
        for username, member in self.by_username.items():
            index.setdefault(words_of(username), [member])
        return self._former_names() | index

    def _former_names(self) -> dict[NameWords, list[Member]]:
        """People go on using a merged guest's name, and may edit a message that has it."""
        index: dict[NameWords, list[Member]] = {}
        for guest in self._roster.with_merged:
            if guest.merged_into:
                words, member = words_of(guest.name), self._roster.successor(guest.id)
                for count in range(len(words)):
                    if member not in (known := index.setdefault(words[: count + 1], [])):
                        known.append(member)
        return index

    def in_any_form(self, word: str) -> tuple[list[Member], Case]:
        """Those whose first name this is, as it stands, inflected or in the other script."""
        forms = list(plain_forms(word))
        for form, case in forms:
            if members := self.by_words.get((form,)):
                return members, case
        for form, case in forms:
            if members := self._by_sound.get((sound_of(form), not word.isascii())):
                return members, case
        return [], Case.ANY

    @cached_property
    def _by_sound(self) -> dict[tuple[str, bool], list[Member]]:
        """By the sound of the first name, and whether it is written in ASCII."""
        index: dict[tuple[str, bool], list[Member]] = {}
        for member in self._members:
            for name in words_of(member.name)[:1]:
                index.setdefault((sound_of(name), name.isascii()), []).append(member)
        return index

    def near_username(self, username: str) -> list[Member]:
        return [self.by_username[known] for known in self._usernames.near(username)]

    def near_first_name(self, word: str) -> list[Member]:
        near = self._first_names.near(word)
        if not word.isascii():
            sounds = (sound_of(form) for form, _ in plain_forms(word))
            near += (known for sound in sounds for known in self._first_names.near(sound))
        return [member for known in near for member in self.by_words[known,]]

    def nicknamed(self, word: str) -> list[Member]:
        """Those whose first name starts with this, or is this but for an ending: `B`, `Benji`."""
        return [
            member
            for member in self._members
            for name in words_of(member.name)[:1]
            if (name.startswith(word) and len(word) != 2)
            or (len(name) > 2 and name in (word[:-1], word[:-2]))
        ]

    def mistyped(self, word: str) -> list[Member]:
        """Those whose first name this is but for two letters swapped or one doubled."""
        return [
            member
            for known in self._first_names.near(word)
            if sorted(word) == sorted(known) or _undoubled(word) == _undoubled(known)
            for member in self.by_words[known,]
        ]

    @cached_property
    def _usernames(self) -> "Spellings":
        return Spellings(self.by_username)

    @cached_property
    def _first_names(self) -> "Spellings":
        return Spellings(words[0] for words in self.by_words if len(words) == 1)


@lru_cache(maxsize=4)
def name_index(roster: Roster) -> NameIndex:
    """The lines of one message share their indexes."""
    return NameIndex(roster)


def is_name_part(token: Token) -> bool:
    return token.kind in (TokenKind.WORD, TokenKind.NUMBER) or (
        token.kind is TokenKind.MARK and token.key.isalpha()
    )


@lru_cache(maxsize=4096)
def words_of(name: str) -> NameWords:
    """Without the emoji and marks that decorate a name."""
    tokens = tokens_of(Typed(name.replace("@", " ")))
    return tuple(token.key for token in tokens if is_name_part(token))[:MOST_WORDS]


class Spellings:
    """Finds typos: words one edit apart are equal once at most one letter is dropped from each."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_remainder: dict[str, list[str]] = {}
        for word in words:
            for remainder in _remainders(word):
                self._by_remainder.setdefault(remainder, []).append(word)

    def near(self, typed: str) -> list[str]:
        close = (word for rest in _remainders(typed) for word in self._by_remainder.get(rest, ()))
        return [word for word in dict.fromkeys(close) if _is_typo(typed, word)]


def _undoubled(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word)]


def _remainders(word: str) -> list[str]:
    """Digits are never dropped, since `user1` is not a typo of `user2`."""
    return [word] + [word[:at] + word[at + 1 :] for at, c in enumerate(word) if not c.isdecimal()]


def _is_typo(typed: str, known: str) -> bool:
    """A letter added, missing or wrong, or two swapped. Ken is not a typo of Ben, though."""
    if typed == known or min(len(typed), len(known)) < 3:
        return False
    if len(typed) != len(known):
        return True
    first, *others = (at for at, letter in enumerate(typed) if letter != known[at])
    if not others:
        return first > 0 or len(typed) > 3
    return others == [first + 1] and sorted(typed) == sorted(known)
