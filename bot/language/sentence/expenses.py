"""Reads a parse as an expense or a refund. What no phrase took is its title."""

import re
from dataclasses import replace
from datetime import date

from bot.language.sentence.branches import Branch, Inconsistent
from bot.language.sentence.grammar import AMOUNTS, UNIT_PRICES, Meaning
from bot.language.sentence.money import ExpenseMoney
from bot.language.sentence.parts import read_parts, read_ratio, require_heads
from bot.language.sentence.people import Form
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.portions import Portions
from bot.language.sentence.price import MOST_COUNT_ALONE, price_of
from bot.language.sentence.quantities import Quantity
from bot.language.sentence.readings import Reading, Topic
from bot.language.sentence.roles import Roles, read_payers
from bot.language.sentence.sharers import read_exclusions, read_lists, settle_exclusions
from bot.language.text.tokens import TokenKind
from bot.language.text.unreadable import TitleTooLong
from bot.language.values.date_candidates import DateCandidate
from bot.language.values.dates import days_of
from bot.language.values.lookups import suggest_category
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.core.model.periods import Period
from domain.core.model.text import one_line
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.splits import Portion

_ONLY_IN_TRANSFERS = (
    Meaning.LENT, Meaning.BORROWED, Meaning.COVERED, Meaning.SENT, Meaning.REPAID, Meaning.PAID_TO,
    Meaning.RECEIVED, Meaning.TOOK, Meaning.ON_CREDIT, Meaning.WHAT_WAS_OWED, Meaning.FROM,
)  # fmt: skip
# Joins the lines of one expense. It reads as a semicolon, and nobody types it.
LINE_BREAK = "\N{SMALL SEMICOLON}"
# Marks that only set the title off from what stood beside it.
_LOOSE_ENDS = " ,;:-–—=/|•·*+&"
_EMPTIED_BRACKETS = re.compile(r"\(\s*\)|\[\s*\]")
_BEFORE_A_MARK = re.compile(r" (?=[,;:] )")


def read_expense(branch: Branch) -> Reading:
    parse, sentence = branch.parse, branch.sentence
    if parse.all(*_ONLY_IN_TRANSFERS):
        raise Inconsistent
    roles, money = _roles_of(branch), ExpenseMoney(branch)
    price = price_of(branch, money, roles.heads, _implied_amounts(branch, roles))
    if not price and sentence.needs_amount:
        raise Inconsistent
    # `Ben and I paid, 20 each` may say what each of them paid.
    if len(roles.payers) > 1 and not any(roles.payers.values()) and price and price.per_head:
        branch.doubt(Topic.PER_HEAD, parse.all(*UNIT_PRICES)[0])
    title = title_of(branch)
    reading = ExpenseReading(
        title=title,
        day=day_of(branch),
        period=sentence.dates.period or _period_of_bill(branch, title),
        category=sentence.category,
    )
    if price:
        is_even = not (roles.parts or roles.extras or roles.weights)
        reading = replace(
            reading,
            amount=price.amount,
            original=money.original,
            per_head=price.per_head if is_even and roles.heads == len(roles.sharers) else None,
            working=price.working,
        )
    reading = Portions(branch, roles, money, price).added_to(reading)
    if parse.all(Meaning.SHARE_OWED) and not (parse.all(*AMOUNTS) or parse.all(Meaning.PAYER)):
        if parse.all(Meaning.BARE_PART):
            raise Inconsistent
        return _as_debts(reading, roles.paying[0])
    return (_as_refund(branch, reading),)


def _roles_of(branch: Branch) -> Roles:
    roles = Roles(branch)
    worded = read_payers(roles)
    read_exclusions(roles)
    read_lists(roles, has_parts=bool(worded))
    read_parts(roles, worded)
    read_ratio(roles)
    settle_exclusions(roles)
    if not roles.rest:
        for phrase in branch.parse.all(Meaning.HEADS):
            require_heads(roles, phrase, int(phrase.count))
    return roles


def _as_debts(reading: ExpenseReading, creditor: Person) -> Reading:
    """`Ben owes me 10 and Cleo owes me 15` says nothing of what was spent."""
    debts = []
    for portion in reading.sharers:
        if not (reading.amount and portion.exact_minor) or portion.who == creditor:
            raise Inconsistent
        amount = Money(portion.exact_minor, reading.amount.currency)
        debts.append(DebtReading(portion.who, creditor, amount, reading.title, reading.day))
    return tuple(debts)


def day_of(branch: Branch) -> date | None:
    """`28.12` is a date beside the amount, but `pizza 8 beer 12.10` may be two prices."""
    parse, sentence = branch.parse, branch.sentence
    days = parse.all(Meaning.DAY)
    if not days:
        return sentence.dates.day
    phrase, candidate = days[0], days[0].value("day")
    assert isinstance(candidate, DateCandidate)
    if len(days) > 1 or sentence.dates.day or len(parse.phrases) == 1:
        raise Inconsistent
    words = parse.title_words()
    numbers = [each.start for each in (phrase, *parse.all(*AMOUNTS))]
    is_few = any(0 < each.count <= MOST_COUNT_ALONE for each in parse.amounts)
    if is_few or (words and any(words[0] < at < words[-1] for at in numbers)):
        branch.doubt(Topic.DATE, phrase)
    return days_of(candidate, branch.quote(phrase), branch.context.today)[0].first


def _implied_amounts(branch: Branch, roles: Roles) -> list[tuple[Quantity, int]]:
    """With no total, what the payers paid adds up to it, or else what the sharers had."""
    parse = branch.parse
    paid = [quantity for quantity in roles.payers.values() if quantity and quantity.amount]
    is_worded = any(phrase.quantity for phrase in parse.all(Meaning.PAYER))
    if parse.all(*AMOUNTS) or not (branch.sentence.needs_amount or is_worded):
        return []
    if paid:
        if len(paid) < len(roles.payers):
            raise Inconsistent
        return [(quantity, 1) for quantity in paid]
    parts = roles.parts
    is_whole = {*roles.named} <= {who for part in parts for who in part.who}
    if parse.all(*UNIT_PRICES) or len(parts) < 2 or roles.rest or roles.extras or not is_whole:
        return []
    if not all(part.quantity.amount for part in parts):
        return []
    # `Ben 20 Cleo 25`, with no title, may be what they paid or what they are owed.
    if not parse.title_words() and all(each.phrase.meaning is Meaning.BARE_PART for each in parts):
        branch.doubt(Topic.PARTS, parts[0].phrase)
    # `paid Ben 5 and Cleo 7` may be two repayments.
    for verb in parse.all(Meaning.SPENT, Meaning.PAYER):
        if verb.end == parts[0].phrase.start:
            branch.doubt(Topic.KIND, verb)
    # In `30 lunch for Ben, 12 Cleo`, the first is likelier the total than a part.
    if len({_shape(part.phrase) for part in parts}) > 1:
        branch.doubt(Topic.AMOUNT, parts[0].phrase)
    return [(part.quantity, len(part.who) if part.is_for_each else 1) for part in parts]


def _shape(phrase: Phrase) -> bool:
    """Whether a title stands between the amount and the name after it."""
    slots = [each.slot for each in phrase.captures]
    return slots[:2] == ["quantity", "words"]


def _period_of_bill(branch: Branch, title: str) -> Period | None:
    """`power for march` goes by days only if someone was away in March. Rent may not."""
    sentence, context = branch.sentence, branch.context
    for at, months in sentence.dates.months.items():
        for month in months:
            if any(
                away.first <= month.last and month.first <= away.last for away in context.absences
            ):
                if suggest_category(title, sentence.line.language) == "utilities":
                    return month
                branch.doubts.append(sentence.doubt(Topic.DATE, at, at + 1))
                return branch.whichever_fits(month, None)
    return None


def _as_refund(branch: Branch, reading: ExpenseReading) -> ExpenseReading:
    parse, amount = branch.parse, reading.amount
    said, hints = parse.all(Meaning.REFUND), parse.all(Meaning.BACK, Meaning.RETURNED)
    got, to = parse.all(Meaning.GOT), parse.all(Meaning.TO)
    if not (said or hints):
        if got or to:
            raise Inconsistent
        return reading
    if not said and len(parse.all(*AMOUNTS)) > 1:
        raise Inconsistent
    if not (said or got or reading.is_refund or len({each.meaning for each in hints}) > 1):
        branch.doubt(Topic.KIND, hints[0])
    if parse.all(Meaning.SPENT) or reading.payers:
        branch.doubt(Topic.KIND, (said or hints)[0])
    receivers = [
        entry
        for phrase in said + got + to
        for people in (phrase.people, phrase.other)
        for entry in (people.entries if people else ())
        if entry.form is not Form.ALL
    ]
    persons = dict.fromkeys(person for entry in receivers for person in branch.named_by(entry))
    if persons and any(entry.form is not Form.ME for entry in receivers) and to:
        branch.doubt(Topic.PAYER, to[0])
    if persons and reading.payers:
        raise Inconsistent
    if not got:
        branch.kept.update(at for phrase in hints for at in range(phrase.start, phrase.end))
    return replace(
        reading,
        amount=amount and -abs(amount),
        original=reading.original and -abs(reading.original),
        per_head=reading.per_head and -abs(reading.per_head),
        payers=tuple(map(Portion, persons)) or reading.payers,
        title=title_of(branch),
    )


def title_of(branch: Branch) -> str:
    line, taken = branch.line, branch.parse.taken() - branch.kept
    runs: list[list[int]] = []
    for at in line.untaken():
        if at in taken:
            continue
        if runs and runs[-1][1] == at:
            runs[-1][1] += 1
        else:
            runs.append([at, at + 1])

    pieces: list[str] = []
    for start, end in runs:
        piece = line.quote(*_trimmed(branch, start, end, is_first=not pieces))
        piece = piece.replace(f":{LINE_BREAK}", ":").replace(LINE_BREAK, ",")
        if piece.strip(_LOOSE_ENDS + ".!?"):
            pieces.append(piece)
    title = one_line(_EMPTIED_BRACKETS.sub("", " ".join(pieces)))
    title = _BEFORE_A_MARK.sub("", title).strip(_LOOSE_ENDS).removeprefix(". ")
    if len(title) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    return title


def _trimmed(branch: Branch, start: int, end: int, *, is_first: bool) -> tuple[int, int]:
    """Without the small words that only joined it to a phrase, like the `for` of `30 for pizza`."""
    line, after = branch.sentence.line, branch.sentence.matcher.after
    words = [at for at in range(start, end) if line[at].kind is not TokenKind.MARK]
    names_people = any(phrase.people for phrase in branch.parse.phrases)
    is_small = all(after("small_word", at) and line.quote(at, at + 1).islower() for at in words)
    if words and is_small and (names_people or not is_first or after("link", words[0])):
        return start, start
    # A capital keeps the `De` of `30 De Beers`.
    if is_first and start > 0:
        for name in ("link", "article"):
            following = after(name, start)
            if start < following < end and line.quote(start, following).islower():
                start = following
    while end < len(line) and end - 1 > start and not line.continues(end - 1):
        if not any(after(name, end - 1) == end for name in ("link", "article", "and", "comma")):
            break
        end -= 1
    return start, end
