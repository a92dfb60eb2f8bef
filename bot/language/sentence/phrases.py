"""Every phrase that a line could hold, and every token of it that could affect the money."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from bot.language.sentence.dates import ExpenseDates
from bot.language.sentence.grammar import KEPT, Meaning, grammar_of, languages_of
from bot.language.sentence.people import Form, PersonList, PersonRef
from bot.language.sentence.quantities import Quantity, is_numbering
from bot.language.sentence.readings import Doubt, Topic
from bot.language.sentence.slots import Slots
from bot.language.text.ambiguities import Ambiguous, assuming_first_answers
from bot.language.text.line import TokenLine
from bot.language.text.patterns import Capture, Match, PatternNode
from bot.language.text.tokens import TokenKind, tokens_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import CategoryTooLong, TitleTooLong
from bot.language.values.figures import TIMES, may_be_group, rises
from bot.language.values.name_scanner import NameScanner
from bot.language.values.names import name_index
from domain.core.model import limits

# In `with Gus, Hal and Ida`, each name is only seen to be one once the name before it is.
_MOST_UNKNOWN_NAME_ROUNDS = 6


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    meaning: Meaning
    start: int
    end: int
    captures: tuple[Capture, ...] = ()
    is_guess: bool = False

    def value(self, slot: str) -> object:
        return next((each.value for each in self.captures if each.slot == slot), None)

    @property
    def people(self) -> PersonList | None:
        return found if isinstance(found := self.value("people"), PersonList) else None

    @property
    def other(self) -> PersonList | None:
        return found if isinstance(found := self.value("other"), PersonList) else None

    @property
    def quantity(self) -> Quantity | None:
        return found if isinstance(found := self.value("quantity"), Quantity) else None

    @property
    def number(self) -> Quantity:
        """The quantity of a phrase whose patterns all have one."""
        quantity = self.quantity
        assert quantity is not None
        return quantity

    @property
    def count(self) -> Fraction:
        """Its count or percent, or its amount if that is a bare whole number. Else 0."""
        return (self.quantity and self.quantity.value) or Fraction(0)

    @property
    def charged(self) -> Quantity | None:
        return found if isinstance(found := self.value("charged"), Quantity) else None

    @property
    def terms(self) -> tuple[Fraction, ...]:
        return found if isinstance(found := self.value("ratio"), tuple) else ()

    @property
    def is_lone_name(self) -> bool:
        """A bare `Ben` or `Ben's` does not say what part he plays. `@ben` and `Ben and I` do."""
        people = self.people
        if not people or people.has_parts or self.meaning not in (Meaning.NAMED, Meaning.OWNER):
            return False
        is_telling = people.has(Form.MENTION, Form.ALL, Form.OTHERS) or (
            people.has(Form.ME) and len(people.entries) > 1
        )
        return self.meaning is Meaning.OWNER or not is_telling

    def kept(self) -> list[int]:
        """Its tokens that stay in the title."""
        spans = [(each.start, each.end) for each in self.captures if each.slot == "words"]
        if self.meaning is Meaning.REFUND:
            named = [each for each in self.captures if each.slot in ("people", "other")]
            gone = {at for each in named for at in range(each.start, each.end)}
            return [at for at in range(self.start, self.end) if at not in gone]
        if self.meaning in KEPT:
            spans = [(self.start, self.end)]
        return [at for start, end in spans for at in range(start, end)]


def sentences_of(
    typed: Typed, context: ParseContext, *, needs_amount: bool = True
) -> list["Sentence"]:
    """The line in each language that it could be in. Nearly always there is one."""
    keys = (token.key for token in tokens_of(typed))
    languages = languages_of(keys, context.language)
    return [Sentence(typed, context, language, needs_amount) for language in languages]


class Sentence:
    def __init__(
        self, typed: Typed, context: ParseContext, language: str, needs_amount: bool
    ) -> None:

        self.questions: list[Ambiguous] = []
        self.line = TokenLine(typed, assuming_first_answers(context, self.questions), language)
        self.needs_amount = needs_amount
        self.grammar = grammar_of(self.line.language)
        self._require_short_title()
        self.category = self._take_category()
        self.dates = ExpenseDates(self.line)
        self.dates.take_all(needs_amount=needs_amount)

        # Patterns match against a copy, from which idioms and descriptive numbers are removed.
        self._visible = self.line.copy()
        self._slots = Slots(self._visible, self.grammar)
        self.matcher, self.quantities = self._slots.matcher, self._slots.quantities
        self._separate_words()
        self._hide_plain_titles()
        self.quantities.find()
        self._find_people()
        self.phrases = [
            Phrase(Meaning(match.label), at, match.end, match.captures, is_guess)
            for root, is_guess in ((self.grammar.phrases, False), (self.grammar.guesses, True))
            for at, match in self._matches(root)
        ]
        self.flagged = self._flag_tokens()

    def doubt(self, topic: Topic, start: int, end: int) -> Doubt:
        return Doubt(topic, self.line.quote(start, end) or str(self.line))

    def has(self, name: str, start: int = 0, end: int | None = None) -> bool:
        """Whether a word of this class stands between these positions."""
        places = range(start, len(self.line) if end is None else end)
        return any(self.matcher.after(name, at) for at in places)

    def _require_short_title(self) -> None:
        """Checked early, so that a long text is refused before the work of reading it."""
        line, names = self.line, name_index(self.line.context.roster).by_words
        keys = (line[at].key for at in line.untaken() if line[at].is_word)
        loose = sum(key not in TIMES and (key,) not in names for key in keys)
        loose += sum(
            line[at].kind is line[at + 1].kind is TokenKind.NUMBER for at in line.untaken()
        )
        if loose > limits.TITLE_CHARACTERS:
            raise TitleTooLong

    def _take_category(self) -> str | None:
        line = self.line
        for at in line.untaken():
            if line[at].kind is TokenKind.TAG:
                category = line.quote(at, at + 1)[1:].lower()
                if len(category) > limits.CATEGORY_CHARACTERS:
                    raise CategoryTooLong
                line.take(at, at + 1)
                return category
        return None

    def _separate_words(self) -> None:
        """`20pp`, `x2` and `ben-20` are two words each, unlike `330ml`, `2x15` and `7-eleven`."""
        line, names = self._visible, name_index(self.line.context.roster)
        for at in line.untaken():
            if _is_range(line, at) or self.matcher.after("hyphened_pronoun", at):
                line.separate(at)
                line.separate(at + 1)
            if not line[at].is_word or not (line.continues(at) or line.continues(at + 1)):
                continue
            if line[at].key in TIMES and line.continues(at) and line.continues(at + 1):
                continue
            is_name = bool(names.in_any_form(line[at].key)[0])
            if is_name or self.matcher.after("detachable", at):
                for side, step in ((at, -1), (at + 1, 1)):
                    beside = at + step + step * (is_name and line[at + step].key == "-")
                    is_pair = is_name and bool(names.in_any_form(line[beside].key or " ")[0])
                    is_whole = (line[at].key, line[beside].key) in names.by_words
                    if (line[beside].is_number or is_pair) and not is_whole:
                        line.separate(side)
                        line.separate(max(side, beside))

    def _hide_plain_titles(self) -> None:
        for at in self.dates.described:
            self._slots.hide(at, at + 1)
        for at, match in list(self._matches(self.grammar.idioms)):
            self._slots.hide(at, match.end)

    def _find_people(self) -> None:
        """A word that stands where a name would is asked about. It may be a guest or a typo."""
        unknown_names: dict[int, PersonRef] = {}
        asked: set[int] = set()
        scanner = NameScanner(self._visible)
        for _ in range(_MOST_UNKNOWN_NAME_ROUNDS):
            self._slots.people.find(unknown_names)
            self.matcher.clear_cache()
            known = len(unknown_names)
            for _, match in list(self._matches(self.grammar.unknown_names)):
                for slot, start, end, _ in match.captures:
                    if slot == "unknown" and start not in asked:
                        asked.update(range(start, end))
                        if not (person := scanner.ask_about_name(start, end)):
                            break
                        unknown_names[start] = PersonRef(Form.MENTION, start, end, (person,))
            if len(unknown_names) == known:
                return
        self._slots.people.find(unknown_names)
        self.matcher.clear_cache()

    def _matches(self, root: PatternNode) -> Iterator[tuple[int, Match]]:
        line = self._visible
        for at in line.untaken():
            if not line.continues(at):
                for match in self.matcher.matches(root, at):
                    if match.end > at and not line.continues(match.end):
                        yield at, match

    def _flag_tokens(self) -> dict[int, Doubt]:
        """The doubt that each token causes if it stays in the title unexplained."""
        line, people = self._visible, self._slots.people
        flagged: dict[int, Doubt] = {}
        for at, match in self._matches(self.grammar.flagged):
            slotted = {place for each in match.captures for place in range(each.start, each.end)}
            doubt = self.doubt(Topic(match.label), at, match.end)
            flagged |= {place: doubt for place in range(at, match.end) if place not in slotted}
        flagged |= {at: self.doubt(Topic.NAME, at, at + 1) for at in people.unresolved}
        for at, entry in (people.entries | people.owners).items():
            # A member called Bill is not meant by `water bill`.
            is_common_word = entry.form is Form.NAME and line[at].key in self.grammar.known
            if not (is_common_word and line.quote(at, entry.end).islower()):
                flagged[at] = self.doubt(Topic.SHARERS, at, entry.end)
        for at in line.untaken():
            is_free = not (line.continues(at) or line.continues(at + 1) or is_numbering(line, at))
            # `1 200coffee` may lack a space, unlike `5 330ml`.
            lacks_space = may_be_group(line, at) and not self.matcher.after("measure", at + 1)
            if line[at].is_number and (is_free or lacks_space):
                flagged[at] = self.doubt(Topic.AMOUNT, at, at + 1)
        for at, (amount, *_) in self.quantities.amounts.items():
            digits = (each for each in range(at, amount.end) if line[each].is_number)
            flagged.setdefault(next(digits, at), self.doubt(Topic.AMOUNT, at, amount.end))
        for at, percent in self.quantities.percents.items():
            flagged[at] = self.doubt(Topic.PARTS, at, percent.end)
        return flagged


def _is_range(line: TokenLine, dash: int) -> bool:
    """`30-40` is one amount or the other, and never a sum below zero."""
    is_rising = rises(line[dash - 1].key, line[dash + 1].key)
    return line[dash].key == "-" and line.continues(dash) and is_rising
