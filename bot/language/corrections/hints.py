"""Whether a reply that was not understood may still be a correction.

It may if it has a figure, a member's name or a money word. Those do not count in a question, in a
pleasantry or in talk of another time. A needless answer costs little, whereas silence after a
correction looks like agreement, so anything else that has one is answered.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from bot.language.corrections.segments import CorrectionWord
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind, keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Talk, Term
from bot.language.values.amounts import scan_amount
from bot.language.values.currencies import scan_sign
from bot.language.values.name_scanner import NameScanner
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal

_ENDS_A_SENTENCE = frozenset(".!?")
_ENDS_A_PART = frozenset(",;")
_HOURS = 24


class Hint(StrEnum):
    MONEY = "hint.money"
    # Says that something is wrong, and counts even in a joke.
    FAULT = "hint.fault"
    PLEASANTRY = "hint.pleasantry"
    # If a reply has laughter, its names, counts and money words are ignored.
    LAUGHTER = "hint.laughter"
    OTHER_TIME = "hint.other_time"
    # After a name, it shows that the person is only spoken to.
    YOU = "hint.you"
    BUT = "hint.but"


_MONEY_WORDS = (Hint.MONEY, Term.EXCEPT, Term.YESTERDAY)


@dataclass(frozen=True, slots=True)
class Hints:
    # None stands for a figure that is no amount, as in `15%`.
    figures: tuple[Money | None, ...]
    has_name: bool
    has_money_word: bool

    def __bool__(self) -> bool:
        return bool(self.figures) or self.has_name or self.has_money_word

    def likely_total(self, old: Money) -> Money | None:
        """The only figure, if it is nobody's own and is near enough to the old total."""
        new = self.figures[0] if len(self.figures) == 1 and not self.has_name else None
        is_near = new and new.currency == old.currency and old.minor < 2 * new.minor < 4 * old.minor
        return new if is_near else None


def read_hints(typed: Typed, context: ParseContext, shown: Collection[Money] = ()) -> Hints:
    """`shown` are the amounts on the card. Repeating one of them is no hint."""
    line = TokenLine(typed, context)
    scanner, is_joke = NameScanner(line), line.has(Hint.LAUGHTER)
    figures: list[Money | None] = []
    has_name = has_money_word = False
    for part in _parts(line):
        if line.has(Hint.OTHER_TIME, among=part) or _is_just_talk(line, part):
            continue
        is_pleasant = line.has(Hint.PLEASANTRY, Talk.THANKS, among=part)
        figures += _figures(line, part, only_prices=is_pleasant or is_joke)
        has_money_word |= line.has(Hint.FAULT, among=part)
        if not (is_pleasant or is_joke):
            has_name |= any(_speaks_of(line, scanner, part, at) for at in part)
            has_money_word |= line.has(*_MONEY_WORDS, among=part) or _has_other_currency(line, part)
    known = {abs(amount) for amount in shown}
    return Hints(tuple(each for each in figures if each not in known), has_name, has_money_word)


def _parts(line: TokenLine) -> Iterator[range]:
    """The stretches between commas and `but`, in all sentences that are not questions."""
    start = 0
    for end in range(len(line)):
        if line[end].key in _ENDS_A_SENTENCE or end == len(line) - 1:
            if not _is_question(line, range(start, end + 1)):
                cuts = [
                    at
                    for at in range(start, end + 1)
                    if line[at].key in _ENDS_A_PART or line.after(Hint.BUT, at)
                ]
                yield from map(range, (start, *cuts), (*cuts, end + 1))
            start = end + 1


def _is_question(line: TokenLine, sentence: range) -> bool:
    start = line.skip_all(sentence.start, Talk.POLITE)
    # `Didn't eat any` only starts like one.
    opens_as_one = line.after(Talk.ASKING, start) > line.after(Hint.MONEY, start)
    return opens_as_one or any(line[at].key in ("?", "¿") for at in sentence)


def _is_just_talk(line: TokenLine, part: range) -> bool:
    end = line.after(CorrectionWord.TALK, line.skip_all(part.start))
    return bool(end) and line.skip_all(end) >= part.stop


def _figures(line: TokenLine, part: range, *, only_prices: bool) -> Iterator[Money | None]:
    context, end = line.context, 0
    for at in part:
        if at < end or not line[at].is_number or _is_time_or_measure(line, at):
            continue
        money, is_price = None, not line[at].key.isdecimal()
        with suppress(Refusal, Ambiguous):
            signed = scan_sign(line, at - 1) and scan_amount(line, at - 1)
            if amount := signed or scan_amount(line, at):
                end, is_price = amount.end, is_price or bool(amount.signs)
                money = abs(amount.money(context.currency, context))
        if is_price or not only_prices:
            yield money


def _is_time_or_measure(line: TokenLine, at: int) -> bool:
    """As in `at 8`, `8:30`, `5 min`, `10/10` and `10 out of 10`."""
    key, before, after = line[at].key, line[at - 1], line[at + 1]
    # `after` gives 0 for no match, which must not pass for a word that ends at the start.
    is_hour = at > 0 and key.isdecimal() and len(key) <= 2 and int(key) <= _HOURS
    earlier = range(max(at - 3, 0), at + 1)
    return bool(
        (is_hour and any(line.after(CorrectionWord.AT, start) == at for start in earlier))
        or any(line.after(CorrectionWord.UNIT, start) in (at, at + 1) for start in earlier if at)
        or line.after(CorrectionWord.UNIT, at + 1)
        or (after.key == ":" and line.continues(at + 1))
        or (before.key == ":" and line.continues(at))
        or (after.key == "/" and line[at + 2].key == "10")
        or (before.key == "/" and key == "10")
    )


def _speaks_of(line: TokenLine, scanner: NameScanner, part: range, at: int) -> bool:
    """Whether someone else is named here, other than to call them."""
    if line.after(Term.ME, at):
        return False
    if not (named := scanner.scan(at)):
        owner = line[at].key.removesuffix("'s")
        return any(keys_of(member.name)[:1] == (owner,) for member in line.context.roster)
    is_first = line.skip_all(part.start, Talk.POLITE) >= at
    is_alone = is_first and line.skip_all(named.end) >= part.stop
    is_ping = is_first and line[at].kind is TokenKind.MENTION
    return not (is_alone or is_ping or line.after(Hint.YOU, named.end))


def _has_other_currency(line: TokenLine, part: range) -> bool:
    signs = (found[0] for at in part if (found := scan_sign(line, at)))
    own = line.context.currency
    return any(not (sign.may_be_text or (own and sign.fits(own))) for sign in signs)
