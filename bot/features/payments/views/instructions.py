"""What to do instead, when a payment command was given an instruction."""

from markupsafe import Markup

from bot.delivery.outbound.screen import lines
from bot.features.payments.views.questions import example_of
from bot.language.catalogs import Words
from bot.language.commands.payment import Instruction
from domain.payments.model.defaults import Purpose


def instead(_: Words, purpose: Purpose, instruction: Instruction) -> Markup:
    return lines(_("I recorded nothing."), _advice(_, purpose, instruction))


def _advice(_: Words, purpose: Purpose, instruction: Instruction) -> Markup:
    example = example_of(purpose)
    match instruction:
        case Instruction.TAKE_BACK:
            return _("To take something back, tap <b>Cancel</b> or <b>Undo</b> on its card.")
        case Instruction.NOT_MADE if purpose is Purpose.RECEIVE:
            return _(
                "If a payment has not arrived, tap <b>Dispute</b> or <b>It never came</b> on its "
                "card. To ask for it: <code>/request @ben 10</code>"
            )
        case Instruction.NOT_MADE | Instruction.LATER if purpose in (Purpose.PAY, Purpose.RECEIVE):
            return _("Tell me once the money has been sent, like this: {example}", example=example)
        case Instruction.SHOW | Instruction.QUESTION:
            return _("/balance shows what is owed and what waits, and /settle who pays whom.")
        case Instruction.TO_ME:
            return _("For money that you were paid: <code>/received @ben 10</code>")
        case Instruction.FROM_ME:
            return _("For money that you paid: <code>/paid @ana 10</code>")
    return _("Name one person and the whole amount, like this: {example}", example=example)
