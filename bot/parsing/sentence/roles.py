"""Who paid an expense and who shares it, gathered from its phrases. The money comes later."""

from dataclasses import dataclass
from fractions import Fraction

from bot.parsing.name_forms import Case
from bot.parsing.readings import Topic
from bot.parsing.sentence.choices import Branch, Misfit
from bot.parsing.sentence.grammar import Meaning
from bot.parsing.sentence.patterns import Capture
from bot.parsing.sentence.people import Form, People
from bot.parsing.sentence.phrases import Phrase
from bot.parsing.sentence.quantities import Quantity, Unit
from bot.parsing.unreadable import BadPart, NamedTwice
from domain.model import limits
from domain.model.members import Person

PARTS = (
    Meaning.BARE_PART, Meaning.PART, Meaning.SHARE, Meaning.SHARE_OWED, Meaning.OWN_PART,
    Meaning.EXTRA_PART, Meaning.UNITS,
)  # fmt: skip
_LISTS = (Meaning.WITH, Meaning.FOR, Meaning.ONLY, Meaning.NAMED)
# In `me 3, ben 2` the numbers are likelier weights than amounts.
_MOST_LIKELY_WEIGHT = 10
_MOST_PEOPLE_TO_OFFER = 5
# Past this, the `30` of `tickets for 30` counts no people.
_MOST_HEADS = 12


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
        self._branch = branch
        self._cover = branch.cover
        self._me = branch.context.me
        self.payers: dict[Person, Quantity | None] = {}
        # Those who are named as sharing, in the order typed.
        self.named: dict[Person, None] = {}
        self.excluded: dict[Person, None] = {}
        self.everyone = self.with_payer = False
        self.parts: list[Part] = []
        self.extras: list[Part] = []
        self.weights: dict[Person, Fraction] = {}
        self.rest = next(iter(self._cover.all(Meaning.REST)), None)

        worded = self._read_payers()
        self._read_exclusions()
        self._read_lists(has_parts=bool(worded))
        self._read_parts(worded)
        self._read_ratio()
        self._settle_exclusions()
        if not self.rest:
            self._check_heads()

    @property
    def sharers(self) -> list[Person]:
        """With "everyone" spelled out."""
        implied: list[Person] = [*self.paying] if self.with_payer else []
        if self.everyone or not self.named:
            implied = [*self._branch.context.everyone]
        return [
            each for each in dict.fromkeys((*implied, *self.named)) if each not in self.excluded
        ]

    @property
    def paying(self) -> list[Person]:
        return [*self.payers] or [self._me]

    @property
    def heads(self) -> Fraction:
        """A member who counts as two pays a price per head twice."""
        own = (self.weights.get(each, getattr(each, "weight", 1)) for each in self.sharers)
        return Fraction(sum(own))

    def _read_payers(self) -> list[Phrase]:
        """Returns the parts that are left, since `I paid 60, Ben 40` names two payers."""
        branch, worded = self._branch, self._cover.all(*PARTS)
        paying = self._cover.all(Meaning.PAYER)
        for phrase in paying:
            self._add_payers(phrase)
        for spent in self._cover.all(Meaning.SPENT):
            # In `with Ben paid 30`, Ben may be the one who paid.
            if any(each.people and each.end == spent.start for each in self._cover.phrases):
                branch.doubt(Topic.PAYER, spent)
            # Some languages say `paid for Ben` as they say `paid by Ben`.
            for phrase in paying:
                if phrase.start > spent.end and not branch.sentence.has(
                    "pay_verb", phrase.start, phrase.end
                ):
                    branch.doubt(Topic.PAYER, phrase)
        for tip in self._cover.all(Meaning.SURCHARGE):
            if tip.people and self.paying != [self._me]:
                branch.doubt(Topic.PAYER, tip)
        if len(paying) > 1 and len(self.payers) > 1 and not any(self.payers.values()):
            branch.doubt(Topic.PAYER, paying[-1])
        if not (worded and paying and all(self.payers.values())):
            return worded

        following = [each for each in worded if each.start >= paying[-1].end]
        bare = [each for each in following if each.meaning is Meaning.BARE_PART]
        going_on = [each for each, same in zip(following, bare, strict=False) if each is same]
        if not going_on or not branch.whichever_fits(True, False):
            return worded
        if self._cover.title_words(paying[-1].end, going_on[0].start):
            branch.doubt(Topic.PAYER, going_on[0])
        for phrase in going_on:
            self._add_payers(phrase)
        return [each for each in worded if each not in going_on]

    def _add_payers(self, phrase: Phrase) -> None:
        branch, people, quantity = self._branch, phrase.people, phrase.quantity
        assert people is not None
        if quantity and (len(people.entries) > 1) != self._says_each(phrase):
            raise Misfit
        for entry in people.entries:
            if entry.form in (Form.ALL, Form.OTHERS):
                branch.doubt(Topic.PAYER, phrase)
                self.payers |= dict.fromkeys(branch.context.everyone, quantity)
            for person in branch.named_by(entry):
                if self.payers.get(person) and entry.share:
                    raise NamedTwice(person.name)
                if (self.payers.get(person) and quantity) or entry.extra:
                    raise Misfit
                self.payers[person] = entry.share or quantity or self.payers.get(person)

    def _read_exclusions(self) -> None:
        for phrase in self._cover.all(Meaning.EXCEPT):
            for people in filter(None, (phrase.people, phrase.other)):
                if people.has(Form.ALL, Form.OTHERS):
                    raise Misfit
                if people.has_parts:
                    raise BadPart(
                        self._branch.sentence.line.quote(people.entries[0].start, phrase.end)
                    )
                self.excluded |= dict.fromkeys(self._branch.persons(people))

    def _read_lists(self, *, has_parts: bool) -> None:
        branch, cover = self._branch, self._cover
        lists = cover.all(*_LISTS) + [
            _bought_for(each) for each in cover.all(Meaning.PAYER) if each.other
        ]
        lone = [each for each in lists if each.is_lone_name or _is_for_a_name(each)]
        lone += cover.all(Meaning.OWNER, Meaning.HONOREE)
        stated = [each for each in lists if each not in lone]
        for phrase in stated:
            self._add_list(phrase, is_further=has_parts or phrase is not stated[0])

        if self.rest and not (has_parts or self.parts or self.extras):
            if self.rest.people and not self.rest.people.is_just(Form.OTHERS):
                raise Misfit
            stated.append(self.rest)
            self.rest = None
        others = [each for each in stated if not each.people or each.people.has(Form.OTHERS)]
        debtors = self._read_debts(
            is_shared=has_parts or any(each.meaning is not Meaning.NAMED for each in stated + lone)
        )
        for phrase in lone:
            named = [*branch.persons(phrase.other), *branch.persons(phrase.people)]
            if others:
                self.excluded |= dict.fromkeys(named)
            elif phrase.meaning is Meaning.HONOREE and (stated or self.excluded):
                continue
            elif phrase.people and phrase.people.has(Form.PRONOUN) and self._is_settled(named):
                branch.kept.update(range(phrase.start, phrase.end))
            elif named == debtors or (stated and named == [*self.named]):
                self.named |= dict.fromkeys(named)
            else:
                self._guess_role(phrase, named, is_further=bool(stated or has_parts))
        if others:
            self.everyone = True
            if not (self.excluded or self.named or has_parts):
                payers = dict.fromkeys(self.paying)
                self.excluded = branch.either(Topic.SHARERS, others[0], payers, {})
        if debtors and not set(debtors) <= set(self.sharers):
            raise Misfit

    def _is_settled(self, named: list[Person]) -> bool:
        """In `Ben counts double, he brought a friend`, the second half only gives the reason."""
        phrases = self._cover.all(Meaning.EXCEPT, Meaning.WEIGHT, *PARTS)
        return {*named} <= {who for each in phrases for who in self._branch.persons(each.people)}

    def _add_list(self, phrase: Phrase, *, is_further: bool) -> None:
        branch, people, meaning = self._branch, phrase.people, phrase.meaning
        assert people is not None
        if meaning is Meaning.WITH and people.entries[0].case is Case.GENITIVE:
            raise Misfit  # Russian `с Бена` is what Ben owes
        named = [*branch.persons(people), *branch.persons(phrase.other)]
        if self.named and named and not (people.has_parts or set(named) == set(self.named)):
            branch.doubt(Topic.SHARERS, phrase)
        if meaning is Meaning.ONLY and self.with_payer and set(named) != set(self.named):
            self.with_payer = False
        self.everyone |= people.has(Form.ALL)
        self._add_entries(phrase, people)
        self.named |= dict.fromkeys(named)
        if named and (meaning is Meaning.WITH or (meaning is Meaning.NAMED and not is_further)):
            self._include_payer(phrase, people, named)

    def _include_payer(self, phrase: Phrase, people: People, named: list[Person]) -> None:
        """The manual's rule is that those named and the payer share. In words it is less plain."""
        branch, me = self._branch, self._me
        self.with_payer = True
        is_manual = people.has(Form.MENTION) or self._branch.sentence.has("equals", phrase.start)
        if me in (*named, *self.paying):
            if not (is_manual or phrase.meaning is Meaning.WITH or set(self.paying) <= {*named}):
                if me not in self.paying:
                    self.with_payer = branch.either(Topic.SHARERS, phrase, False, True)
                elif not self._is_whole(people):
                    self.everyone = branch.either(Topic.SHARERS, phrase, True, False)
        elif set(self.paying) <= set(named) and phrase.meaning is Meaning.WITH:
            self.named[me] = None  # `lunch with Ben, he paid`
        elif not is_manual and phrase.start < self._cover.all(Meaning.PAYER)[0].start:
            self.named |= branch.either(Topic.SHARERS, phrase, {me: None}, {})

    def _is_whole(self, people: People) -> bool:
        """Whether its percents leave nothing, or a phrase says where the rest goes."""
        shares = (entry.share for entry in people.entries if entry.share)
        percent = sum(each.value or 0 for each in shares if each.unit is Unit.PERCENT)
        return percent == 100 or self.rest is not None

    def _add_entries(self, phrase: Phrase, people: People) -> None:
        for entry in people.entries:
            who = self._branch.named_by(entry)
            if (entry.share or entry.extra) and not who:
                raise Misfit
            if entry.share:
                holders = (*self.weights, *(each for part in self.parts for each in part.who))
                if twice := next((person for person in who if person in holders), None):
                    raise NamedTwice(twice.name)
                if entry.share.unit is Unit.COUNT:
                    self.weights |= dict.fromkeys(who, entry.share.value or Fraction(0))
                else:
                    self.parts.append(Part(who, entry.share, phrase))
            if entry.extra:
                self.extras.append(Part(who, entry.extra, phrase))

    def _guess_role(self, phrase: Phrase, named: list[Person], *, is_further: bool) -> None:
        roles = {
            Meaning.FOR: (Meaning.FOR, Meaning.HARMLESS, Meaning.WITH),
            Meaning.OWNER: (Meaning.FOR, Meaning.HARMLESS, Meaning.EXCEPT, Meaning.PAYER),
            Meaning.HONOREE: (Meaning.HARMLESS, Meaning.EXCEPT, Meaning.FOR),
        }.get(phrase.meaning, (Meaning.WITH, Meaning.FOR, Meaning.PAYER, Meaning.EXCEPT))
        if (
            phrase.meaning is Meaning.NAMED
            and phrase.people
            and (len(named) > 1 or phrase.end > phrase.people.entries[-1].end)
        ):
            roles = (Meaning.FOR, Meaning.WITH, Meaning.PAYER, Meaning.EXCEPT)
        if is_further:
            roles = (Meaning.FOR, Meaning.PAYER, Meaning.HARMLESS)
        match self._branch.either(Topic.SHARERS, phrase, *roles):
            case Meaning.HARMLESS:
                self._branch.kept.update(range(phrase.start, phrase.end))
            case Meaning.EXCEPT if phrase.meaning is Meaning.NAMED and not self._cover.title_words(
                phrase.end
            ):
                raise Misfit
            case Meaning.EXCEPT:
                self.excluded |= dict.fromkeys(named)
            case Meaning.PAYER if not self.payers:
                self.payers = dict.fromkeys(named)
            case Meaning.PAYER:
                raise Misfit
            case role:
                self.named |= dict.fromkeys(named)
                self.with_payer |= role is Meaning.WITH

    def _read_debts(self, *, is_shared: bool) -> list[Person]:
        """`she'll pay me back` names the payer, and someone who shares."""
        branch, debtors = self._branch, []
        phrases = self._cover.all(Meaning.OWES, Meaning.SHARE_OWED)
        if len({tuple(branch.persons(each.other)) for each in phrases if each.other}) > 1:
            raise Misfit
        for phrase in phrases:
            owing = branch.persons(phrase.people)
            creditors = branch.persons(phrase.other)
            if creditors and not self.payers and creditors != [self._me]:
                self.payers = dict.fromkeys(creditors)
            if not phrase.people or (creditors and creditors != self.paying):
                raise Misfit
            # In `I owe Ben 5 and Cleo 7`, Cleo is owed too.
            if self._me in owing and self._cover.all(Meaning.BARE_PART):
                raise Misfit
            if set(owing) & set(self.paying):
                branch.doubt(Topic.PAYER, phrase)
            if phrase.meaning is Meaning.OWES:
                debtors += owing
                if not (is_shared or self._cover.all(Meaning.PAYER, Meaning.SPENT)):
                    raise Misfit
                if owing and not is_shared:
                    self._guess_role(phrase, owing, is_further=False)
        return debtors

    def _read_parts(self, worded: list[Phrase]) -> None:
        holders = {each for phrase in worded for each in self._branch.persons(phrase.people)}
        holders |= {each for part in self.parts for each in part.who}
        in_units = self._are_units(worded)
        pool = self.sharers if self.named and not self.parts else self._branch.context.everyone
        for phrase in self._cover.all(Meaning.WEIGHT):
            assert phrase.quantity is not None
            scale = 100 if phrase.quantity.unit is Unit.PERCENT else 1
            weight = (phrase.quantity.value or Fraction(0)) / scale
            self.everyone |= not self.named
            self.weights |= dict.fromkeys(self._branch.persons(phrase.people), weight)
            self.named |= dict.fromkeys(self._branch.persons(phrase.people))

        counted: list[Person] = []
        for phrase in worded:
            quantity = phrase.quantity
            assert quantity is not None
            who = self._holders_of(phrase, [*pool], holders)
            is_few = (
                quantity.unit is Unit.MONEY and 0 < (quantity.value or 0) <= _MOST_LIKELY_WEIGHT
            )
            if in_units and (is_few or phrase.meaning in (Meaning.UNITS, Meaning.BARE_PART)):
                if quantity.value is None or quantity.value > limits.WEIGHT or {*who} & {*counted}:
                    raise Misfit
                self.weights |= dict.fromkeys(who, quantity.value)
                counted += who
            else:
                part = Part(who, quantity, phrase, self._is_for_each(phrase, who))
                (self.extras if phrase.meaning is Meaning.EXTRA_PART else self.parts).append(part)
        if counted:
            self._settle_units(worded, counted, [*pool])

    def _holders_of(self, phrase: Phrase, pool: list[Person], holders: set[Person]) -> list[Person]:
        people = phrase.people
        assert people is not None
        who = self._branch.persons(people)
        if people.has(Form.ALL, Form.OTHERS):
            apart = {*self.excluded, *(holders if people.has(Form.OTHERS) else ())}
            apart |= {*self.paying} if phrase.meaning is Meaning.SHARE_OWED else set()
            who += [each for each in pool if each not in apart and each not in who]
        if not who or people.has_parts:
            raise Misfit
        return who

    def _is_for_each(self, phrase: Phrase, who: list[Person]) -> bool:
        if len(who) == 1 or self._says_each(phrase):
            return True
        return phrase.meaning not in (Meaning.PART, Meaning.OWN_PART) and (
            self._branch.whichever_fits(True, False)
        )

    def _says_each(self, phrase: Phrase) -> bool:
        return self._branch.sentence.has("for_each", phrase.start, phrase.end)

    def _are_units(self, worded: list[Phrase]) -> bool:
        """Whether the numbers beside names count nights, tickets or shares."""
        if self._cover.all(Meaning.UNITS, Meaning.BY_UNITS):
            if not any(each.meaning in (Meaning.UNITS, Meaning.BARE_PART) for each in worded):
                raise Misfit
            return True
        values = [each.quantity and each.quantity.value for each in worded]
        is_bare = all(
            each.meaning is Meaning.BARE_PART and each.quantity and each.quantity.unit is Unit.MONEY
            for each in worded
        )
        has_price = self._cover.all(Meaning.AMOUNT, Meaning.TOTAL, Meaning.EACH)
        if len(worded) < 2 or not (is_bare and all(values) and has_price):
            return False
        numbers = [value for value in values if value]
        is_likely = sum(numbers) == 100 or max(numbers) <= _MOST_LIKELY_WEIGHT
        if not self._branch.whichever_fits(is_likely, not is_likely):
            return False
        self._branch.doubt(Topic.PARTS, worded[0])
        return True

    def _settle_units(
        self, worded: list[Phrase], counted: list[Person], pool: list[Person]
    ) -> None:
        """`3 nights, Dev stayed 1` gives the others 3. Otherwise those not named had none."""
        others = [each for each in pool if each not in counted]
        whole = self._cover.all(Meaning.DURATION)
        if others and whole and whole[0].quantity and whole[0].quantity.value:
            self._branch.doubt(Topic.PARTS, worded[0])
            self.weights |= dict.fromkeys(others, whole[0].quantity.value)
            counted = counted + others
        elif len(worded) < 2:
            raise Misfit
        elif self.rest or (self._me in others and not self.payers) or {*self.named} - {*counted}:
            self._branch.doubt(Topic.PARTS, worded[0])
        self.named |= dict.fromkeys(counted)
        self.everyone = False

    def _read_ratio(self) -> None:
        """`me and Ben 60/40`, or `Ben and I paid 60/40`."""
        branch = self._branch
        for phrase in self._cover.all(Meaning.RATIO):
            terms = phrase.terms
            percents = [
                Quantity(Unit.PERCENT, phrase.start, phrase.end, 100 * term / sum(terms))
                for term in terms
            ]
            before = [each for each in self._cover.all(Meaning.PAYER) if each.end == phrase.start]
            if before and len(self.payers) == len(terms):
                self.payers = dict(zip(self.payers, percents, strict=True))
            elif self.parts or self.weights:
                raise Misfit
            elif len(set(terms)) == 1 or len(self.sharers) != len(terms):
                self._require_heads(phrase, len(terms))
            if not before and len(set(terms)) > 1 and len(self.sharers) == len(terms):
                order = [*self.named]
                if len(order) != len(terms):
                    order = branch.either(Topic.PARTS, phrase, self.sharers, self.sharers[::-1])
                self.named = dict.fromkeys(order)
                self.parts = [
                    Part([who], percent, phrase)
                    for who, percent in zip(order, percents, strict=True)
                ]
            elif before and len(self.payers) != len(terms):
                branch.doubt(Topic.PAYER, phrase)

    def _settle_exclusions(self) -> None:
        """`@ben x2 except @cleo` is about everyone; `for drinkers except @cleo` is not."""
        holders = {*self.weights, *(who for part in self.parts + self.extras for who in part.who)}
        if self.excluded and all(person in holders for person in self.named):
            self.everyone |= not any(part.is_worded for part in self.parts)
        for person in self.excluded:
            if person in self.named:
                del self.named[person]
                if person in holders or not (self.named or self.everyone):
                    raise NamedTwice(person.name)
            elif person in holders:
                raise Misfit
        self.with_payer &= not self.everyone
        if not self.sharers and self._branch.sentence.needs_amount:
            raise Misfit

    def _check_heads(self) -> None:
        for phrase in self._cover.all(Meaning.HEADS):
            assert phrase.quantity is not None
            self._require_heads(phrase, int(phrase.quantity.value or 0))

    def _require_heads(self, phrase: Phrase, heads: int) -> None:
        """`split 3 ways` says how many share, but not who."""
        branch, sharers = self._branch, self.sharers
        holders = {who for part in self.parts for who in part.who}
        is_known = branch.sentence.needs_amount or self.named
        if heads > max(_MOST_HEADS, len(sharers)):
            raise Misfit
        if branch.context.sharers_tap:
            branch.kept.update(range(phrase.start, phrase.end))
        if branch.context.sharers_tap or (
            is_known and heads in (len(sharers), self.heads, len(holders))
        ):
            return
        others = [each for each in sharers if each not in self.paying]
        if self.named and heads == len({*sharers, self._me}):
            self.named |= branch.either(Topic.SHARERS, phrase, {self._me: None}, {})
        elif (
            self.named or len(others) > _MOST_PEOPLE_TO_OFFER or heads not in (2, len(sharers) - 1)
        ):
            branch.doubt(Topic.SHARERS, phrase)
        elif not (other := branch.either(Topic.SHARERS, phrase, None, *others)):
            self.everyone = True
        elif heads == 2:
            self.named, self.everyone, self.with_payer = {other: None}, False, True
        else:
            self.excluded[other], self.everyone = None, True


def _is_for_a_name(phrase: Phrase) -> bool:
    """`gift for Ana` may only say who gets it."""
    people = phrase.people
    is_name = people is not None and people.is_just(Form.NAME) and not people.has_parts
    return is_name and phrase.meaning is Meaning.FOR


def _bought_for(payer: Phrase) -> Phrase:
    """The sharers of `Dev bought me and Cleo lunch`. What is bought for one person is a debt."""
    people = payer.other
    if not people or people.is_just(Form.ME, Form.NAME, Form.MENTION, Form.PRONOUN):
        raise Misfit
    return Phrase(
        Meaning.ONLY, payer.start, payer.end, (Capture("people", payer.start, payer.end, people),)
    )
