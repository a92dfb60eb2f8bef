"""/paid, /received and /request, and reading the payment that such a command means."""

from collections.abc import Collection
from dataclasses import replace
from typing import cast

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Question, Rejected
from bot.chat.questions import WHO
from bot.chat.running import run_again
from bot.delivery.outbound.screen import Choice
from bot.features.expenses.handlers.interpreting import OPENING, interpret
from bot.features.payments.handlers.buttons import answered_attempt, clarifier, guarded
from bot.features.payments.handlers.cards import show_unconfirmed
from bot.features.payments.views import questions as view
from bot.features.people.views.settings import currency_first
from bot.language.commands.payment import (
    FirstNamed,
    Instruction,
    PaymentReading,
    first_named,
    instructions_in,
    read_payment,
)
from bot.language.sentence.readings import RepaymentReading
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.unreadable import UnknownPerson
from domain.core.model import limits
from domain.core.model.members import Member
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import Refusal
from domain.expenses.model.readings import DebtReading
from domain.payments.model.defaults import PaymentDefaults, Purpose
from domain.payments.model.refusals import NothingToPay
from domain.payments.model.settlements import State
from domain.payments.service import balances, payments
from domain.payments.service.payments import Payment
from domain.people.service import membership

# The route by which `collections` asks whether a payment is for a line, and if so records it.
FOR_A_LINE = "payment for a line"
# Those by which it offers, and then records, the lines that a larger payment includes.
OFFER_LINES = "offer lines"
RECORD_LINES = "record lines"

# The instructions that each command ignores: `/request @ben 20 by tomorrow?` is a request.
_TOLERATED: dict[Purpose, Collection[Instruction]] = {
    Purpose.PAY: (Instruction.FROM_ME, Instruction.MORE),
    Purpose.RECEIVE: (Instruction.TO_ME, Instruction.MORE),
    Purpose.REQUEST: (
        Instruction.TO_ME,
        Instruction.FROM_ME,
        Instruction.LATER,
        Instruction.QUESTION,
    ),
    Purpose.FORGIVE: (Instruction.TO_ME, Instruction.FROM_ME, Instruction.MORE),
}


async def paid(ctx: MemberContext) -> None:
    if await _run_as_expense(ctx) or await _is_for_a_line(ctx, Purpose.PAY):
        return
    payment = await payment_of(ctx, Purpose.PAY)
    if await _is_all_for_lines(ctx, Purpose.PAY, payment):
        return
    offers = await _offers_of_lines(ctx, Purpose.PAY, payment)
    async with guarded(ctx, State.MARKED_PAID, offers=offers) as attempt:
        await payments.claim(ctx.tx, ctx.actor, attempt.applied_to(payment), clarify=clarifier(ctx))


async def received(ctx: MemberContext) -> None:
    if await _is_for_a_line(ctx, Purpose.RECEIVE):
        return
    payment = await payment_of(ctx, Purpose.RECEIVE)
    if await _is_all_for_lines(ctx, Purpose.RECEIVE, payment):
        return
    offers = await _offers_of_lines(ctx, Purpose.RECEIVE, payment)
    async with guarded(ctx, State.CONFIRMED, offers=offers) as attempt:
        await payments.receive(
            ctx.tx, ctx.actor, attempt.applied_to(payment), clarify=clarifier(ctx)
        )


async def request(ctx: MemberContext) -> None:
    try:
        payment = await payment_of(ctx, Purpose.REQUEST)
    except NothingToPay as refusal:
        if await show_unconfirmed(ctx, refusal.payer_id):
            return
        raise
    async with guarded(ctx, State.REQUESTED) as attempt:
        await payments.request(ctx.tx, ctx.actor, attempt.applied_to(payment))


async def default_amount(ctx: MemberContext) -> Money:
    """For a draft of /add that shows a repayment whose amount was not stated."""
    purpose = Purpose.PAY if ctx.incoming.route == "/paid" else Purpose.RECEIVE
    return (await payment_of(ctx, purpose)).amount


async def payment_of(ctx: MemberContext, purpose: Purpose) -> Payment:
    """What the command means. It asks for what neither the text nor the defaults settle."""
    _refuse_instructions(ctx, purpose)
    reading = read_payment(ctx.incoming.typed, ctx.parse_context)
    figure = reading.figure
    # A bare /forgive in a reply must give no money away.
    is_unnamed = purpose is Purpose.FORGIVE and not reading.person
    other = None if is_unnamed else await other_party(ctx, reading)
    # Only now, since naming a stranger adds them to the roster that the defaults go by.
    defaults = await balances.payment_defaults(ctx.tx, ctx.actor, purpose, has_amount=bool(figure))
    if other is None:
        return _choose_payment(ctx, reading, defaults)
    parties = defaults.parties(other.id)
    if purpose in (Purpose.REQUEST, Purpose.FORGIVE) and (line := defaults.only_line(other.id)):
        raise Rejected(view.only_a_line(ctx.words, ctx.names, line))
    currency = reading.currency or _choose_currency(
        ctx, defaults.currencies(other.id, has_amount=bool(figure))
    )
    if figure:
        return Payment(*parties, figure.money(currency, ctx.parse_context))
    if not (amount := defaults.amount(other.id, currency)):
        raise NothingToPay(*parties)
    payment = Payment(*parties, amount)
    counted = await payments.possibly_acknowledged(ctx.tx, defaults, payment)
    # `/paid @ana for the pizza` may be far less than all that is owed.
    if reading.has_remark or counted:
        ctx.choose("all", *view.is_it_all(ctx.words, ctx.group, purpose, other.id, amount, counted))
    return payment


async def other_party(ctx: MemberContext, reading: PaymentReading) -> Member | None:
    """Whoever is named, or else the author of the message that is replied to."""
    author = ctx.incoming.replied.author if ctx.incoming.replied else None
    person = reading.person or (author.as_newcomer if author else None)
    return (await membership.identify(ctx.tx, ctx.actor, person))[0] if person else None


def _choose_payment(
    ctx: MemberContext, reading: PaymentReading, defaults: PaymentDefaults
) -> Payment:
    offers = [
        (member_id, amount)
        for member_id, currency in defaults.counterparties()
        if reading.currency in (None, currency)
        for amount in (
            [reading.figure.money(currency, ctx.parse_context)]
            if reading.figure
            else defaults.amounts(member_id, currency)
        )
    ]
    if not offers:
        raise Rejected(view.with_nobody(ctx.words, defaults.purpose))
    answer = ctx.choose("with", *view.with_whom(ctx.words, ctx.names, defaults.purpose, offers))
    chosen_id, code, minor = answer.split()
    return Payment(*defaults.parties(int(chosen_id)), ctx.tx.money(int(minor), code))


def _choose_currency(ctx: MemberContext, possible: list[Currency]) -> Currency:
    if not possible:
        raise Rejected(currency_first(ctx.words))
    # An answer holds even if it is no longer on offer, since another currency would be a guess.
    if answer := ctx.incoming.answers.get("currency"):
        return ctx.tx.currencies[answer]
    if (attempt := answered_attempt(ctx)) and attempt.amount:
        return attempt.amount.currency
    if len(possible) > 1:
        raise Question("currency", *view.in_which_currency(ctx.words, possible))
    return possible[0]


def _refuse_instructions(ctx: MemberContext, purpose: Purpose) -> None:
    found = instructions_in(ctx.incoming.typed, ctx.parse_context).difference(_TOLERATED[purpose])
    if first := next((each for each in Instruction if each in found), None):
        raise Rejected(view.not_recorded(ctx.words, purpose, first))


async def _is_for_a_line(ctx: MemberContext, purpose: Purpose) -> bool:
    if not ctx.group.has_collections:
        return False
    _refuse_instructions(ctx, purpose)
    return bool(await ctx.runtime.routes.in_group[FOR_A_LINE].handle(ctx, purpose))


async def _is_all_for_lines(ctx: MemberContext, purpose: Purpose, payment: Payment) -> bool:
    route = ctx.runtime.routes.in_group[RECORD_LINES]
    return ctx.group.has_collections and bool(await route.handle(ctx, purpose, payment))


async def _offers_of_lines(ctx: MemberContext, purpose: Purpose, payment: Payment) -> list[Choice]:
    if not ctx.group.has_collections or answered_attempt(ctx):
        return []
    route = ctx.runtime.routes.in_group[OFFER_LINES]
    return cast(list[Choice], await route.handle(ctx, purpose, payment))


async def _run_as_expense(ctx: MemberContext) -> bool:
    """Run the text as /add, if it is more likely an expense than a payment."""
    incoming = ctx.incoming
    # If a question about a payment has been answered, the text is a payment.
    if (
        incoming.answers.keys() - {WHO}
        or not 0 < len(incoming.typed.text) <= limits.NOTE_CHARACTERS
    ):
        return False
    as_add = replace(incoming.answering(OPENING, "/paid"), route="/add")
    if not await _is_expense(replace(ctx, incoming=as_add)):
        return False
    await run_again(ctx, as_add)
    return True


async def _is_expense(ctx: MemberContext) -> bool:
    incoming = ctx.incoming
    named = first_named(incoming.typed, ctx.parse_context)
    if named is FirstNamed.NOBODY and (_replies_to_a_person(ctx) or _may_name_unknown_person(ctx)):
        return False
    try:
        interpretation, _refunded = await interpret(ctx, incoming.typed)
    except Refusal:
        return False
    first = interpretation.readings[0][0]
    if isinstance(first, RepaymentReading):
        return False
    if isinstance(first, DebtReading):
        return named is FirstNamed.SHARERS
    if named is FirstNamed.PAYEE:
        return any(each.who == ctx.me for each in first.sharers) and len(first.sharers) > 1
    return named is FirstNamed.SHARERS or bool(first.title)


def _replies_to_a_person(ctx: MemberContext) -> bool:
    replied = ctx.incoming.replied
    return replied is not None and replied.author not in (None, ctx.speaker)


def _may_name_unknown_person(ctx: MemberContext) -> bool:
    """`/paid 10 Zed` is better answered with who the members are."""
    try:
        return read_payment(ctx.incoming.typed, ctx.parse_context).everyone
    except UnknownPerson as unknown:
        return unknown.typed.istitle()
    except Ambiguous:
        return True
    except Refusal:
        return False
