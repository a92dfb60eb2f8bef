"""Why the ledger took nothing."""

from markupsafe import Markup

from bot.views.words import Words
from domain.model.groups import Group
from domain.model.refusals import ledger


def explain(_: Words, refusal: ledger.LedgerRefusal, group: Group) -> Markup:
    match refusal:
        case ledger.KeyReused() | ledger.RefusedBefore():
            return _("I have already dealt with that message. To record more, send a new one.")
        case ledger.NetTooLarge():
            return _("That would take a balance past the most that I can count.")
    raise NotImplementedError(refusal)
