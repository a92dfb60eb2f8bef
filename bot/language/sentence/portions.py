"""How much of an expense each person paid and is to bear."""

from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction

from bot.language.sentence.branches import Branch, Inconsistent
from bot.language.sentence.grammar import ADJUSTMENTS, Meaning
from bot.language.sentence.money import ExpenseMoney
from bot.language.sentence.people import Form
from bot.language.sentence.price import Price
from bot.language.sentence.quantities import Quantity, QuantityKind
from bot.language.sentence.readings import Topic
from bot.language.sentence.roles import Roles, StatedPart
from bot.language.text.unreadable import BadPart
from domain.core.model.members import Person
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.splits import Portion, in_proportion


class Remainder(Enum):
    """Who bears what the parts leave."""

    OTHERS = auto()  # those who have no part
    ALL = auto()  # those who have one too, on top of it
    PAYER = auto()


class Portions:
    def __init__(
        self, branch: Branch, roles: Roles, money: ExpenseMoney, price: Price | None
    ) -> None:
        self._branch = branch
        self._roles = roles
        self._money = money
        self._price = price
        self._total = abs(price.amount.minor) if price else None
        self._exact: dict[Person, Fraction] = defaultdict(Fraction)
        self._percent: dict[Person, Fraction] = defaultdict(Fraction)
        self._extra: dict[Person, Fraction] = defaultdict(Fraction)
        self._named = dict(roles.named)
        self._everyone, self._with_payer = roles.everyone, roles.with_payer

    def added_to(self, reading: ExpenseReading) -> ExpenseReading:
        payers, sharers = self._payers(), self._sharers()
        return replace(
            reading,
            payers=payers,
            sharers=sharers,
            everyone=self._everyone,
            with_payer=self._with_payer,
            excluded=tuple(self._roles.excluded),
        )

    def _payers(self) -> tuple[Portion[Person], ...]:
        branch, said, me = self._branch, self._roles.payers, self._branch.context.me
        portions = tuple(self._paid(person, quantity) for person, quantity in said.items())
        phrases = [each for each in branch.parse.all(Meaning.PAYER) if each.quantity]
        if not phrases or not self._price or not self._total:
            return portions
        paid = {each.who: self._size(each) for each in portions if not each.shares_the_rest}
        is_base = sum(paid.values()) == abs(self._price.base)
        if len(said) == 1 and (is_base or sum(paid.values()) == self._total):
            return tuple(map(Portion, said))
        left = self._total - sum(paid.values())
        if left < 0 or (not left and len(paid) < len(said)):
            raise Inconsistent
        if not left or len(paid) < len(said):
            return portions
        if len(said) > 1 and is_base:
            branch.doubt(Topic.PAYER, phrases[0])
            return in_proportion(paid)
        if me in said:
            raise Inconsistent
        branch.doubt(Topic.PAYER, phrases[0])
        return (*portions, Portion(me))

    def _paid(self, person: Person, quantity: Quantity | None) -> Portion[Person]:
        if quantity is None:
            return Portion(person)
        if quantity.unit is QuantityKind.COUNT:
            return Portion(person, weight=quantity.value)
        if quantity.unit is QuantityKind.PERCENT:
            return Portion(person, percent=quantity.value)
        return self._exactly(Portion(person), abs(self._money.minor(quantity)))

    def _sharers(self) -> tuple[Portion[Person], ...]:
        roles = self._roles
        for part in roles.parts:
            self._add(
                part, self._percent if part.quantity.unit is QuantityKind.PERCENT else self._exact
            )
        for part in roles.extras:
            if part.quantity.unit is QuantityKind.PERCENT:
                raise Inconsistent
            self._add(part, self._extra)
        is_worded = roles.rest or any(part.is_worded for part in roles.parts + roles.extras)
        if is_worded and (spread := self._settle_remainder()):
            return spread
        people = dict.fromkeys((*self._named, *self._exact, *self._percent, *self._extra))
        if any(extra.denominator != 1 for extra in self._extra.values()):
            return self._spelled_out([*people])
        return tuple(map(self._portion, people))

    def _add(self, part: StatedPart, sizes: dict[Person, Fraction]) -> None:
        quantity = part.quantity
        size = self._money.minor(quantity) if quantity.amount else quantity.value or Fraction(0)
        is_refund = self._price and self._price.amount.minor < 0
        if size < 0 and sizes is not self._extra:
            if not (is_refund or part.is_worded):
                line = self._branch.sentence.line
                raise BadPart(line.quote(quantity.start - 2, quantity.end))
            size = -size
        for person in part.who:
            # Two phrases may both be about Ben, but a bare `Ben 20` is all that he had.
            if person in sizes and part.phrase.meaning in (Meaning.BARE_PART, Meaning.SHARE):
                self._branch.doubt(Topic.PARTS, part.phrase)
            sizes[person] += size if part.is_for_each else size / len(part.who)

    def _settle_remainder(self) -> tuple[Portion[Person], ...] | None:
        """Parts that are said in words must add up, or say where the rest goes."""
        branch, roles, total = self._branch, self._roles, self._total
        if not (roles.parts or roles.extras):
            raise Inconsistent  # Weights leave no rest.
        first = (roles.parts + roles.extras)[0].phrase
        holders = {*self._exact, *self._percent}
        fixed = sum((*self._exact.values(), *self._extra.values()), Fraction(0))
        percent = sum(self._percent.values(), Fraction(0))
        if total is None:
            # In a correction, `33 for all` is a new amount.
            if len(roles.parts) == 1 and self._exact and first.captures[0].slot == "quantity":
                raise Inconsistent
            left = 0 if len(holders) > 1 and not percent and not roles.rest else 100 - percent
        else:
            left = total - fixed - total * percent / 100
        if self._price and fixed == abs(self._price.base) != total and not self._extra:
            # The tip is shared as the bill was.
            if any(each.number.amount for each in branch.parse.all(*ADJUSTMENTS)):
                branch.doubt(Topic.EXTRA, first)
            self._everyone = self._with_payer = False
            return in_proportion(self._exact)
        if left < 0:
            raise Inconsistent
        if left == 0:
            is_repeated = (
                len(holders) < 2 and not percent and first.meaning is not Meaning.SHARE_OWED
            )
            if is_repeated or self._extra:
                raise Inconsistent
            if roles.rest or self._named.keys() - holders:
                branch.doubt(Topic.PARTS, first)
            self._named, self._everyone, self._with_payer = {}, False, False
            return None
        if self._price and abs(self._price.base) != total and fixed:
            branch.doubt(Topic.EXTRA, first)
        self._give_remainder(holders)
        return None

    def _give_remainder(self, holders: set[Person]) -> None:
        branch, roles, rest = self._branch, self._roles, self._roles.rest
        named = [*branch.persons(rest.people), *branch.persons(rest.other)] if rest else []
        if named and rest and not (rest.people and rest.people.has(Form.OTHERS, Form.ALL)):
            self._named = dict.fromkeys((*self._named, *named))
            self._everyone = self._with_payer = False
            if self._named.keys() - {*named, *holders}:
                branch.doubt(Topic.SHARERS, rest)
            self._make_extras(holders & set(named))
            return self._require_heads(named)

        self._everyone |= not self._has_own_list(holders)
        self._with_payer &= not self._everyone
        everyone = [who for who in branch.context.everyone if who not in roles.excluded]
        pool = list(dict.fromkeys((*(everyone if self._everyone else roles.sharers), *holders)))
        others = [who for who in pool if who not in holders]
        match self._remainder(pool, others) if holders else Remainder.ALL:
            case Remainder.OTHERS if others:
                self._require_heads(others, pool)
            case Remainder.ALL:
                self._make_extras(holders)
                self._require_heads(pool)
            case Remainder.PAYER if not holders & {*roles.paying}:
                self._named, self._everyone, self._with_payer = {}, False, True
            case _:
                raise Inconsistent
        return None

    def _has_own_list(self, holders: set[Person]) -> bool:
        """If only those who have parts are named, the expense is everyone's."""
        parse, is_worded = self._branch.parse, all(part.is_worded for part in self._roles.parts)
        if self._named.keys() - holders or (self._with_payer and parse.all(Meaning.WITH)):
            return True
        return bool(self._named and is_worded and parse.all(Meaning.FOR, Meaning.ONLY))

    def _remainder(self, pool: list[Person], others: list[Person]) -> Remainder:
        branch, roles, rest = self._branch, self._roles, self._roles.rest
        first = roles.parts[0].phrase
        meanings = {self._meaning(part) for part in roles.parts}
        is_own = meanings == {Meaning.OWN_PART}
        is_share = meanings <= {Meaning.SHARE, Meaning.SHARE_OWED}
        likely = [Remainder.OTHERS, Remainder.ALL]
        if meanings & {Meaning.OWN_PART, Meaning.PART}:
            likely.reverse()
        if rest:
            heads = [each.count for each in branch.parse.all(Meaning.HEADS)]
            if heads == [len(others)] or (rest.people and rest.people.has(Form.OTHERS)):
                return Remainder.OTHERS
            if is_own or (not is_share and (heads == [len(pool)] or rest.people)):
                return Remainder.ALL
            if is_share and not rest.people:
                return Remainder.OTHERS
            return branch.either(Topic.PARTS, rest, *likely)
        if meanings == {Meaning.SHARE_OWED} and self._everyone and others != roles.paying:
            is_plain = len(roles.parts) > 1 or not self._exact
            options = (Remainder.PAYER, Remainder.OTHERS)
            return Remainder.PAYER if is_plain else branch.either(Topic.PARTS, first, *options)
        # `Dev only pays 10` is said of one who would otherwise pay as much as the others.
        if is_share and branch.says("only", first):
            return Remainder.OTHERS
        if others and not is_own and (others == roles.paying or not self._everyone):
            return Remainder.OTHERS
        return branch.either(Topic.PARTS, first, *likely, Remainder.PAYER)

    def _meaning(self, part: StatedPart) -> Meaning:
        """`Ben had 20 of wine` is not all that he had."""
        phrase, parse = part.phrase, self._branch.parse
        if not part.is_worded:
            return Meaning.SHARE
        is_of_something = parse.title_words(phrase.end, phrase.end + 2)
        is_share = phrase.meaning is Meaning.SHARE
        return Meaning.PART if is_share and is_of_something else phrase.meaning

    def _require_heads(self, *groups: list[Person]) -> None:
        for phrase in self._branch.parse.all(Meaning.HEADS):
            if all(phrase.count != len(group) for group in groups):
                self._branch.doubt(Topic.SHARERS, phrase)

    def _make_extras(self, holders: set[Person]) -> None:
        for person in [*self._exact, *self._percent]:
            if person in holders:
                percent = self._percent.pop(person, Fraction(0))
                if percent and self._total is None:
                    raise Inconsistent
                self._extra[person] += (
                    self._exact.pop(person, 0) + percent * (self._total or 0) / 100
                )

    def _portion(self, person: Person) -> Portion[Person]:
        portion = Portion(
            person,
            percent=self._percent.get(person),
            weight=self._roles.weights.get(person),
            extra_minor=int(self._extra.get(person, 0)),
        )
        return self._exactly(portion, self._exact[person]) if person in self._exact else portion

    def _exactly(self, portion: Portion[Person], minor: Fraction) -> Portion[Person]:
        """A part that is no whole number of minor units is kept as a percent, and rounded later."""
        if minor.denominator == 1:
            return replace(portion, exact_minor=int(minor))
        if not self._total:
            raise Inconsistent
        return replace(portion, percent=(portion.percent or 0) + 100 * minor / self._total)

    def _spelled_out(self, people: list[Person]) -> tuple[Portion[Person], ...]:
        """Everyone's whole share, since an extra cannot hold a fraction of a minor unit."""
        roles = self._roles
        if not self._total or self._exact or self._percent:
            raise Inconsistent
        implied = (
            self._branch.context.everyone if self._everyone else roles.paying * self._with_payer
        )
        pool = [who for who in dict.fromkeys((*implied, *people)) if who not in roles.excluded]
        weights = {who: roles.weight_of(who) for who in pool}
        unit = Fraction(self._total - sum(self._extra.values()), sum(weights.values()))
        self._everyone = self._with_payer = False
        return in_proportion({who: unit * weights[who] + self._extra[who] for who in pool})

    def _size(self, portion: Portion[Person]) -> Fraction:
        percent = portion.percent or Fraction(0)
        return (portion.exact_minor or 0) + percent * (self._total or 0) / 100
