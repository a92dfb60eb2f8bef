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
            return _("Expense #{number} has been undone.", number=number)
        case expenses.ExpenseChanged(number=number):
            return _("Expense #{number} has just changed. Please look at it again.", number=number)
        case expenses.NothingMissed(member_id=member_id):
            return _("There is nothing left to add {name} to.", name=Names(group.roster)(member_id))
    raise NotImplementedError(refusal)
