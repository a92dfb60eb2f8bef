"""A repayment told in a sentence. It goes the way of /paid or /received, questions and all."""

from dataclasses import replace

from markupsafe import escape

from bot.conversation.interruptions import Rejected
from bot.conversation.running import run_again
from bot.conversation.turn import Turn
from bot.parsing.readings import Interpretation, Reading, RepaymentReading
from bot.parsing.typed import Pick, Typed
from bot.views import repayments as view
from bot.views.people import as_typed
from domain.model.members import Member
from domain.model.refusals.payments import PaymentToSelf
from domain.service import members


def only_alone(turn: Turn, interpretation: Interpretation) -> Interpretation:
    """A message's lines count all together or not at all, which a repayment cannot promise."""

    def is_mixed(reading: Reading) -> bool:
        return len(reading) > 1 and any(isinstance(item, RepaymentReading) for item in reading)

    if is_mixed(interpretation.readings[0]):
        raise Rejected(view.needs_its_own_message(turn.words))
    readings = tuple(reading for reading in interpretation.readings if not is_mixed(reading))
    return replace(interpretation, readings=readings)


async def report(turn: Turn, reading: RepaymentReading) -> None:
    payer_id, recipient_id = await members.ids_of(turn.work, (reading.payer, reading.recipient))
    if payer_id == recipient_id:
        raise PaymentToSelf
    if turn.me.id not in (payer_id, recipient_id):
        turn.reply(view.between_others(turn.words, turn.names, payer_id, recipient_id, reading))
        turn.is_deferred = True
        return

    route, other_id = ("/paid", recipient_id) if payer_id == turn.me.id else ("/received", payer_id)
    typed = _as_arguments(turn, turn.work.roster[other_id], reading)
    # With an answer, its questions take the place of the draft or question that led here.
    answers = {"kind": "repayment"}
    said = replace(
        turn.said, route=route, typed=typed, arguments=(), is_edit=False, answers=answers
    )
    # A refusal has been worded already. It leaves a draft open, to be changed.
    if not await run_again(turn, said) and turn.toast:
        raise Rejected(escape(turn.toast))


def _as_arguments(turn: Turn, other: Member, reading: RepaymentReading) -> Typed:
    """With no currency, the payment is in the one that is owed."""
    name = as_typed(other)
    amount = turn.group_words.typed_money(reading.amount) if reading.amount else ""
    if not reading.names_currency:
        amount = amount.partition(" ")[0]
    if other.user_id is None:
        return Typed(f"{name} {amount}".strip())
    pick = Pick(0, len(name), other.user_id, other.name, other.username)
    return Typed(f"{name} {amount}".strip(), (pick,))
