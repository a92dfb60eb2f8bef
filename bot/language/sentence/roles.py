"""Who paid an expense and who shares it. `payers`, `sharers` and `parts` fill it in."""

from dataclasses import dataclass
from fractions import Fraction

from bot.language.sentence.choices import Branch
from bot.language.sentence.grammar import PARTS, Meaning
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import Quantity
from domain.core.model.members import Member, Person


@dataclass(frozen=True, slots=True)
class Part:
    """An amount or a percent that falls to these people: to each, or to them together."""

    who: list[Person]
    quantity: Quantity
    phrase: Phrase
    is_for_each: bool = True

    @property
    def is_worded(self) -> bool:
        """Unlike `@ben=12`, whose meaning the manual fixes."""
        return self.phrase.meaning in PARTS


class Roles:
    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.cover = branch.cover
        self.me = branch.context.me
        self.payers: dict[Person, Quantity | None] = {}
        # Those who are named as sharing, in the order typed.
        self.named: dict[Person, None] = {}
        self.excluded: dict[Person, None] = {}
        self.everyone = self.with_payer = False
        self.parts: list[Part] = []
        self.extras: list[Part] = []
        self.weights: dict[Person, Fraction] = {}
        # The phrase that says who bears what the parts leave.
        self.rest = next(iter(self.cover.all(Meaning.REST)), None)

    @property
    def sharers(self) -> list[Person]:
        """With "everyone" spelled out."""
        implied: list[Person] = [*self.paying] if self.with_payer else []
        if self.everyone or not self.named:
            implied = [*self.branch.context.everyone]
        return [
            each for each in dict.fromkeys((*implied, *self.named)) if each not in self.excluded
        ]

    @property
    def holders(self) -> set[Person]:
        """Those who have a part, an extra or a weight of their own."""
        return {*self.weights, *(who for part in self.parts + self.extras for who in part.who)}

    @property
    def paying(self) -> list[Person]:
        return [*self.payers] or [self.me]

    @property
    def heads(self) -> Fraction:
        """A member who counts as two pays a price per head twice."""
        return sum(map(self.weight_of, self.sharers), Fraction(0))

    def weight_of(self, person: Person) -> Fraction:
        own = person.weight if isinstance(person, Member) else Fraction(1)
        return self.weights.get(person, own)

    def says_each(self, phrase: Phrase) -> bool:
        return self.branch.sentence.has("for_each", phrase.start, phrase.end)
