"""Questions and answers about a repayment that was told after /add or in reply to an expense."""

from markupsafe import Markup

from bot.chat.views.names import Names, as_typed
from bot.delivery.outbound.screen import Asked, Choice, Screen, button, lines
from bot.features.expenses.views.summaries import label
from bot.language.catalogs import Words
from bot.language.sentence.readings import RepaymentReading
from domain.expenses.model.expenses import Expense

MY_SHARE = "share"


def needs_its_own_message(_: Words) -> Markup:
    return _(
        "Nothing is recorded. Each repayment needs a message of its own, so that it can be "
        "confirmed: <code>/paid @ben 20</code>. Send anything else separately."
    )


def between_others(
    _: Words, who: Names, payer_id: int, recipient_id: int, reading: RepaymentReading
) -> Markup:
    """Mentions each party who is in the chat, with the command for them to send."""
    payer, recipient = who.roster[payer_id], who.roster[recipient_id]
    amount = f" {_.typed_money(reading.amount)}" if reading.amount else ""
    names = {"payer": who(payer_id), "recipient": who(recipient_id)}
    calls = []
    if payer.username or not payer.is_guest:
        calls.append(
            _(
                "{name}, if you paid, send <code>/paid {rest}</code>",
                name=who.mention(payer_id),
                rest=as_typed(recipient) + amount,
            )
        )
    if recipient.username or not recipient.is_guest:
        calls.append(
            _(
                "{name}, if it arrived, send <code>/received {rest}</code>",
                name=who.mention(recipient_id),
                rest=as_typed(payer) + amount,
            )
        )
    return lines(
        _("Nothing is recorded: that payment is for {payer} or {recipient} to report.", **names),
        *(calls or [_("Both are guests, so anyone can report it for them in /settle.")]),
    )


def ask_what_i_paid(
    _: Words, expense: Expense, repayment: RepaymentReading, may_be_bill: bool
) -> Asked:
    if not may_be_bill:
        text, [yes] = ask_if_repaid(_, repayment)
        return text, [Choice(yes.label, MY_SHARE)]
    facts = {"amount": _amount_of(_, repayment), "name": repayment.recipient.name}
    return _("What did you pay for {expense}?", expense=label(_, expense)), [
        Choice(_("My share: {amount} to {name}", **facts), MY_SHARE),
        Choice(_("The whole bill"), "bill"),
    ]


def ask_if_repaid(_: Words, repayment: RepaymentReading) -> Asked:
    facts = {"payer": repayment.payer.name, "recipient": repayment.recipient.name}
    amount = _amount_of(_, repayment)
    text = _("Is that a payment from {payer} to {recipient}?", **facts)
    return text, [Choice(_("Yes, {amount}", amount=amount), "yes")]


def ask_owner_about_payer(_: Words, who: Names, expense: Expense, claimant_id: int) -> Screen:
    owners = dict.fromkeys(filter(None, (*expense.division.paid, expense.author_id)))
    text = _(
        "{owners}, {name} says that they paid {expense} ({amount}). It changes only if you agree.",
        owners=_.listed(map(who.mention, owners)),
        name=who(claimant_id),
        expense=label(_, expense),
        amount=_.money(expense.terms.amount),
    )
    agree = _("Yes, paid by {name}", name=who(claimant_id))
    return Screen(text, [[button(agree, "paid_by", expense.number, expense.version, claimant_id)]])


def payer_agreed(_: Words, who: Names, expense: Expense, payer_id: int, actor_id: int) -> Markup:
    facts = {"actor": who(actor_id), "name": who(payer_id), "expense": label(_, expense)}
    return _("✓ {actor} agrees: {expense} was paid by {name}.", **facts)


def _amount_of(_: Words, repayment: RepaymentReading) -> str:
    assert repayment.amount is not None
    return _.money(repayment.amount)
