"""After /owe and /lent, a text can only be a debt with the speaker on that side of it."""

from collections.abc import Callable
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.expenses.views import card as view
from bot.language.sentence.readings import Doubt, Interpretation, Topic
from domain.core.model.members import Person
from domain.expenses.model.readings import DebtReading, ExpenseReading

OWE, LENT = "/owe", "/lent"


def only_debts(
    ctx: MemberContext,
    command: str,
    found: Interpretation,
    read_alone: Callable[[], Interpretation],
) -> Interpretation:
    """`read_alone` reads the text without the command's verb, for when it names nobody."""

    def is_mine(item: object) -> bool:
        if not isinstance(item, DebtReading):
            return False
        return ctx.me == (item.debtor if command == OWE else item.creditor)

    if mine := tuple(reading for reading in found.readings if all(map(is_mine, reading))):
        doubts = found.doubts or (Doubt(Topic.KIND, ctx.incoming.typed.text),)
        return replace(
            found, readings=mine, doubts=found.doubts if mine[0] == found.readings[0] else doubts
        )

    alone = read_alone()
    debts: list[tuple[DebtReading]] = []
    for first, *more in alone.readings:
        if more or not isinstance(first, ExpenseReading) or not _is_just_an_amount(first):
            break
        assert first.amount is not None
        other = _other_party(ctx, command)
        debtor, creditor = (ctx.me, other) if command == OWE else (other, ctx.me)
        debts.append((DebtReading(debtor, creditor, first.amount, first.title, first.day),))
    if not debts:
        raise Rejected(view.debt_usage(ctx.words))
    return replace(alone, readings=tuple(debts))


def _is_just_an_amount(reading: ExpenseReading) -> bool:
    names_someone = reading.payers or reading.sharers or reading.excluded or reading.everyone
    return not (names_someone or reading.is_refund or reading.per_head)


def _other_party(ctx: MemberContext, command: str) -> Person:
    """The author of the message that is replied to, as with /paid, or else whoever is picked."""
    roster, replied = ctx.tx.roster, ctx.incoming.replied
    if replied and replied.author and replied.author.user_id != ctx.me.user_id:
        return roster.with_user_id(replied.author.user_id) or replied.author.as_newcomer
    others = [member.id for member in roster.active if member != ctx.me]
    if not others:
        raise Rejected(view.debt_usage(ctx.words))
    question = view.ask_other_party(ctx.words, ctx.names, others, is_debtor=command == OWE)
    return roster[int(ctx.choose("other party", *question))]
