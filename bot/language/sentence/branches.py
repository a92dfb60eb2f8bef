"""Backtracking: the reader of a parse is run again for each choice that the parse leaves open."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Protocol, TypeVar

from bot.language.sentence.parses import Parse
from bot.language.sentence.people import PersonList, PersonRef
from bot.language.sentence.readings import Doubt, Topic
from bot.language.text.ambiguities import Ambiguous, assuming_first_answers
from bot.language.values.name_scanner import NameMatch, NameScanner
from domain.core.model.members import Person

T = TypeVar("T")

_MOST_BRANCHES = 12


class Inconsistent(Exception):
    """The phrases of a parse contradict each other, so this branch is dropped."""


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Branch:
    """One run over a parse. It notes what was doubted and what was assumed."""

    def __init__(self, parse: Parse, path: tuple[int, ...]) -> None:
        self.parse = parse
        self.sentence = parse.sentence
        self.doubts: list[Doubt] = []
        self.questions: list[Ambiguous] = []
        # Tokens of a phrase that stay in the title after all.
        self.kept: set[int] = set()
        # How far down its lists of options this branch went.
        self.rank = 0
        self.context = assuming_first_answers(self.sentence.line.context, self.questions)
        self.line = self.sentence.line.copy(self.context)
        self._scanner = NameScanner(self.sentence.line.copy(self.context))
        # Whom each doubtful pronoun stands for.
        self._meant: dict[int, NameMatch | Person] = {}
        self._path = path
        self._widths: list[int] = []

    def doubt(self, topic: Topic, span: Span) -> None:
        self.doubts.append(self.sentence.doubt(topic, span.start, span.end))

    def says(self, name: str, span: Span) -> bool:
        """Whether the span has a word of this class."""
        return self.sentence.has(name, span.start, span.end)

    def quote(self, span: Span) -> str:
        return self.sentence.line.quote(span.start, span.end)

    def either(self, topic: Topic, span: Span, *options: T) -> T:
        """Branches on the options, likeliest first, and records a doubt so the speaker is asked."""
        self.doubt(topic, span)
        place: int = self.whichever_fits(*range(len(options)))
        self.rank += place
        return options[place]

    def whichever_fits(self, *options: T) -> T:
        """Branches with no doubt. If several options fit the rest of the sentence, they tie."""
        depth = len(self._widths)
        self._widths.append(len(options))
        return options[self._path[depth] if depth < len(self._path) else 0]

    def persons(self, people: PersonList | None) -> list[Person]:
        """Those who are named. `everyone` and `the others` name nobody."""
        entries = people.entries if people else ()
        return list(dict.fromkeys(each for entry in entries for each in self.named_by(entry)))

    def named_by(self, entry: PersonRef) -> list[Person]:
        if entry.instead and entry.start not in self._meant:
            self._meant[entry.start] = self.either(Topic.NAME, entry, *entry.who, *entry.instead)
        return [
            person
            for who in ((self._meant[entry.start],) if entry.instead else entry.who)
            for person in (self._scanner.people(who) if isinstance(who, NameMatch) else [who])
        ]

    def other_paths(self) -> Iterator[tuple[int, ...]]:
        for depth in range(len(self._path), len(self._widths)):
            before = self._path + (0,) * (depth - len(self._path))
            yield from ((*before, place) for place in range(1, self._widths[depth]))


def branches(parse: Parse, run: Callable[[Branch], T]) -> Iterator[tuple[Branch, T]]:
    paths: list[tuple[int, ...]] = [()]
    for _ in range(_MOST_BRANCHES):
        if not paths:
            return
        branch = Branch(parse, paths.pop(0))
        with suppress(Inconsistent):
            yield branch, run(branch)
        paths += branch.other_paths()
