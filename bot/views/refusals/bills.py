"""Why a bill was not opened or changed."""

from markupsafe import Markup

from bot.views.bills import example
from bot.views.screen import lines, shortened
from bot.views.words import Words
from domain.model import limits
from domain.model.groups import Group
from domain.model.refusals import bills


def explain(_: Words, refusal: bills.BillRefusal, group: Group) -> Markup:
    match refusal:
        case bills.NoItems():
            return lines(_("A bill needs its items, one a line:"), example(_))
        case bills.TooManyItems():
            return _(
                "A bill can have {most} items, and a few lines for tax and tip. Make it two bills.",
                most=limits.BILL_ITEMS,
            )
        case bills.ItemSaysTooMuch(typed=typed):
            return _(
                "I can’t use “{typed}” on a bill. Name who paid on the first line, and who had "
                "an item on its own line: <code>wine 20 @ben me</code>",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
        case bills.TotalOff(stated=stated, summed=summed):
            return _(
                "The lines come to {summed}, not {stated}: that is {gap} off. "
                "Edit your message to put it right.",
                summed=_.money(summed),
                stated=_.money(stated),
                gap=_.money(abs(stated - summed)),
            )
        case bills.NothingToPay():
            return _("After the discount there is nothing left to pay.")
        case bills.BillIsClosed(number=None):
            return _("That bill was discarded.")
        case bills.BillIsClosed(number=number):
            return _(
                "That bill is closed. It is expense #{number} now, which /edit can change.",
                number=number,
            )
        case bills.BillChanged():
            return _("The bill has just been edited. Please look at it again.")
    raise NotImplementedError(refusal)
