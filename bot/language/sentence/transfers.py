"""A parse read as money between members: a debt or a repayment."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bot.language.sentence.branches import Branch, Inconsistent
from bot.language.sentence.expenses import day_of, title_of
from bot.language.sentence.grammar import (
    ADJUSTMENTS,
    AMOUNTS,
    COUNTS,
    DEBTS,
    PAYMENTS,
    UNIT_PRICES,
    VERBS,
    Meaning,
)
from bot.language.sentence.money import ExpenseMoney
from bot.language.sentence.people import Form, PersonList, PersonRef
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.price import price_of
from bot.language.sentence.readings import Reading, RepaymentReading, Topic
from bot.language.values.name_forms import Case
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.splits import Portion

# The subject of these verbs gets the money. The subject of any other verb gives it.
_TAKING = (Meaning.OWES, Meaning.BORROWED, Meaning.RECEIVED, Meaning.TOOK)
_COUNTERPARTS = (Meaning.TO, Meaning.FROM, Meaning.WITH)
_BACK = (Meaning.BACK, Meaning.WHAT_WAS_OWED)
# Another person and amount after the first.
_FURTHER = (Meaning.BARE_PART, Meaning.PART)
_ALLOWED = (
    *VERBS, *_COUNTERPARTS, *AMOUNTS, *UNIT_PRICES, *COUNTS, *ADJUSTMENTS, Meaning.NAMED,
    *_BACK, Meaning.ON_CREDIT, Meaning.OWNER, Meaning.HONOREE, *_FURTHER, Meaning.DAY,
    Meaning.LABEL, Meaning.HARMLESS, Meaning.ASIDE,
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Flow:
    """Money, or its worth, went from the givers to the takers."""

    givers: list[Person]
    takers: list[Person]
    is_debt: bool
    verb: Phrase


def read_transfer(branch: Branch) -> Reading:
    parse = branch.parse
    if any(phrase.meaning not in _ALLOWED for phrase in parse.phrases):
        raise Inconsistent
    first, *later = parse.all(*VERBS)
    # In `settled up with Cleo, gave her 20`, only the second verb says who paid.
    if (
        later
        and first.meaning is Meaning.REPAID
        and later[0].meaning in PAYMENTS
        and not first.other
    ):
        first, *later = later
    flow = _flow(branch, first)
    for verb in later:
        flow = _with_remark(branch, flow, verb)
    for phrase in parse.all(Meaning.OWNER):
        if not {*branch.persons(phrase.people)} <= {*flow.givers, *flow.takers}:
            raise Inconsistent
    if not flow.givers or not flow.takers or min(len(flow.givers), len(flow.takers)) > 1:
        raise Inconsistent
    # In `dinner 80, Ben owes me`, the amount may be the whole bill.
    if first.meaning is not Meaning.COVERED and parse.follows_a_bill(first):
        if any(each.start > first.start for each in parse.amounts):
            raise Inconsistent  # `dinner 60, Ben gave me 15` is not a payment of 75
        branch.doubt(Topic.KIND, first)
    elif _is_of_a_thing(branch, first) or _may_be_balance(branch, first):
        branch.doubt(Topic.KIND, first)
    elif branch.doubts or first.is_guess:
        flow = _either_way(branch, flow)

    money = ExpenseMoney(branch)
    pairs = [(giver, taker) for giver in flow.givers for taker in flow.takers]
    price = price_of(branch, money, Fraction(len(pairs)), [])
    if price and price.amount.minor < 0:
        branch.doubt(Topic.KIND, first)
    if flow.is_debt:
        if not price:
            raise Inconsistent
        return _debts(branch, flow, pairs, abs(price.amount), money)
    if len(pairs) > 1 or parse.all(*_FURTHER) or not (price or branch.sentence.needs_amount):
        raise Inconsistent
    if not price:
        if parse.all(Meaning.LABEL) or any(each.topic is Topic.AMOUNT for each in parse.doubts()):
            raise Inconsistent  # It would drop a number that was typed.
        branch.doubt(Topic.AMOUNT, first)
    amount = abs(price.amount) if price else None
    return (RepaymentReading(*pairs[0], amount, money.named_currency is not None),)


def _flow(branch: Branch, verb: Phrase) -> _Flow:
    parse, meaning = branch.parse, verb.meaning
    on_credit, back = parse.all(Meaning.ON_CREDIT), parse.all(*_BACK)
    subject, other, marker = _parties(branch, verb)
    is_named = subject is not None and other is not None
    me = PersonList((PersonRef(Form.ME, verb.start, verb.start, (branch.context.me,)),))
    if not is_named and any(each and each.has(Form.ME) for each in (subject, other)):
        raise Inconsistent
    if subject is None or (other is None and meaning is Meaning.PAID_TO and not back):
        raise Inconsistent
    if meaning is Meaning.PAID_TO and not (marker or back or verb.other):
        raise Inconsistent

    subject_takes = meaning in _TAKING
    if meaning in (Meaning.LENT, Meaning.BORROWED) and other:
        # Some languages have one verb for both, and only the other party's marker tells.
        subject_takes = marker in (Meaning.FROM, Meaning.WITH)
    elif meaning is not Meaning.TOOK and (marker is Meaning.FROM) != (meaning is Meaning.RECEIVED):
        raise Inconsistent
    elif marker is Meaning.WITH and meaning not in (Meaning.OWES, Meaning.TOOK):
        is_settling = meaning is Meaning.REPAID and not subject.has(Form.ME)
        if not is_settling:
            branch.doubt(Topic.KIND, verb)
    if meaning is Meaning.TOOK and not on_credit:
        if not other:
            raise Inconsistent
        branch.doubt(Topic.KIND, verb)
    # `Ben sent 900 for the rent` may have gone to the landlord.
    if not is_named and meaning in PAYMENTS and _has_own_object(branch, verb):
        branch.doubt(Topic.KIND, verb)
    # `lunch 20 paid Ben` may be `paid by Ben`.
    if meaning is Meaning.PAID_TO and verb.other and _may_be_subject(branch, verb):
        branch.doubt(Topic.KIND, verb)
    # In Spanish `a Ben le deben 20`, Ben is not the subject.
    before = max(0, verb.start - 1), verb.start
    if subject.entries[0].start == verb.start < subject.entries[0].end and (
        branch.sentence.has("to", *before) and not branch.sentence.has("name_article", *before)
    ):
        branch.doubt(Topic.KIND, verb)
    if meaning is Meaning.COVERED and (on_credit or parse.all(Meaning.WHAT_WAS_OWED)):
        raise Inconsistent
    if meaning is Meaning.COVERED and not _is_plain_cover(branch, verb, other):
        branch.doubt(Topic.SHARERS, verb)

    subjects = _members(branch, subject, other or me)
    others = _members(branch, other or me, subject)
    if {*subjects} & {*others}:
        raise Inconsistent
    givers, takers = (others, subjects) if subject_takes else (subjects, others)
    is_debt = meaning in DEBTS or meaning is Meaning.TOOK or bool(on_credit)
    if on_credit and (back or meaning is Meaning.REPAID):
        is_debt = False  # `paid back a loan`
    elif back and is_debt and meaning is not Meaning.OWES:
        branch.doubt(Topic.KIND, back[0])
    return _Flow(givers, takers, is_debt, verb)


def _parties(
    branch: Branch, verb: Phrase
) -> tuple[PersonList | None, PersonList | None, Meaning | None]:
    """The subject, the other party, and the word that introduces that party."""
    subject, other, marker = verb.people, verb.other, None

    def is_repeated(people: PersonList | None) -> bool:
        """`Ben, you owe me` names him twice."""
        named = branch.persons(people)
        return bool(named) and named in (branch.persons(subject), branch.persons(other))

    for phrase in branch.parse.all(*_COUNTERPARTS):
        if phrase.meaning is Meaning.WITH and is_repeated(phrase.people):
            continue
        if other and branch.persons(other) != branch.persons(phrase.people):
            raise Inconsistent
        # In `paid back the 30 that I borrowed from Cleo`, the marker is the second verb's.
        is_own = not any(
            verb.start < each.start < phrase.start for each in branch.parse.all(*VERBS)
        )
        other, marker = phrase.people, phrase.meaning if is_own else Meaning.TO
    for phrase in branch.parse.all(Meaning.NAMED):
        assert phrase.people is not None
        case = phrase.people.entries[0].case
        if is_repeated(phrase.people):
            # In `Ben bought himself a hat`, the speaker bought nothing.
            if phrase.end == verb.start and branch.says("reflexive", verb):
                raise Inconsistent
            continue
        if subject is None and case in (Case.ANY, Case.NOMINATIVE):
            subject = phrase.people
            if not other and phrase.start > verb.start:
                branch.doubt(Topic.KIND, phrase)
        elif other is None and case is not Case.NOMINATIVE:
            other = phrase.people
            if phrase.start < verb.start or branch.parse.title_words(verb.end, phrase.start):
                branch.doubt(Topic.KIND, phrase)
        else:
            raise Inconsistent
    if any(each and each.has_parts for each in (subject, other)):
        raise Inconsistent
    return subject, other, marker


def _members(branch: Branch, people: PersonList, opposite: PersonList) -> list[Person]:
    """`everyone` is everyone but the other party."""
    named = branch.persons(people)
    if not people.has(Form.ALL, Form.OTHERS):
        return named
    apart = branch.persons(opposite)
    return [each for each in branch.context.everyone if each not in apart]


def _has_own_object(branch: Branch, verb: Phrase) -> bool:
    words = branch.parse.title_words()
    if not words or branch.parse.all(Meaning.BACK, Meaning.ON_CREDIT):
        return False
    return verb.meaning is not Meaning.REPAID or not branch.sentence.has("link", verb.end, words[0])


def _is_of_a_thing(branch: Branch, verb: Phrase) -> bool:
    """The amount of `sent Ben flowers 30` or `Ben paid me, dinner 60` is a thing's price."""
    parse = branch.parse
    if verb.meaning in (Meaning.OWES, Meaning.COVERED) or not parse.amounts:
        return False
    has, words = branch.sentence.has, parse.title_words(verb.end, parse.amounts[0].start)
    words = [at for at in words if not has("money", at, at + 1)]
    return bool(words) and not has("link", verb.end, words[0])


def _may_be_balance(branch: Branch, verb: Phrase) -> bool:
    """`Ben now owes me 20` and `20 in total` may include what is already recorded."""
    return verb.meaning is Meaning.OWES and branch.sentence.has("by_now")


def _may_be_subject(branch: Branch, verb: Phrase) -> bool:
    is_implied = not verb.people or verb.people.entries[0].start == verb.people.entries[0].end
    is_plain = verb.other is not None and verb.other.entries[0].case is Case.ANY
    is_late = branch.parse.title_words(0, verb.start) or any(
        each.start < verb.start for each in branch.parse.all(*AMOUNTS)
    )
    return is_implied and is_plain and bool(is_late) and not branch.parse.all(*_BACK)


def _is_plain_cover(branch: Branch, verb: Phrase, other: PersonList | None) -> bool:
    """What was bought for someone may be a present, and `paid for us` is an expense."""
    if other is None or len(other.entries) > 1 or other.has(Form.ALL, Form.OTHERS, Form.TEAM):
        raise Inconsistent
    return not branch.sentence.has("shared_thing")


def _with_remark(branch: Branch, flow: _Flow, verb: Phrase) -> _Flow:
    """A second verb about the same money: `the 20 that I owed`, or `she'll pay me back`."""
    subject, other = branch.persons(verb.people), branch.persons(verb.other)
    takers, givers = (subject, other) if verb.meaning in _TAKING else (other, subject)

    def fits(giving: list[Person], taking: list[Person]) -> bool:
        return givers in ([], giving) and takers in ([], taking)

    if verb.meaning not in DEBTS or not (givers or takers):
        raise Inconsistent
    if fits(flow.givers, flow.takers):
        return replace(flow, is_debt=True)
    if flow.is_debt or not fits(flow.takers, flow.givers):
        raise Inconsistent
    return flow


def _either_way(branch: Branch, flow: _Flow) -> _Flow:
    turned = replace(flow, givers=flow.takers, takers=flow.givers)
    flows = [flow, turned, *(replace(each, is_debt=not flow.is_debt) for each in (flow, turned))]
    is_cover = flow.verb.meaning is Meaning.COVERED
    return flow if is_cover else branch.either(Topic.KIND, flow.verb, *flows)


def _debts(
    branch: Branch,
    flow: _Flow,
    pairs: list[tuple[Person, Person]],
    total: Money,
    money: ExpenseMoney,
) -> Reading:
    """One debt for each pair. An amount for several people together is an expense of theirs."""
    parse, title, day = branch.parse, title_of(branch), day_of(branch)
    is_for_each = bool(parse.all(*UNIT_PRICES))
    is_one_creditor = len(flow.givers) == 1
    if len(pairs) > limits.EXPENSES_PER_MESSAGE and not is_one_creditor:
        raise Inconsistent
    if len(pairs) > 1 and not is_for_each:
        is_everyone = branch.says("everyone", flow.verb)
        if is_everyone or branch.either(Topic.PER_HEAD, flow.verb, False, True):
            total, is_for_each = Money(total.minor * len(pairs), total.currency), True
    if len(pairs) > limits.EXPENSES_PER_MESSAGE or (len(pairs) > 1 and not is_for_each):
        payers, sharers = tuple(map(Portion, flow.givers)), tuple(map(Portion, flow.takers))
        return (ExpenseReading(total, title=title, payers=payers, sharers=sharers, day=day),)
    if total.minor % len(pairs):
        raise Inconsistent
    amount = Money(total.minor // len(pairs), total.currency)
    debts = [DebtReading(taker, giver, amount, title, day) for giver, taker in pairs]

    # In `Ben owes me 10, Cleo 15`, Cleo stands where Ben does.
    me = branch.context.me
    for phrase in parse.all(*_FURTHER):
        named, quantity = branch.persons(phrase.people), phrase.quantity
        if len(pairs) > 1 or len(named) != 1 or not quantity or not quantity.amount:
            raise Inconsistent
        is_to = branch.says("to", phrase) and not branch.says("for", phrase)
        if phrase.meaning is Meaning.PART and not is_to:
            raise Inconsistent
        if named[0] in pairs[0] or phrase.start < flow.verb.start:
            raise Inconsistent
        giver, taker = pairs[0]
        options = {giver: (named[0], giver), taker: (taker, named[0])}
        debtor, creditor = options.get(me) or branch.either(Topic.KIND, phrase, *options.values())
        amount = Money(int(abs(money.minor(quantity))), total.currency)
        amount.require_payable()
        debts.append(DebtReading(debtor, creditor, amount, title, day))
    return tuple(debts)
