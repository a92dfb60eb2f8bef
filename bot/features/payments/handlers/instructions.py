"""Refusing a payment command whose words ask for something else than to record it."""

from collections.abc import Collection

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.payments.views import instructions as view
from bot.features.payments.views.questions import Purpose
from bot.language.commands.payment import Instruction, instructions_in
from domain.core.model.ledger import Kind
from domain.payments.model.settlements import State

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


def refuse_instructions(ctx: MemberContext, to: Purpose) -> None:
    found = instructions_in(ctx.incoming.typed, ctx.parse_context).difference(_TOLERATED[to])
    if first := next((each for each in Instruction if each in found), None):
        raise Rejected(view.instead(ctx.words, to, first))
