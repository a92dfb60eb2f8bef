"""The buttons for a payment that a member has to make or to answer."""

from telegram import InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import GREEN, RED, Row, button, plain, shortened
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import State

_TITLE_CHARACTERS = 40

# Buttons that `collections` answers.
PAY_LINES = "collect_pay"
SHOW_COLLECTION = "collect_show"


def buttons_for(
    _: Words, who: Names, task: Reminder, *, says_whose: bool = False, what: str = ""
) -> list[Row]:
    """One to a row: in half a row, a phone would cut the amount short.

    `what` ends the label of a line's button.
    """
    settlement, amount = task.settlement, task.amount
    if task.is_to_pay:
        label = i_paid(_, who, task.member_id if says_whose else None, task.about_id, amount)
        if task.line:
            return [[pay_line(plain(label) + what, task.line)]]
        if settlement and settlement.amount == amount:
            return [[button(label, "pay", settlement.id, settlement.version)]]
        pair = task.member_id, task.about_id
        return [[button(label, "owed", *pair, amount.currency.code, amount.minor)]]

    assert settlement is not None
    seen = settlement.id, settlement.version
    facts = {"payer": who.on_button(task.about_id), "amount": _.money(amount)}
    if settlement.state is State.EXPIRED:
        return [
            [
                button(
                    _("✅ Received after all: {payer}, {amount}", **facts),
                    "late",
                    *seen,
                    style=GREEN,
                )
            ],
            [
                button(
                    _("✋ It never came: {payer}, {amount}", **facts),
                    "never_came",
                    *seen,
                    style=RED,
                )
            ],
        ]
    return [
        [button(_("✅ Confirm {payer}’s {amount}", **facts), "confirm", *seen, style=GREEN)],
        [button(_("✋ Dispute {payer}’s {amount}", **facts), "dispute", *seen, style=RED)],
    ]


def pay_line(label: str, line: UnpaidLine) -> InlineKeyboardButton:
    return button(label, PAY_LINES, line.collection_id, line.version)


def purpose(_: Words, is_pot: bool, title: str) -> str:
    """What a collection or a pot is called within a sentence."""
    if is_pot:
        return _("the pot")
    return shortened(title, _TITLE_CHARACTERS) or _("the collection")


def i_paid(_: Words, who: Names, payer_id: int | None, recipient_id: int, amount: Money) -> str:
    """With a payer, the label says whose button it is: in a wallet, its first two adults'."""
    facts = {"recipient": who.on_button(recipient_id), "amount": _.money(amount)}
    if payer_id is None:
        return _("💸 I paid {recipient} {amount}", **facts)
    payer_ids = [adult.id for adult in who.roster.adults(payer_id)] or [payer_id]
    payer = "/".join(who.on_button(each) for each in payer_ids[:2])
    return _("💸 {payer}: I paid {recipient} {amount}", payer=payer, **facts)


def how_to_pay(_: Words, url: str | None) -> Row:
    """Leads to the private chat, which alone shows payment details."""
    return [InlineKeyboardButton(plain(_("💳 How to pay")), url=url)] if url else []
