"""Turning a line's lists of people into its payers and sharers."""

from dataclasses import replace
from fractions import Fraction

from bot.parsing.ambiguities import WhichCurrency
from bot.parsing.amounts import Amount
from bot.parsing.lists import PeopleList, Role
from bot.parsing.parts import Part
from bot.parsing.readings import ExpenseReading
from bot.parsing.typed import Context
from bot.parsing.unreadable import BadPart, ClashingLists, NamedTwice, NoCurrency
from domain.model.members import Person
from domain.model.money import Money
from domain.model.refusals.money import MixedCurrencies
from domain.model.splits import Portion

_Parts = dict[Person, Part | None]


class Split:
    """Checks the lists at once; their amounts are read later, when the total is known."""

    def __init__(self, lists: list[PeopleList]) -> None:
        self._payers = _parts(lists, Role.BY)
        self._sharers = _parts(lists, Role.WITH, Role.FOR)
        self._excluded = _parts(lists, Role.EXCEPT)
        roles = {people.role for people in lists if people.entries}
        says_all = any(people.says_all for people in lists)
        paying = [people for people in lists if people.role is Role.BY]
        if {Role.WITH, Role.FOR} <= roles and not says_all:
            raise ClashingLists
        if len(paying) > 1 and len(self._payers) > 1 and not any(self._payers.values()):
            raise ClashingLists

        # `@ben x2 except @cleo` is about everyone; `for drinkers except @cleo` is not.
        self._everyone = says_all or (bool(self._excluded) and all(self._sharers.values()))
        self._with_payer = Role.WITH in roles and not self._everyone
        # The Ben of `except @cleo or @ben` must not become the only one who shares.
        if self._with_payer and self._excluded.keys() - self._sharers.keys():
            raise ClashingLists
        for person, part in self._excluded.items():
            if part:
                raise BadPart(part.typed)
            if person in self._sharers and (self._sharers.pop(person) or not self._sharers):
                raise NamedTwice(person.name)

    def added_to(self, reading: ExpenseReading, context: Context) -> ExpenseReading:
        return replace(
            reading,
            payers=tuple(_portion(*entry, reading, context) for entry in self._payers.items()),
            sharers=tuple(_portion(*entry, reading, context) for entry in self._sharers.items()),
            everyone=self._everyone,
            with_payer=self._with_payer,
            excluded=tuple(self._excluded),
        )


def _parts(lists: list[PeopleList], *roles: Role) -> _Parts:
    """Naming someone twice is harmless, as a team and one of its members may, but for two parts."""
    parts: _Parts = {}
    for people in lists:
        for person, part in people.entries if people.role in roles else ():
            if part and parts.get(person):
                raise NamedTwice(person.name)
            parts[person] = part or parts.get(person)
    return parts


def _portion(
    person: Person, part: Part | None, reading: ExpenseReading, context: Context
) -> Portion[Person]:
    if part is None:
        return Portion(person)
    portion = Portion(person, percent=part.percent, weight=part.weight)
    total, original = reading.amount, reading.original
    if part.exact:
        exact = _money(part.exact, part, reading, context)
        if exact.minor < 0 and not (total and total.minor < 0):
            raise BadPart(part.typed)
        if original and exact.currency == original.currency:
            # The same fraction of what was charged.
            portion = replace(portion, percent=abs(Fraction(exact.minor * 100, original.minor)))
        else:
            portion = replace(portion, exact_minor=abs(_minor(exact, total, context)))
    if part.extra:
        extra = _money(part.extra, part, reading, context)
        portion = replace(portion, extra_minor=_minor(extra, total, context))
    return portion


def _money(amount: Amount, part: Part, reading: ExpenseReading, context: Context) -> Money:
    total, original = reading.amount, reading.original
    currency = total.currency if total else context.currency
    if total and original and not amount.signs:
        question = WhichCurrency(part.typed, (original.currency, total.currency))
        currency = context.currencies[question.answer(context)]
    # The total's currency settles what `$` means here.
    return amount.money(currency, replace(context, currency=currency))


def _minor(part: Money, total: Money | None, context: Context) -> int:
    currency = total.currency if total else context.currency
    if currency is None:
        raise NoCurrency
    if part.currency != currency:
        raise MixedCurrencies(currency.code, part.currency.code)
    return part.minor
