"""What each `{slot}` of a pattern matches."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from bot.language.sentence.grammar import Grammar
from bot.language.sentence.people import Form, PeopleScanner, PersonList, PersonRef
from bot.language.sentence.quantities import Quantities, Quantity, QuantityKind
from bot.language.text.line import TokenLine
from bot.language.text.patterns import Capture, Matcher
from bot.language.text.tokens import TokenKind
from bot.language.values.currencies import scan_sign
from bot.language.values.date_candidates import scan_date, scan_year
from bot.language.values.name_forms import Case
from bot.language.values.name_scanner import is_separator
from bot.language.values.names import name_index
from domain.core.model import limits

_MOST_WORDS = 4
_MOST_NAME_WORDS = 3
# `3 pizza` counts pizzas as surely as `3 pizzas` does.
_MOST_WITHOUT_PLURAL = 4
_MOST_FEW = 10
# A shorter word that is one letter off a keyword is as likely to be another word.
_SHORTEST_CORRECTED = 5
_CLAUSE_MARKS = frozenset(",;.:!?()-|/")


class Slots:
    """Several slots fill one role: `subject` and `owner` both capture `people`."""

    def __init__(self, line: TokenLine, grammar: Grammar) -> None:
        self._line = line
        self._grammar = grammar
        self._keys = [self._corrected(line[at].key) for at in range(len(line))]
        self.matcher = Matcher(self._keys, grammar.classes, self._scan)
        self.quantities = Quantities(line, grammar, self.matcher)
        self.people = PeopleScanner(line, grammar, self.matcher, self.quantities)

    def hide(self, start: int, end: int) -> None:
        """No pattern sees these tokens any more."""
        self._line.take(start, end)
        self._keys[start:end] = [""] * (end - start)
        self.matcher.clear_cache()

    def is_word(self, at: int) -> bool:
        """Whether a word that could be a title's starts here."""
        return self._line[at].is_word and at not in self.people.taken

    def _corrected(self, key: str) -> str:
        if not _SHORTEST_CORRECTED <= len(key) <= limits.NAME_CHARACTERS:
            return key
        if key in self._grammar.known or (key,) in name_index(self._line.context.roster).by_words:
            return key
        return next(iter(self._grammar.spellings.near(key)), key)

    def _scan(self, slot: str, at: int) -> Iterator[Capture]:
        if slot in _NUMBERS:
            return self._scan_numbers(slot, at)
        return self._scan_words(slot, at) if slot in _WORDS else self._scan_people(slot, at)

    def _scan_people(self, slot: str, at: int) -> Iterator[Capture]:
        role = "other" if slot in _OTHER_PARTY else "people"
        if slot in ("speaker", "to_speaker"):
            me = PersonRef(Form.ME, at, at, (self._line.context.me,))
            yield Capture(role, at, at, PersonList((me,)))
        elif slot == "we":
            yield Capture(role, at, at, PersonList((PersonRef(Form.ALL, at, at),)))
        elif slot in ("owner", "owned"):
            if owner := self.people.owners.get(at):
                yield Capture(role, at, owner.end, PersonList((owner,)))
        else:
            for people in self.people.lists(at):
                if _FITS[slot](people):
                    yield Capture(role, at, people.entries[-1].end, people)

    def _scan_numbers(self, slot: str, at: int) -> Iterator[Capture]:
        quantities = self.quantities
        found: list[Quantity | None] = []
        match slot:
            case "amount" | "charged":
                found += quantities.amounts.get(at, ())
            case "share":
                found += [*quantities.amounts.get(at, ()), quantities.percents.get(at)]
            case "percent":
                found.append(quantities.percents.get(at))
            case "count" | "number":
                found.append(quantities.count(at, whole=slot == "count"))
            case "things":
                count = quantities.count(at)
                found.append(count if count and self._counts(count) else None)
            case "few":
                count = quantities.count(at)
                found.append(count if count and (count.value or 0) <= _MOST_FEW else None)
            case "party":
                heads = self._grammar.parties.get(self._line[at].key)
                found.append(
                    Quantity(QuantityKind.COUNT, at, at + 1, Fraction(heads)) if heads else None
                )
            case "two":
                found.append(Quantity(QuantityKind.COUNT, at, at, Fraction(2)))
            case "ratio":
                if ratio := quantities.ratio(at):
                    yield Capture(slot, at, ratio[1], ratio[0])
            case "year":
                if self._line[at].is_number and scan_year(self._line, at):
                    yield Capture(slot, at, at + 1)
            case "day":
                candidate = scan_date(self._line, at) if "." in self._line[at].key else None
                if (
                    candidate
                    and candidate.is_in_digits
                    and len(self._line[at].key.split(".")[1]) == 2
                ):
                    yield Capture(slot, at, candidate.end, candidate)
        role = slot if slot == "charged" else "quantity"
        yield from (Capture(role, at, each.end, each) for each in found if each)

    def _counts(self, count: Quantity) -> bool:
        if not self.is_word(count.end) or self.matcher.after("no_thing", count.end):
            return False
        is_few = count.value is not None and count.value <= _MOST_WITHOUT_PLURAL
        return is_few or self.quantities.counts_things(count.end)

    def _scan_words(self, slot: str, at: int) -> Iterator[Capture]:
        line = self._line
        match slot:
            case "start":
                before = line[at - 1]
                if before.kind not in (TokenKind.WORD, TokenKind.MENTION) and not line.continues(
                    at
                ):
                    yield Capture(slot, at, at)
            case "end":
                if line[at].kind is TokenKind.GAP or line[at].key in _CLAUSE_MARKS:
                    yield Capture(slot, at, at)
            case "emoji":
                if is_separator(line[at]) and not line[at].key.isascii():
                    yield Capture(slot, at, at + 1)
            case "month_day":
                candidate = scan_date(line, at) if line[at].key in line.vocabulary.months else None
                if candidate and candidate.is_a_day:
                    yield Capture(slot, at, candidate.end)
            case "word" | "words":
                end = at
                for _ in range(1 if slot == "word" else _MOST_WORDS):
                    if not self.is_word(end):
                        break
                    end = self._line.end_of_word(end)
                    yield Capture("words", at, end)
            case "unknown" | "Unknown" | "misspelt":
                if self._may_be_name(slot, at):
                    yield Capture("unknown", at, self._end_of_name(at))

    def _may_be_name(self, slot: str, at: int) -> bool:
        """An unknown word; for `Unknown` one with a capital; for `misspelt` nearly a member."""
        line, key = self._line, self._keys[at] if at < len(self._keys) else ""
        if not self.is_word(at) or scan_sign(line, at) or key.endswith("'s") or line.continues(at):
            return False
        names = name_index(line.context.roster)
        if len(key) < 2:
            is_alone = not (line.continues(at + 1) or self.matcher.after("small_word", at))
            return bool(key and is_alone and names.nicknamed(key))
        if key in self._grammar.known:
            return False
        if slot == "misspelt":
            key = key[: limits.NAME_CHARACTERS]
            return bool(names.near_first_name(key) or names.nicknamed(key))
        return slot == "unknown" or line.quote(at, at + 1).istitle()

    def _end_of_name(self, at: int) -> int:
        """`Gus Kay` is one name."""
        end = self._line.end_of_word(at)
        for _ in range(_MOST_NAME_WORDS - 1):
            if self._may_be_name("Unknown", at) and self._may_be_name("Unknown", end):
                end = self._line.end_of_word(end)
        return end


def _is_in(people: PersonList, *cases: Case) -> bool:
    return not people.has_parts and people.entries[0].case in cases


_OTHER_PARTY = ("object", "owned", "clitic", "recipient", "possessor", "to_speaker")
_OBLIQUE = (Case.GENITIVE, Case.DATIVE, Case.OTHER)
_FITS: dict[str, Callable[[PersonList], bool]] = {
    "people": lambda people: True,
    "holder": lambda people: people.is_closed and not people.has_parts,
    "subject": lambda people: people.is_closed and _is_in(people, Case.ANY, Case.NOMINATIVE),
    "object": lambda people: people.is_closed and _is_in(people, Case.ANY, *_OBLIQUE),
    "clitic": lambda people: people.is_just(Form.ME, Form.PRONOUN) and _is_in(people, *_OBLIQUE),
    "dative": lambda people: people.is_closed and _is_in(people, Case.DATIVE),
    "genitive": lambda people: people.is_just(Form.NAME) and _is_in(people, Case.GENITIVE),
    "recipient": lambda people: people.is_closed and _is_in(people, Case.DATIVE),
    "possessor": lambda people: people.is_just(Form.NAME) and _is_in(people, Case.GENITIVE),
    "others": lambda people: people.is_just(Form.OTHERS),
    "listed": lambda people: people.is_just(Form.NAME, Form.MENTION, Form.ME),
    "person": lambda people: len(people.entries) == 1 and _is_in(people, Case.ANY, Case.NOMINATIVE),
    "itemised": lambda people: people.has_parts,
    "name": lambda people: people.is_just(Form.NAME) and not people.has_parts,
    "myself": lambda people: people.is_just(Form.ME) and not people.has_parts,
}
_NUMBERS = (
    "amount", "charged", "share", "percent", "count", "number", "things", "few", "party", "two",
    "ratio", "year", "day",
)  # fmt: skip
_WORDS = ("start", "end", "emoji", "month_day", "word", "words", "unknown", "Unknown", "misspelt")
