"""The best ways to explain a line by phrases that do not overlap."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from bot.language.sentence.grammar import AMOUNTS, VERBS, Meaning
from bot.language.sentence.phrases import Phrase, Sentence
from bot.language.sentence.readings import Doubt, Topic

# The cost of a parse is mostly that of the tokens it leaves unexplained. A plain word costs 100.
WORD = 100
FLAGGED = 800
_PHRASE = 10
_GUESS = 300
_SECOND_AMOUNT = 250
_LONE_NAME = 150
# The `2` of `2 pizzas`, taken for the amount.
_COUNT_AS_AMOUNT = 150
# `60/40` or a part of it, taken for the amount of a text that needs none.
_RATIO_AS_AMOUNT = 250
_MOST_COUNTED_FIRST = 12
# A number is read as a day only if it fits neither a count nor a price.
_COSTS = {Meaning.DAY: 30}

_WIDEST_BEAM = 60
_NARROWEST_BEAM = 3
# The beam narrows as a line grows, so that no line takes long.
_STEPS = 1500

_TOPICS = {
    Topic.AMOUNT: (Meaning.AMOUNT, Meaning.TOTAL, Meaning.COUNT, Meaning.HEADS),
    Topic.PER_HEAD: (Meaning.EACH, Meaning.PER_HEAD, Meaning.PER_THING),
    Topic.EXTRA: (Meaning.SURCHARGE, Meaning.DISCOUNT, Meaning.INCLUDED),
    Topic.PAYER: (Meaning.PAYER, Meaning.SPENT),
    Topic.SHARERS: (Meaning.WITH, Meaning.FOR, Meaning.ONLY, Meaning.EXCEPT),
    Topic.PARTS: (Meaning.PART, Meaning.SHARE, Meaning.OWN_PART, Meaning.WEIGHT, Meaning.REST),
    Topic.DATE: (Meaning.DAY,),
}
_TOPIC_OF = {meaning: topic for topic, meanings in _TOPICS.items() for meaning in meanings}


@dataclass(frozen=True, slots=True)
class Parse:
    sentence: Sentence
    phrases: tuple[Phrase, ...]
    cost: int

    def all(self, *meanings: Meaning) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.meaning in meanings]

    @property
    def amounts(self) -> list[Phrase]:
        """Some verbs hold their amount: `paid 20 for Ben`."""
        return [each for each in self.phrases if each.meaning in AMOUNTS + VERBS and each.quantity]

    def taken(self) -> set[int]:
        """The tokens that are no part of the title."""
        spanned = {at for phrase in self.phrases for at in range(phrase.start, phrase.end)}
        return spanned - {at for phrase in self.phrases for at in phrase.kept()}

    def title_words(self, start: int = 0, end: int | None = None) -> list[int]:
        """The positions of the title's words in this range, without small words."""
        sentence, taken = self.sentence, self.taken()
        return [
            at
            for at in range(start, len(sentence.line) if end is None else end)
            if sentence.line[at].is_word
            and at not in taken
            and not sentence.matcher.after("small_word", at)
        ]

    def follows_a_bill(self, phrase: Phrase) -> bool:
        """Whether a title and an amount come before it."""
        has_amount = any(each.start < phrase.start for each in self.amounts)
        return has_amount and bool(self.title_words(0, phrase.start))

    def doubts(self) -> list[Doubt]:
        """One for each guess, and for each flagged token that no phrase explains."""
        sentence = self.sentence
        guessed = [
            sentence.doubt(_TOPIC_OF.get(phrase.meaning, Topic.KIND), phrase.start, phrase.end)
            for phrase in self.phrases
            if phrase.is_guess
        ]
        explained = {at for phrase in self.phrases for at in _explained(phrase)}
        left = [doubt for at, doubt in sorted(sentence.flagged.items()) if at not in explained]
        return left + guessed


class _Partial(NamedTuple):
    cost: int
    phrases: tuple[Phrase, ...]
    has_amount: bool


def parses_of(sentence: Sentence) -> list[Parse]:
    """A beam search from left to right. The cheapest comes first."""
    length = len(sentence.line)
    width = max(_NARROWEST_BEAM, min(_WIDEST_BEAM, _STEPS // (length or 1)))
    loose = [_loose_cost(sentence, at) for at in range(length)]
    starting = defaultdict(list)
    for phrase in sentence.phrases:
        starting[phrase.start].append((phrase, _cost(sentence, phrase, loose), _digest(phrase)))

    # Of the parses that say the same, with or without an optional word, the cheapest is kept.
    beams: list[dict[int, _Partial]] = [{} for _ in range(length + 1)]
    beams[0][0] = _Partial(0, (), False)

    def offer(at: int, digest: int, partial: _Partial) -> None:
        if digest not in beams[at] or partial.cost < beams[at][digest].cost:
            beams[at][digest] = partial

    for at in range(length):
        for digest, partial in sorted(beams[at].items(), key=lambda pair: pair[1].cost)[:width]:
            offer(at + 1, digest, partial._replace(cost=partial.cost + loose[at]))
            for phrase, cost, added in starting[at]:
                is_amount = phrase.meaning is Meaning.AMOUNT
                cost += partial.cost + _SECOND_AMOUNT * (is_amount and partial.has_amount)
                longer = _Partial(cost, (*partial.phrases, phrase), partial.has_amount or is_amount)
                offer(phrase.end, hash((digest, added)), longer)

    best = sorted(beams[length].values(), key=lambda partial: partial.cost)[:width]
    found = {partial.phrases: partial.cost for partial in best}
    # The beam may have dropped the simplest parses: one amount, with the rest as its title.
    for phrase in [each for each in sentence.phrases if each.meaning is Meaning.AMOUNT][:width]:
        outside = sum(loose) - sum(loose[phrase.start : phrase.end])
        found.setdefault((phrase,), outside + _cost(sentence, phrase, loose))
    found.setdefault((), sum(loose))
    ranked = sorted(found.items(), key=lambda pair: pair[1])
    return [Parse(sentence, phrases, cost) for phrases, cost in ranked]


def _explained(phrase: Phrase) -> set[int]:
    """A `{word}` in a pattern stands for a title's word, and explains nothing."""
    words = [each for each in phrase.captures if each.slot == "words"]
    loose = {at for each in words for at in range(each.start, each.end)}
    return set(range(phrase.start, phrase.end)) - loose


def _digest(phrase: Phrase) -> int:
    filled = tuple(each[:3] for each in phrase.captures if each.value is not None)
    return hash((phrase.meaning, phrase.is_guess, filled))


def _loose_cost(sentence: Sentence, at: int) -> int:
    if at in sentence.flagged:
        # Of two numbers, the one with decimals or a currency is likelier the amount.
        amounts = sentence.quantities.amounts
        starts = (start for start in (at, at - 1) if start in amounts)
        is_priced = any(amounts[start][0].value is None for start in starts)
        return FLAGGED + WORD * (is_priced and sentence.line[at].is_number)
    is_word = sentence.line[at].is_word
    return WORD if is_word and not sentence.matcher.after("and", at) else 0


def _cost(sentence: Sentence, phrase: Phrase, loose: list[int]) -> int:
    explained, line = _explained(phrase), sentence.line
    cost = _PHRASE + _GUESS * phrase.is_guess + _COSTS.get(phrase.meaning, 0)
    cost += _LONE_NAME * phrase.is_lone_name
    is_harmless = phrase.meaning in (Meaning.HARMLESS, Meaning.HONOREE, Meaning.REFUND)
    for at in phrase.kept():
        is_count = phrase.quantity and phrase.quantity.start <= at < phrase.quantity.end
        if at not in explained:
            cost += loose[at]
        elif line[at].is_word and not (is_count or (is_harmless and at in sentence.flagged)):
            cost += min(WORD, loose[at])
    if phrase.meaning is Meaning.AMOUNT and is_like_a_count(sentence, phrase, _MOST_COUNTED_FIRST):
        cost += _COUNT_AS_AMOUNT
    if phrase.meaning is Meaning.AMOUNT and not sentence.needs_amount:
        ratios = (each for each in sentence.phrases if each.meaning is Meaning.RATIO)
        cost += _RATIO_AS_AMOUNT * any(each.start <= phrase.start < each.end for each in ratios)
    return cost


def is_like_a_count(sentence: Sentence, phrase: Phrase, most: int) -> bool:
    quantity = phrase.quantity
    if not quantity or quantity.value is None:
        return False
    if sentence.matcher.after("unit", phrase.end):
        return quantity.value <= _MOST_COUNTED_FIRST or most == _MOST_COUNTED_FIRST
    return quantity.value <= most and sentence.quantities.counts_things(phrase.end)
