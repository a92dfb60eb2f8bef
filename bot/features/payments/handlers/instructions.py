"""Refusing a payment command whose words ask for something else than to record it."""

from collections.abc import Collection

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.features.payments.views import instructions as view
from bot.language.commands.payment import Instruction, instructions_in
from domain.payments.model.defaults import Purpose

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


def refuse_instructions(ctx: MemberContext, purpose: Purpose) -> None:
    found = instructions_in(ctx.incoming.typed, ctx.parse_context).difference(_TOLERATED[purpose])
    if first := next((each for each in Instruction if each in found), None):
        raise Rejected(view.instead(ctx.words, purpose, first))
