"""Why an expense was not recorded or changed."""

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import lines, shortened
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.expenses.model import refusals


def explain_expenses(_: Words, refusal: refusals.ExpenseRefusal, group: Group) -> Markup:
    match refusal:
        case refusals.TitleTooLong():
            return _("A title can have at most {most} characters.", most=limits.TITLE_CHARACTERS)
        case refusals.TooManyExpenses():
            return _("A group can have at most {most} expenses.", most=_.number(limits.EXPENSES))
        case refusals.NoSuchExpense(number=number):
            return _("There is no expense #{number}. /history lists them.", number=number)
        case refusals.ExpenseIsVoid(number=number):
            return _(
                "Expense #{number} has been undone. Its card can bring it back: "
                "<code>/edit {number}</code>",
                number=number,
            )
        case refusals.ExpenseChanged(number=number):
            return _("Expense #{number} has just changed. Please look at it again.", number=number)
        case refusals.NotYourExpense(number=number):
            return _(
                "Only whoever added or paid #{number}, or an admin, can change it.", number=number
            )
        case refusals.NotYourOffer(member_id=member_id):
            name = Names(group.roster)(member_id)
            return _("That is for {name} to say, or for whoever added the expense.", name=name)
        case refusals.NothingMissed(member_id=member_id):
            return _("There is nothing left to add {name} to.", name=Names(group.roster)(member_id))
        case refusals.NotASharer(number=number, member_id=member_id):
            name = Names(group.roster)(member_id)
            return _("{name} has no share in #{number}.", name=name, number=number)
        case refusals.CannotOptOut(number=number):
            return _(
                "I can’t tell who should take over that share. "
                "Ask whoever paid to correct it: <code>/edit {number} for @ben me</code>",
                number=number,
            )
        case refusals.AlreadyObjected(number=number):
            return _("I have already asked whoever paid #{number}.", number=number)
        case refusals.NoObjection():
            return _("That has already been answered.")
        case refusals.OnlyPayerAgrees(payer_ids=payer_ids):
            names = Names(group.roster).listed(_, payer_ids, most=3)
            if all(group.roster.successor(payer).is_guest for payer in payer_ids):
                return _("Another member has to answer for {names}.", names=names)
            return _("That is for {names} to answer.", names=names)
        case refusals.PartsInOldCurrency(number=number):
            return _(
                "#{number} has exact amounts in its old currency, so give those again too: "
                "<code>/edit {number} 30 USD for @ben=12 me</code>",
                number=number,
            )
        case refusals.HasNoShare(name=name):
            return _("{name} has no share in it, so nothing has changed.", name=name)
        case refusals.NothingLeftToShare(name=name):
            return _(
                "Everyone in it has a fixed part, so nothing is left for {name}. Give all the "
                "parts again, as in <code>for @ben=12 @cleo=8 me</code>, or say "
                "<code>split equally</code> too.",
                name=name,
            )
        case refusals.DebtNeedsTwo():
            return _("A debt takes two people: one who owes, and one who is owed.")
        case refusals.NegativeDebt():
            return _("A debt has no minus. To turn it round, tap <b>Change</b> on it.")
    raise NotImplementedError(refusal)


def explain_bills(_: Words, refusal: refusals.BillRefusal, group: Group) -> Markup:
    match refusal:
        case refusals.NotYourBill():
            return _("Only whoever added or paid this bill, or an admin, can do that.")
        case refusals.NoItems():
            example = _("<code>/bill dinner\npasta 12\nwine 20\ntip 10%</code>")
            return lines(_("A bill needs its items, one a line:"), example)
        case refusals.TooManyItems():
            return _(
                "A bill can have {most} items, and a few lines for tax and tip. Make it two bills.",
                most=limits.BILL_ITEMS,
            )
        case refusals.ItemSaysTooMuch(typed=typed):
            return _(
                "I can’t use “{typed}” on a bill. Name who paid on the first line, and who had "
                "an item on its own line: <code>wine 20 @ben me</code>",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
        case refusals.TotalOff(stated=stated, summed=summed):
            return _(
                "The lines come to {summed}, not {stated}: that is {gap} off. "
                "Edit your message to put it right.",
                summed=_.money(summed),
                stated=_.money(stated),
                gap=_.money(abs(stated - summed)),
            )
        case refusals.NothingToPay():
            return _("After the discount there is nothing left to pay.")
        case refusals.BillIsClosed(number=None):
            return _("That bill was discarded.")
        case refusals.BillIsClosed(number=number):
            return _(
                "That bill is closed. It is expense #{number} now, which /edit can change.",
                number=number,
            )
        case refusals.BillChanged():
            return _("The bill has just been edited. Please look at it again.")
    raise NotImplementedError(refusal)


def explain_splits(_: Words, refusal: refusals.SplitRefusal, group: Group) -> Markup:
    match refusal:
        case refusals.NobodyShares():
            return _("That leaves nobody to share it. Try <code>/add 30 taxi with @ben</code>")
        case refusals.SplitOff():
            return _split_off(_, refusal)
        case refusals.PercentOff(percent=percent):
            return _(
                "The percentages come to {percent}%, which is {gap}% off 100%. "
                "Try <code>/add 30 lunch for @ben=40% me=60%</code>",
                percent=_.number(percent),
                gap=_.number(abs(100 - percent)),
            )
        case refusals.NegativeShare():
            return _(
                "That takes someone’s share below zero. "
                "Try exact amounts: <code>/add 30 lunch for @ben=12 me</code>"
            )
    raise NotImplementedError(refusal)


def _split_off(_: Words, refusal: refusals.SplitOff) -> Markup:
    facts = {"total": _.money(refusal.total), "gap": _.money(abs(refusal.missing))}
    is_short = refusal.missing.minor > 0
    if refusal.of_payers:
        problem = (
            _("What was paid does not come to {total}: {gap} is missing.", **facts)
            if is_short
            else _("What was paid comes to {gap} more than {total}.", **facts)
        )
        return Markup("{} {}").format(problem, _("Try <code>/add 30 villa by me=20 @ben=10</code>"))
    problem = (
        _("The shares do not come to {total}: {gap} is missing.", **facts)
        if is_short
        else _("The shares come to {gap} more than {total}.", **facts)
    )
    advice = _("Leave one out and they take the rest: <code>/add 30 lunch for @ben=12 me</code>")
    return Markup("{} {}").format(problem, advice)
