"""Who shares an expense, and who is left out."""

from fractions import Fraction

from bot.language.sentence.branches import Inconsistent
from bot.language.sentence.grammar import PARTS, Meaning
from bot.language.sentence.people import Form, PersonList
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import QuantityKind
from bot.language.sentence.readings import Topic
from bot.language.sentence.roles import Roles, StatedPart
from bot.language.text.patterns import Capture
from bot.language.text.unreadable import BadPart, NamedTwice
from bot.language.values.name_forms import Case
from domain.core.model.members import Person
from domain.expenses.model.refusals import NobodyShares

_LISTS = (Meaning.WITH, Meaning.FOR, Meaning.ONLY, Meaning.NAMED)


def read_exclusions(roles: Roles) -> None:
    for phrase in roles.parse.all(Meaning.EXCEPT):
        for people in filter(None, (phrase.people, phrase.other)):
            if people.has(Form.ALL, Form.OTHERS):
                raise Inconsistent
            if people.has_parts:
                raise BadPart(roles.branch.sentence.line.quote(people.entries[0].start, phrase.end))
            roles.excluded |= dict.fromkeys(roles.branch.persons(people))


def read_lists(roles: Roles, *, has_parts: bool) -> None:
    """`has_parts` is whether a part is said in words, as in `Ben had 20`."""
    parse = roles.parse
    bought = [_bought_for(each) for each in parse.all(Meaning.PAYER) if each.other]
    lists = parse.all(*_LISTS) + bought
    lone = [each for each in lists if each.is_lone_name or _is_for_a_name(each)]
    lone += parse.all(Meaning.OWNER, Meaning.HONOREE)
    stated = [each for each in lists if each not in lone]
    for phrase in stated:
        _add_list(roles, phrase, is_further=has_parts or phrase is not stated[0])
    # In `we took a taxi, me and Ben`, `we` is not everyone.
    if roles.everyone and len(stated) > 1 and roles.named.keys() - roles.holders:
        roles.everyone = roles.branch.either(Topic.SHARERS, stated[-1], False, True)

    # With no part before it, `the rest` is the other people.
    if roles.rest and not (has_parts or roles.parts or roles.extras):
        if roles.rest.people and not roles.rest.people.is_just(Form.OTHERS):
            raise Inconsistent
        stated.append(roles.rest)
        roles.rest = None
    is_shared = has_parts or any(each.meaning is not Meaning.NAMED for each in stated + lone)
    debtors = _read_debts(roles, is_shared=is_shared)
    _read_lone_names(roles, lone, stated, debtors, has_parts)
    if debtors and not set(debtors) <= set(roles.sharers):
        raise Inconsistent


def _read_lone_names(
    roles: Roles, lone: list[Phrase], stated: list[Phrase], debtors: list[Person], has_parts: bool
) -> None:
    """Another phrase may say what such a name leaves open: `cake for Ben, for the rest of us`."""
    branch = roles.branch
    others = [each for each in stated if not each.people or each.people.has(Form.OTHERS)]
    for phrase in lone:
        named = [*branch.persons(phrase.other), *branch.persons(phrase.people)]
        is_honoured = phrase.meaning is Meaning.HONOREE and bool(stated or roles.excluded)
        if others and phrase.meaning is not Meaning.NAMED:
            roles.excluded |= dict.fromkeys(named)
        elif named == debtors or (stated and named == [*roles.named]):
            roles.named |= dict.fromkeys(named)
        elif not (is_honoured or _is_settled(roles, phrase, named)):
            _guess_role(roles, phrase, named, is_further=bool(stated or has_parts))
    if others:
        roles.everyone = True
        if not (roles.excluded or roles.named or has_parts):
            payers = dict.fromkeys(roles.paying)
            roles.excluded = branch.either(Topic.SHARERS, others[0], payers, {})


def settle_exclusions(roles: Roles) -> None:
    """`@ben x2 except @cleo` is about everyone; `for drinkers except @cleo` is not."""
    holders = roles.holders
    if roles.excluded and all(person in holders for person in roles.named):
        roles.everyone |= not any(part.is_worded for part in roles.parts)
    for person in roles.excluded:
        if person in roles.named:
            del roles.named[person]
            if person in holders or not (roles.named or roles.everyone):
                raise NamedTwice(person.name)
        elif person in holders:
            raise Inconsistent
    roles.with_payer &= not roles.everyone
    if not roles.sharers and roles.branch.sentence.needs_amount:
        raise Inconsistent if roles.branch.doubts else NobodyShares


def _is_settled(roles: Roles, phrase: Phrase, named: list[Person]) -> bool:
    """In `Ben counts double, he brought a friend`, the second half only gives the reason."""
    parts = () if phrase.meaning is Meaning.FOR else (Meaning.WEIGHT, *PARTS)
    phrases = roles.parse.all(Meaning.EXCEPT, *parts)
    return {*named} <= {who for each in phrases for who in roles.branch.persons(each.people)}


def _add_list(roles: Roles, phrase: Phrase, *, is_further: bool) -> None:
    branch, people, meaning = roles.branch, phrase.people, phrase.meaning
    assert people is not None
    if meaning is Meaning.WITH and people.entries[0].case is Case.GENITIVE:
        raise Inconsistent  # Russian `с Бена` is what Ben owes
    # Russian `Бен мне` and Spanish `Ben me` say who did something to whom, and are no list.
    cases = {entry.case for entry in people.entries}
    if meaning is Meaning.NAMED and not people.is_closed and cases & {Case.DATIVE, Case.OTHER}:
        branch.doubt(Topic.KIND, phrase)
    named = [*branch.persons(people), *branch.persons(phrase.other)]
    if roles.named and named and not (people.has_parts or set(named) == set(roles.named)):
        branch.doubt(Topic.SHARERS, phrase)
    # `food 40, shampoo just for Cleo` is about a part of the bill.
    if meaning in (Meaning.FOR, Meaning.ONLY) and _has_own_title(roles, phrase):
        branch.doubt(Topic.SHARERS, phrase)
    if meaning is Meaning.ONLY and roles.with_payer and set(named) != set(roles.named):
        roles.with_payer = False
    roles.everyone |= people.has(Form.ALL)
    _add_entries(roles, phrase, people)
    roles.named |= dict.fromkeys(named)
    if named and (meaning is Meaning.WITH or (meaning is Meaning.NAMED and not is_further)):
        _include_payer(roles, phrase, people, named)


def _has_own_title(roles: Roles, phrase: Phrase) -> bool:
    parse = roles.parse
    amounts = [each for each in parse.amounts if each.end <= phrase.start]
    words = parse.title_words(amounts[-1].end, phrase.start) if amounts else []
    if not words or not parse.title_words(0, amounts[-1].start):
        return False
    return parse.sentence.has("comma", amounts[-1].end, words[-1]) and not parse.sentence.has(
        "comma", words[-1], phrase.start
    )


def _include_payer(roles: Roles, phrase: Phrase, people: PersonList, named: list[Person]) -> None:
    """With mentions, those named and the payer share, as documented. Other wordings may not."""
    branch, me = roles.branch, roles.me
    roles.with_payer = True
    is_manual = people.has(Form.MENTION) or roles.branch.sentence.has("equals", phrase.start)
    if me in (*named, *roles.paying):
        if not (is_manual or phrase.meaning is Meaning.WITH or set(roles.paying) <= {*named}):
            if me not in roles.paying:
                roles.with_payer = branch.either(Topic.SHARERS, phrase, False, True)
            elif not _is_whole(roles, people):
                roles.everyone = branch.either(Topic.SHARERS, phrase, True, False)
    elif set(roles.paying) <= set(named) and phrase.meaning is Meaning.WITH:
        roles.named[me] = None  # `lunch with Ben, he paid`
    elif not is_manual and phrase.start < roles.parse.all(Meaning.PAYER)[0].start:
        roles.named |= branch.either(Topic.SHARERS, phrase, {me: None}, {})


def _is_whole(roles: Roles, people: PersonList) -> bool:
    """Whether its percents leave nothing, or a phrase says where the rest goes."""
    shares = (entry.share for entry in people.entries if entry.share)
    percent = sum(each.value or 0 for each in shares if each.unit is QuantityKind.PERCENT)
    return percent == 100 or roles.rest is not None


def _add_entries(roles: Roles, phrase: Phrase, people: PersonList) -> None:
    for entry in people.entries:
        who = roles.branch.named_by(entry)
        if (entry.share or entry.extra) and not who:
            raise Inconsistent
        if entry.share:
            holders = (*roles.weights, *(each for part in roles.parts for each in part.who))
            if twice := next((person for person in who if person in holders), None):
                raise NamedTwice(twice.name)
            if entry.share.unit is QuantityKind.COUNT:
                roles.weights |= dict.fromkeys(who, entry.share.value or Fraction(0))
            else:
                roles.parts.append(StatedPart(who, entry.share, phrase))
        if entry.extra:
            roles.extras.append(StatedPart(who, entry.extra, phrase))


def _guess_role(roles: Roles, phrase: Phrase, named: list[Person], *, is_further: bool) -> None:
    # Only words after a name, as in `Ben overslept`, can leave him out.
    is_bare = phrase.meaning is Meaning.NAMED and not roles.parse.title_words(phrase.end)
    match roles.branch.either(Topic.SHARERS, phrase, *_likely_roles(phrase, is_further)):
        case Meaning.HARMLESS:
            roles.branch.kept.update(range(phrase.start, phrase.end))
        case Meaning.EXCEPT if is_bare:
            raise Inconsistent
        case Meaning.EXCEPT:
            roles.excluded |= dict.fromkeys(named)
        case Meaning.PAYER if not roles.payers:
            roles.payers = dict.fromkeys(named)
        case Meaning.PAYER:
            raise Inconsistent
        case role:
            roles.named |= dict.fromkeys(named)
            roles.with_payer |= role is Meaning.WITH


def _likely_roles(phrase: Phrase, is_further: bool) -> tuple[Meaning, ...]:
    """What a lone name may be, the likeliest first. HARMLESS leaves it in the title."""
    if is_further:
        return Meaning.FOR, Meaning.PAYER, Meaning.HARMLESS
    match phrase.meaning, phrase.people:
        case Meaning.FOR, _:
            return Meaning.FOR, Meaning.HARMLESS, Meaning.WITH
        case Meaning.OWNER, _:
            return Meaning.FOR, Meaning.HARMLESS, Meaning.EXCEPT, Meaning.PAYER
        case Meaning.HONOREE, _:
            return Meaning.HARMLESS, Meaning.EXCEPT, Meaning.FOR
        case Meaning.NAMED, PersonList(entries=(only,)) if only.end == phrase.end:
            return Meaning.WITH, Meaning.FOR, Meaning.PAYER, Meaning.EXCEPT
    return Meaning.FOR, Meaning.WITH, Meaning.PAYER, Meaning.EXCEPT


def _read_debts(roles: Roles, *, is_shared: bool) -> list[Person]:
    """`she'll pay me back` names the payer, and someone who shares."""
    branch, debtors = roles.branch, []
    phrases = roles.parse.all(Meaning.OWES, Meaning.SHARE_OWED)
    if len({tuple(branch.persons(each.other)) for each in phrases if each.other}) > 1:
        raise Inconsistent
    for phrase in phrases:
        owing = branch.persons(phrase.people)
        creditors = branch.persons(phrase.other)
        if creditors and not roles.payers and creditors != [roles.me]:
            roles.payers = dict.fromkeys(creditors)
        if not phrase.people or (creditors and creditors != roles.paying):
            raise Inconsistent
        # In `I owe Ben 5 and Cleo 7`, Cleo is owed too.
        if roles.me in owing and roles.parse.all(Meaning.BARE_PART):
            raise Inconsistent
        if set(owing) & set(roles.paying):
            branch.doubt(Topic.PAYER, phrase)
        if phrase.meaning is Meaning.OWES:
            debtors += owing
            if any(each.start == phrase.end for each in roles.parse.all(*PARTS)):
                raise Inconsistent
            is_paid = roles.parse.all(Meaning.PAYER, Meaning.SPENT)
            if not (is_shared or is_paid or roles.parse.follows_a_bill(phrase)):
                raise Inconsistent
            if owing and not is_shared:
                _guess_role(roles, phrase, owing, is_further=False)
    return debtors


def _is_for_a_name(phrase: Phrase) -> bool:
    """`gift for Ana` may only say who gets it."""
    people = phrase.people
    is_name = people is not None and people.is_just(Form.NAME) and not people.has_parts
    return is_name and phrase.meaning is Meaning.FOR


def _bought_for(payer: Phrase) -> Phrase:
    """The sharers of `Dev bought me and Cleo lunch`. What is bought for one person is a debt."""
    people = payer.other
    if not people or people.is_just(Form.ME, Form.NAME, Form.MENTION, Form.PRONOUN):
        raise Inconsistent
    return Phrase(
        Meaning.ONLY, payer.start, payer.end, (Capture("people", payer.start, payer.end, people),)
    )
