"""The parts, weights, ratios and headcounts that are said in words."""

from bot.language.sentence.branches import Inconsistent
from bot.language.sentence.grammar import Meaning
from bot.language.sentence.people import Form
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import Quantity, QuantityKind
from bot.language.sentence.readings import Topic
from bot.language.sentence.roles import Roles, StatedPart
from domain.core.model import limits
from domain.core.model.members import Person

# In `me 3, ben 2` the numbers are likelier weights than amounts.
_MOST_LIKELY_WEIGHT = 10
_MOST_PEOPLE_TO_OFFER = 5
# Past this, the `30` of `tickets for 30` counts no people.
_MOST_HEADS = 12


def read_parts(roles: Roles, worded: list[Phrase]) -> None:
    holders = {each for phrase in worded for each in roles.branch.persons(phrase.people)}
    holders |= {each for part in roles.parts for each in part.who}
    in_units = _are_units(roles, worded)
    pool = roles.sharers if roles.named and not roles.parts else roles.branch.context.everyone
    for phrase in roles.parse.all(Meaning.WEIGHT):
        scale = 100 if phrase.number.unit is QuantityKind.PERCENT else 1
        weight = phrase.count / scale
        roles.everyone |= not roles.named
        roles.weights |= dict.fromkeys(roles.branch.persons(phrase.people), weight)
        roles.named |= dict.fromkeys(roles.branch.persons(phrase.people))

    counted: list[Person] = []
    for phrase in worded:
        quantity = phrase.number
        who = _holders_of(roles, phrase, [*pool], holders)
        is_few = (
            quantity.unit is QuantityKind.MONEY and 0 < (quantity.value or 0) <= _MOST_LIKELY_WEIGHT
        )
        if in_units and (is_few or phrase.meaning in (Meaning.UNITS, Meaning.BARE_PART)):
            if quantity.value is None or quantity.value > limits.WEIGHT or {*who} & {*counted}:
                raise Inconsistent
            roles.weights |= dict.fromkeys(who, quantity.value)
            counted += who
        else:
            part = StatedPart(who, quantity, phrase, _is_for_each(roles, phrase, who))
            (roles.extras if phrase.meaning is Meaning.EXTRA_PART else roles.parts).append(part)
    if counted:
        _settle_units(roles, worded, counted, [*pool])


def _holders_of(
    roles: Roles, phrase: Phrase, pool: list[Person], holders: set[Person]
) -> list[Person]:
    people = phrase.people
    assert people is not None
    who = roles.branch.persons(people)
    if people.has(Form.ALL, Form.OTHERS):
        apart = {*roles.excluded, *(holders if people.has(Form.OTHERS) else ())}
        apart |= {*roles.paying} if phrase.meaning is Meaning.SHARE_OWED else set()
        who += [each for each in pool if each not in apart and each not in who]
    if not who or people.has_parts:
        raise Inconsistent
    return who


def _is_for_each(roles: Roles, phrase: Phrase, who: list[Person]) -> bool:
    if len(who) == 1 or roles.branch.says("for_each", phrase):
        return True
    return phrase.meaning not in (Meaning.PART, Meaning.OWN_PART) and (
        roles.branch.whichever_fits(True, False)
    )


def _are_units(roles: Roles, worded: list[Phrase]) -> bool:
    """Whether the numbers beside names count nights, tickets or shares."""
    if roles.parse.all(Meaning.UNITS, Meaning.BY_UNITS):
        if not any(each.meaning in (Meaning.UNITS, Meaning.BARE_PART) for each in worded):
            raise Inconsistent
        return True
    values = [each.quantity and each.quantity.value for each in worded]
    is_bare = all(
        each.meaning is Meaning.BARE_PART
        and each.quantity
        and each.quantity.unit is QuantityKind.MONEY
        for each in worded
    )
    has_price = roles.parse.all(Meaning.AMOUNT, Meaning.TOTAL, Meaning.EACH)
    if len(worded) < 2 or not (is_bare and all(values) and has_price):
        return False
    numbers = [value for value in values if value]
    is_likely = sum(numbers) == 100 or max(numbers) <= _MOST_LIKELY_WEIGHT
    if not roles.branch.whichever_fits(is_likely, not is_likely):
        return False
    roles.branch.doubt(Topic.PARTS, worded[0])
    return True


def _settle_units(
    roles: Roles, worded: list[Phrase], counted: list[Person], pool: list[Person]
) -> None:
    """`3 nights, Dev stayed 1` gives the others 3. Otherwise those not named had none."""
    others = [each for each in pool if each not in counted]
    whole = roles.parse.all(Meaning.DURATION)
    if others and whole and whole[0].count:
        roles.branch.doubt(Topic.PARTS, worded[0])
        roles.weights |= dict.fromkeys(others, whole[0].count)
        counted = counted + others
    elif len(worded) < 2:
        raise Inconsistent
    elif roles.rest or (roles.me in others and not roles.payers) or {*roles.named} - {*counted}:
        roles.branch.doubt(Topic.PARTS, worded[0])
    roles.named |= dict.fromkeys(counted)
    roles.everyone = False


def read_ratio(roles: Roles) -> None:
    """`me and Ben 60/40`, or `Ben and I paid 60/40`."""
    branch = roles.branch
    for phrase in roles.parse.all(Meaning.RATIO):
        terms = phrase.terms
        percents = [
            Quantity(QuantityKind.PERCENT, phrase.start, phrase.end, 100 * term / sum(terms))
            for term in terms
        ]
        before = [each for each in roles.parse.all(Meaning.PAYER) if each.end == phrase.start]
        if before and len(roles.payers) == len(terms):
            roles.payers = dict(zip(roles.payers, percents, strict=True))
        elif roles.parts or roles.weights:
            raise Inconsistent
        elif len(set(terms)) == 1 or len(roles.sharers) != len(terms):
            require_heads(roles, phrase, len(terms))
        if not before and len(set(terms)) > 1 and len(roles.sharers) == len(terms):
            order = [*roles.named]
            if len(order) != len(terms):
                order = branch.either(Topic.PARTS, phrase, roles.sharers, roles.sharers[::-1])
            roles.named = dict.fromkeys(order)
            roles.parts = [
                StatedPart([who], percent, phrase)
                for who, percent in zip(order, percents, strict=True)
            ]
        elif before and len(roles.payers) != len(terms):
            branch.doubt(Topic.PAYER, phrase)


def require_heads(roles: Roles, phrase: Phrase, heads: int) -> None:
    """`split 3 ways` says how many share, but not who."""
    branch, sharers = roles.branch, roles.sharers
    holders = {who for part in roles.parts for who in part.who}
    is_known = branch.sentence.needs_amount or roles.named
    if heads > max(_MOST_HEADS, len(sharers)):
        raise Inconsistent
    if branch.context.sharers_tap:
        branch.kept.update(range(phrase.start, phrase.end))
    if branch.context.sharers_tap or (
        is_known and heads in (len(sharers), roles.heads, len(holders))
    ):
        return
    others = [each for each in sharers if each not in roles.paying]
    if roles.named and roles.me not in roles.excluded and heads == len({*sharers, roles.me}):
        roles.named |= branch.either(Topic.SHARERS, phrase, {roles.me: None}, {})
    elif roles.named or len(others) > _MOST_PEOPLE_TO_OFFER or heads not in (2, len(sharers) - 1):
        branch.doubt(Topic.SHARERS, phrase)
    elif not (other := branch.either(Topic.SHARERS, phrase, None, *others)):
        roles.everyone = True
    elif heads == 2:
        roles.named, roles.everyone, roles.with_payer = {other: None}, False, True
    else:
        roles.excluded[other], roles.everyone = None, True
