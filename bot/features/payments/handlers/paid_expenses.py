"""`/paid 30 dinner with Ben` tells of an expense, and not of a payment to Ben."""

from dataclasses import replace

from bot.chat.anonymous import WHO
from bot.chat.contexts import Turn
from bot.chat.running import run_again
from bot.features.expenses.handlers.interpreting import OPENING, interpret
from bot.language.commands.payees import Named, first_named
from bot.language.commands.payment import read_payment
from bot.language.sentence.readings import (
    DebtReading,
    Doubt,
    ExpenseReading,
    Interpretation,
    RepaymentReading,
    Topic,
)
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.unreadable import UnknownPerson
from domain.core.model import limits
from domain.core.model.members import Member
from domain.core.model.refusals import Refusal
from domain.payments.service import balances

_MOST_CREDITORS = 3


async def handed_to_add(turn: Turn) -> bool:
    """Run the text as /add, if it is more likely an expense than a payment."""
    said = turn.said
    # An answer belongs to a question about a payment.
    if said.answers.keys() - {WHO} or not 0 < len(said.typed.text) <= limits.NOTE_CHARACTERS:
        return False
    as_add = replace(said.answering(OPENING, "/paid"), route="/add")
    if not await _is_expense(replace(turn, said=as_add)):
        return False
    await run_again(turn, as_add)
    return True


async def with_payment_readings(turn: Turn, interpretation: Interpretation) -> Interpretation:
    """After /paid, an expense is sure only if it says both what for and who shares."""
    said, (first, *more) = turn.said, interpretation.readings[0]
    if said.answers.get(OPENING) != "/paid" or more or not isinstance(first, ExpenseReading):
        return interpretation
    names_a_group = first.everyone or first.excluded or len(first.sharers) > 1
    if names_a_group or (first.with_payer and first.title):
        return interpretation
    payees = [each.who for each in first.sharers if each.who != turn.me] or await _creditors(turn)
    is_bare = first.amount is not None and first.amount.currency == turn.group.spending_currency
    payments = [(RepaymentReading(turn.me, each, first.amount, not is_bare),) for each in payees]
    return Interpretation(
        (interpretation.readings[0], *payments, *interpretation.readings[1:]),
        (*interpretation.doubts, Doubt(Topic.KIND, said.typed.text)),
    )


async def _is_expense(turn: Turn) -> bool:
    said = turn.said
    named = first_named(said.typed, turn.context)
    if named is Named.NOBODY and (_replies_to_a_person(turn) or _may_name_a_stranger(turn)):
        return False
    try:
        interpretation, _refunded = await interpret(turn, said.typed)
    except Refusal:
        return False
    first = interpretation.readings[0][0]
    if isinstance(first, RepaymentReading):
        return False
    if isinstance(first, DebtReading):
        return named is Named.SHARERS
    if named is Named.PAYEE:
        return any(each.who == turn.me for each in first.sharers) and len(first.sharers) > 1
    return named is Named.SHARERS or bool(first.title)


def _replies_to_a_person(turn: Turn) -> bool:
    replied = turn.said.replied
    return replied is not None and replied.author not in (None, turn.speaker)


def _may_name_a_stranger(turn: Turn) -> bool:
    """`/paid 10 Zed` is better answered with who the members are."""
    try:
        return read_payment(turn.said.typed, turn.context).everyone
    except UnknownPerson as unknown:
        return unknown.typed.istitle()
    except Ambiguous:
        return True
    except Refusal:
        return False


async def _creditors(turn: Turn) -> list[Member]:
    standing = await balances.current(turn.work)
    owed = (each for each in turn.work.roster if standing.payable(turn.me.id, each.id))
    return [*owed][:_MOST_CREDITORS]
