"""Refusing a payment command whose words ask for something else than to record it."""

from collections.abc import Collection

from bot.conversation.interruptions import Rejected
from bot.conversation.turn import Turn
from bot.parsing.payment_instructions import Instruction, instructions_in
from bot.views import payment_instructions as view
from bot.views.payment_questions import Purpose
from domain.model.ledger import Kind
from domain.model.settlements import State

# What each command takes in its stride: `/request @ben 20 by tomorrow?` is a request.
_TOLERATED: dict[Purpose, Collection[Instruction]] = {
    State.MARKED_PAID: (Instruction.FROM_ME, Instruction.MORE),
    State.CONFIRMED: (Instruction.TO_ME, Instruction.MORE),
    State.REQUESTED: (
        Instruction.TO_ME,
        Instruction.FROM_ME,
        Instruction.LATER,
        Instruction.QUESTION,
    ),
    Kind.WRITE_OFF: (Instruction.TO_ME, Instruction.FROM_ME, Instruction.MORE),
}


def refuse_instructions(turn: Turn, to: Purpose) -> None:
    found = instructions_in(turn.said.typed, turn.context).difference(_TOLERATED[to])
    if first := next((each for each in Instruction if each in found), None):
        raise Rejected(view.instead(turn.words, to, first))
