"""Why an expense was not recorded or changed."""

from markupsafe import Markup

from bot.views.people import Names
from bot.views.words import Words
from domain.model import limits
from domain.model.groups import Group
from domain.model.refusals import expenses


def explain(_: Words, refusal: expenses.ExpenseRefusal, group: Group) -> Markup:
    match refusal:
        case expenses.TitleTooLong():
            return _("A title can have at most {most} characters.", most=limits.TITLE_CHARACTERS)
        case expenses.TooManyExpenses():
            return _("A group can have at most {most} expenses.", most=_.number(limits.EXPENSES))
        case expenses.NoSuchExpense(number=number):
            return _("There is no expense #{number}. /history lists them.", number=number)
        case expenses.ExpenseIsVoid(number=number):
            return _(
                "Expense #{number} has been undone. Its card can bring it back: "
                "<code>/edit {number}</code>",
                number=number,
            )
        case expenses.ExpenseChanged(number=number):
            return _("Expense #{number} has just changed. Please look at it again.", number=number)
        case expenses.NothingMissed(member_id=member_id):
            return _("There is nothing left to add {name} to.", name=Names(group.roster)(member_id))
        case expenses.NotASharer(number=number, member_id=member_id):
            name = Names(group.roster)(member_id)
            return _("{name} has no share in #{number}.", name=name, number=number)
        case expenses.CannotOptOut(number=number):
            return _(
                "I can’t tell who should take over that share. "
                "Ask whoever paid to correct it: <code>/edit {number} for @ben me</code>",
                number=number,
            )
        case expenses.AlreadyObjected(number=number):
            return _("I have already asked whoever paid #{number}.", number=number)
        case expenses.NoObjection():
            return _("That has already been answered.")
        case expenses.OnlyPayerAgrees(payer_ids=payer_ids):
            names = Names(group.roster).listed(_, payer_ids, most=3)
            if all(group.roster.successor(payer).is_guest for payer in payer_ids):
                return _("Another member has to answer for {names}.", names=names)
            return _("That is for {names} to answer.", names=names)
        case expenses.PartsInOldCurrency(number=number):
            return _(
                "#{number} has exact amounts in its old currency, so give those again too: "
                "<code>/edit {number} 30 USD for @ben=12 me</code>",
                number=number,
            )
        case expenses.DebtNeedsTwo():
            return _("A debt takes two people: one who owes, and one who is owed.")
        case expenses.NegativeDebt():
            return _("A debt has no minus. To turn it round, tap <b>Change</b> on it.")
    raise NotImplementedError(refusal)
