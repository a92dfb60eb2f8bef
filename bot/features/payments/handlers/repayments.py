"""A repayment told in a sentence. It goes the way of /paid or /received, questions and all."""

from dataclasses import replace

from markupsafe import escape

from bot.chat.contexts import MemberContext
from bot.chat.incoming import Incoming
from bot.chat.interruptions import Rejected
from bot.chat.running import run_again
from bot.chat.views.names import as_typed
from bot.features.payments.handlers.payments import payment_of
from bot.features.payments.views import repayments as view
from bot.language.sentence.readings import Interpretation, Reading, RepaymentReading
from bot.language.text.typed import Pick, Typed
from bot.language.text.unreadable import NoAmount
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.payments.model.defaults import Purpose
from domain.payments.model.refusals import PaymentToSelf
from domain.payments.service import balances
from domain.people.service import members


def only_alone(ctx: MemberContext, interpretation: Interpretation) -> Interpretation:
    """A message's lines count all together or not at all, which a repayment cannot promise."""

    def is_mixed(reading: Reading) -> bool:
        return len(reading) > 1 and any(isinstance(item, RepaymentReading) for item in reading)

    if is_mixed(interpretation.readings[0]):
        raise Rejected(view.needs_its_own_message(ctx.words))
    readings = tuple(reading for reading in interpretation.readings if not is_mixed(reading))
    return replace(interpretation, readings=readings)


def needs_no_draft(ctx: MemberContext, interpretation: Interpretation) -> RepaymentReading | None:
    """A sure repayment, or one between others with no amount, since that only calls them."""
    first = interpretation.readings[0][0]
    if not isinstance(first, RepaymentReading):
        return None
    is_only_a_call = first.amount is None and ctx.me not in (first.payer, first.recipient)
    return first if interpretation.is_sure or is_only_a_call else None


async def report(ctx: MemberContext, reading: RepaymentReading) -> None:
    payer_id, recipient_id = await parties_of(ctx, reading)
    if ctx.me.id not in (payer_id, recipient_id):
        ctx.reply(view.between_others(ctx.words, ctx.names, payer_id, recipient_id, reading))
        ctx.is_deferred = True
    # A refusal has been worded already. It leaves a draft open, to be changed.
    elif not await run_again(ctx, _as_command(ctx, payer_id, recipient_id, reading)) and ctx.toast:
        raise Rejected(escape(ctx.toast))


async def parties_of(ctx: MemberContext, reading: RepaymentReading) -> tuple[int, int]:
    payer_id, recipient_id = await members.ids_of(ctx.tx, (reading.payer, reading.recipient))
    if payer_id == recipient_id:
        raise PaymentToSelf
    return payer_id, recipient_id


async def amount_of(ctx: MemberContext, reading: RepaymentReading) -> Money:
    """For a draft. What the message leaves open is taken from what is owed, as /paid would."""
    payer_id, recipient_id = await parties_of(ctx, reading)
    if reading.amount:
        owed = (await balances.current(ctx.tx)).payable(payer_id, recipient_id)
        if reading.names_currency or len(owed) != 1:
            return reading.amount
        return Money.of(reading.amount.major, owed[0].currency)
    if ctx.me.id not in (payer_id, recipient_id) or min(payer_id, recipient_id) < 0:
        raise NoAmount
    incoming = replace(
        _as_command(ctx, payer_id, recipient_id, reading), answers=ctx.incoming.answers
    )
    purpose = Purpose.PAY if payer_id == ctx.me.id else Purpose.RECEIVE
    return (await payment_of(replace(ctx, incoming=incoming), purpose)).amount


def _as_command(
    ctx: MemberContext, payer_id: int, recipient_id: int, reading: RepaymentReading
) -> Incoming:
    route, other_id = ("/paid", recipient_id) if payer_id == ctx.me.id else ("/received", payer_id)
    typed = _as_arguments(ctx, ctx.tx.roster[other_id], reading)
    # With an answer, its questions take the place of the draft or question that led here.
    answers = {"kind": "repayment"}
    return replace(ctx.incoming, route=route, typed=typed, is_edit=False, answers=answers)


def _as_arguments(ctx: MemberContext, other: Member, reading: RepaymentReading) -> Typed:
    """With no currency, the payment is in the one that is owed."""
    name = as_typed(other)
    amount = ctx.group_words.typed_money(reading.amount) if reading.amount else ""
    if not reading.names_currency:
        amount = amount.partition(" ")[0]
    if other.user_id is None:
        return Typed(f"{name} {amount}".strip())
    pick = Pick(0, len(name), other.user_id, other.name, other.username)
    return Typed(f"{name} {amount}".strip(), (pick,))
