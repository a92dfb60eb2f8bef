"""Who paid an expense and who shares it. Payers are read here; `sharers` and `parts` go on."""

from dataclasses import dataclass
from fractions import Fraction

from bot.language.sentence.branches import Branch, Inconsistent
from bot.language.sentence.grammar import PARTS, Meaning
from bot.language.sentence.people import Form
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import Quantity
from bot.language.sentence.readings import Topic
from bot.language.text.unreadable import NamedTwice
from domain.core.model.members import Member, Person


@dataclass(frozen=True, slots=True)
class StatedPart:
    """An amount or a percent that falls to these people: to each, or to them together."""

    who: list[Person]
    quantity: Quantity
    phrase: Phrase
    is_for_each: bool = True

    @property
    def is_worded(self) -> bool:
        """Whether it is said in words, and not in the documented syntax, as `@ben=12` is."""
        return self.phrase.meaning in PARTS


class Roles:
    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.parse = branch.parse
        self.me = branch.context.me
        self.payers: dict[Person, Quantity | None] = {}
        # Those who are named as sharing, in the order typed.
        self.named: dict[Person, None] = {}
        self.excluded: dict[Person, None] = {}
        self.everyone = self.with_payer = False
        self.parts: list[StatedPart] = []
        self.extras: list[StatedPart] = []
        self.weights: dict[Person, Fraction] = {}
        # The phrase that says who bears what the parts leave.
        self.rest = next(iter(self.parse.all(Meaning.REST)), None)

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


def read_payers(roles: Roles) -> list[Phrase]:
    """Returns the parts that are left, since `I paid 60, Ben 40` names two payers."""
    branch, worded = roles.branch, roles.parse.all(*PARTS)
    paying = roles.parse.all(Meaning.PAYER)
    for phrase in paying:
        _add_payers(roles, phrase)
    for spent in roles.parse.all(Meaning.SPENT):
        # In `with Ben paid 30`, Ben may be the one who paid.
        if any(each.people and each.end == spent.start for each in roles.parse.phrases):
            branch.doubt(Topic.PAYER, spent)
        # Some languages say `paid for Ben` as they say `paid by Ben`.
        for phrase in paying:
            if phrase.start > spent.end and not branch.says("pay_verb", phrase):
                branch.doubt(Topic.PAYER, phrase)
    for phrase in paying:
        # `dinner 60, Ben paid for the wine` is about a part of the bill.
        is_of_something = branch.sentence.has("object_lead", phrase.end, phrase.end + 1)
        if (
            is_of_something
            and not phrase.quantity
            and roles.parse.follows_a_bill(phrase)
            and roles.parse.title_words(phrase.end, phrase.end + 3)
        ):
            branch.doubt(Topic.PAYER, phrase)
    for tip in roles.parse.all(Meaning.SURCHARGE):
        if tip.people and roles.paying != [roles.me]:
            branch.doubt(Topic.PAYER, tip)
    if len(paying) > 1 and len(roles.payers) > 1 and not any(roles.payers.values()):
        branch.doubt(Topic.PAYER, paying[-1])
    if not (worded and paying and all(roles.payers.values())):
        return worded

    following = [each for each in worded if each.start >= paying[-1].end]
    bare = [each for each in following if each.meaning is Meaning.BARE_PART]
    going_on = [each for each, same in zip(following, bare, strict=False) if each is same]
    if not going_on or not branch.whichever_fits(True, False):
        return worded
    if roles.parse.title_words(paying[-1].end, going_on[0].start):
        branch.doubt(Topic.PAYER, going_on[0])
    for phrase in going_on:
        _add_payers(roles, phrase)
    return [each for each in worded if each not in going_on]


def _add_payers(roles: Roles, phrase: Phrase) -> None:
    branch, people, quantity = roles.branch, phrase.people, phrase.quantity
    assert people is not None
    if quantity and (len(people.entries) > 1) != roles.branch.says("for_each", phrase):
        raise Inconsistent
    for entry in people.entries:
        if entry.form in (Form.ALL, Form.OTHERS):
            branch.doubt(Topic.PAYER, phrase)
            roles.payers |= dict.fromkeys(branch.context.everyone, quantity)
        for person in branch.named_by(entry):
            if roles.payers.get(person) and entry.share:
                raise NamedTwice(person.name)
            if (roles.payers.get(person) and quantity) or entry.extra:
                raise Inconsistent
            roles.payers[person] = entry.share or quantity or roles.payers.get(person)
