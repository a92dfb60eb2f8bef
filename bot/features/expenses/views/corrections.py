"""Questions and answers about a correction that was typed after /edit or in reply to a card."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Asked, Choice, lines, plain, shortened
from bot.features.expenses.views.card import TermsText
from bot.features.expenses.views.summaries import differences, label, summary
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense

STILL_REFUND = "refund"
ITS_NUMBER = "number"
A_NEW_ONE = "new"

_LABEL_CHARACTERS = 60


def ask_to_change(_: Words, who: Names, expense: Expense, previews: Mapping[str, Expense]) -> Asked:
    """`previews` is what the expense would become, by the answer that makes it so."""
    changes = {answer: differences(_, who, expense, after) for answer, after in previews.items()}
    results = {
        answer: TermsText(_, who, after.terms, after.division).text()
        for answer, after in previews.items()
        if not after.terms.divides_like(expense.terms)
    }
    if len(changes) > 1:
        text, choices = _("What should change in {expense}?", expense=label(_, expense)), []
        for place, (answer, change) in enumerate(changes.items(), 1):
            heading = Markup("{}. {}").format(place, change)
            text = lines(text, "", heading, results.get(answer))
            choices.append(Choice(shortened(plain(heading), _LABEL_CHARACTERS), answer))
        return text, choices
    [(answer, change)] = changes.items()
    new = previews[answer].terms
    if new.title == expense.terms.title:
        text = _("Shall I change {expense}? {change}", expense=label(_, expense), change=change)
        return lines(text, results.get(answer)), [Choice(_("💾 Save"), answer)]
    text = _(
        "I didn’t understand “{title}” as a correction. Is it the new title of {expense}?",
        title=new.title,
        expense=label(_, expense),
    )
    return lines(text, _examples(_)), [Choice(_("Yes, rename it"), answer)]


def ask_to_void(_: Words, who: Names, expense: Expense) -> Asked:
    text = lines(_("Shall I undo this one?"), summary(_, who, expense))
    return text, [Choice(_("↩️ Undo"), "yes")]


def ask_if_not_me(_: Words, expense: Expense) -> Asked:
    text = _("Shall I take you out of {expense}?", expense=label(_, expense))
    return text, [Choice(_("Yes, take me out"), "yes")]


def ask_which(_: Words, offered: Sequence[Expense], may_be_new: bool) -> Asked:
    choices = [
        Choice(f"{plain(label(_, each))}, {_.money(each.terms.amount)}", str(each.number))
        for each in offered
    ]
    new = [Choice(_("It’s a new expense"), A_NEW_ONE)] if may_be_new else []
    return _("Which expense do you mean?"), [*choices, *new]


def ask_if_still_refund(_: Words, expense: Expense, amount: Money) -> Asked:
    return _("{expense} is money back. Is it still?", expense=label(_, expense)), [
        Choice(_("Yes, {amount} back", amount=_.money(amount)), STILL_REFUND),
        Choice(_("No, {amount} spent", amount=_.money(amount)), "spent"),
    ]


def ask_if_number(_: Words, number: int) -> Asked:
    return _("Is {number} this expense’s number, or its new amount?", number=number), [
        Choice(_("Its number"), ITS_NUMBER),
        Choice(_("The new amount"), "amount"),
    ]


def already_so(_: Words, expense: Expense) -> Markup:
    return _("{expense} already says that.", expense=label(_, expense))


def how_to_correct(_: Words, expense: Expense) -> Markup:
    unchanged = _("I haven’t changed {expense}. What should it be?", expense=label(_, expense))
    return lines(unchanged, _examples(_))


def what_a_sharer_can_say(_: Words, refusal: Markup) -> Markup:
    return lines(
        refusal,
        _(
            "If you had no part in it, tap <b>Not me</b> on its card. "
            "If you have paid your share, reply <code>I paid</code>."
        ),
    )


def bill_needs_an_edit(_: Words) -> Markup:
    return _(
        "Nothing has changed. To correct an open bill, edit its /bill message or use its buttons."
    )


def setup_needs_an_edit(_: Words) -> Markup:
    return _(
        "Nothing has changed. To correct this, edit the command’s message, "
        "or tap <b>Undo</b> and send it again."
    )


def ask_which_to_edit(_: Words) -> Markup:
    return _(
        "Which expense should I change? Reply with its number from /history "
        "and what is different: <code>12 36 pasta</code>"
    )


def ask_which_to_void(_: Words) -> Markup:
    return _("Which expense should I undo? Reply with its number from /history.")


def name_the_expense(_: Words, command: str) -> Markup:
    if command == "/void":
        return void_usage(_)
    return _(
        "Start with the expense’s number, as in <code>/edit 12 36 pasta</code>, "
        "or reply to its card."
    )


def void_usage(_: Words) -> Markup:
    return _("Give the expense’s number, as in <code>/void 12</code>, or reply to its card.")


def _examples(_: Words) -> Markup:
    return _(
        "I understand replies to its card such as <code>it was 45</code>, "
        "<code>Ben paid this</code>, <code>without Dev</code> and <code>delete this</code>."
    )
