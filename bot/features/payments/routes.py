"""The commands, buttons, announcers and help of payments."""

from functools import partial

from bot.chat.routes import Announcer, Entry, Route, command, reply_to, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.expenses.handlers.repayments import DEFAULT_AMOUNT, REPLACE_CLAIMS
from bot.features.payments.handlers import (
    buttons,
    cards,
    pay_details,
    payments,
    reminders,
    settle,
    wallets,
    write_offs,
)
from domain.core.model.events import BooksRestored, MemberJoined, MemberLeft, MemberReturned
from domain.payments.model.settlements import (
    PaymentRepeated,
    SettlementChanged,
    SettlementRestated,
    State,
)
from domain.payments.model.wallets import InvitationChanged, WalletLeft
from domain.payments.model.write_offs import DebtForgiven, WriteOffUndone

ROUTES: list[Entry] = [
    tap("pay", partial(buttons.take_step, State.MARKED_PAID), anywhere=True),
    tap("one_more", buttons.one_more_payment, anywhere=True),
    tap("confirm", partial(buttons.take_step, State.CONFIRMED), anywhere=True),
    tap("part", buttons.confirm_a_part, anywhere=True),
    tap("note", buttons.add_note, anywhere=True),
    tap("dispute", partial(buttons.take_step, State.DISPUTED), anywhere=True),
    tap("cancel", partial(buttons.take_step, State.CANCELLED), anywhere=True),
    tap("undo", buttons.undo, anywhere=True),
    tap("late", buttons.received_after_all, anywhere=True),
    tap("never_came", buttons.it_never_came, anywhere=True),
    tap("claim_again", buttons.ask_again, anywhere=True),
    tap("open_claim", cards.open_card),
    tap("withdraw", buttons.withdraw, anywhere=True),
    Route(REPLACE_CLAIMS, buttons.replace_claims),
    command("balance", settle.my_balances, private=True, read_only=True),
    tap("my_balances", settle.turn_my_page, private=True),
    command("payto", pay_details.lead_to_private, repeatable=True),
    command("payto", pay_details.set_details, private=True, repeatable=True),
    tap("change_payto", pay_details.ask_for_details, private=True),
    tap("complete_payto", pay_details.complete_details, private=True),
    tap("drop_payto", pay_details.remove_details, private=True),
    command("paid", payments.paid),
    command("received", payments.received),
    command("request", payments.request),
    Route(DEFAULT_AMOUNT, payments.default_amount),
    reply_to(cards.SETTLEMENT, buttons.reply_to_payment),
    reply_to(cards.ASKING, buttons.reply_to_payment),
    command("nudge", reminders.nudge, aliases=("remind",), repeatable=True),
    command("settle", settle.settle, read_only=True, shows_own_part=True),
    tap("settle", settle.turn_page),
    tap("mine", settle.show_mine),
    tap("line", settle.pay_line),
    tap("owed", settle.pay_debt, anywhere=True),
    tap("due", reminders.pay_own_debt),
    tap("guest_due", reminders.pay_guests_debt),
    tap("my_claims", reminders.answer_own_claim, anywhere=True),
    command("forgive", write_offs.forgive),
    tap("unforgive", write_offs.undo, undoes=lambda _: _("🎁 A write-off")),
    reply_to("write-off", write_offs.reply_to_write_off),
    command("wallet", wallets.wallet, indirect=True),
    tap("wallets", wallets.list_wallets),
    tap("join_wallet", wallets.agree),
    tap("no_wallet", wallets.decline),
    Announcer(InvitationChanged, wallets.draw_invitation),
    Announcer(WalletLeft, wallets.tell_of_leaving),
    Announcer(SettlementChanged, settle.after_payments, afterwards=True),
    Announcer(DebtForgiven, settle.tell_if_quits, afterwards=True),
    Announcer(SettlementChanged, cards.draw_cards),
    Announcer(SettlementRestated, cards.show_again),
    Announcer(PaymentRepeated, cards.tell_it_counts_once),
    Announcer(BooksRestored, cards.redraw_unfinished),
    Announcer(MemberJoined, cards.redraw_claims_to_guests),
    Announcer(MemberLeft, cards.redraw_claims_to_guests),
    Announcer(MemberReturned, cards.redraw_claims_to_guests),
    Announcer(DebtForgiven, write_offs.post_card),
    Announcer(WriteOffUndone, write_offs.strike_card),
    Help(HelpPage.BASICS, 30, lambda _: _("/settle – who should pay whom")),
    Help(
        HelpPage.BASICS, 40, lambda _: _("<code>/paid @ana 10</code> – it counts once Ana confirms")
    ),
    Help(HelpPage.PAYING, 10, lambda _: _("<code>/received @ben 10</code> – Ben paid me")),
    Help(
        HelpPage.PAYING,
        20,
        lambda _: _("<code>/request @ben</code> – ask to be paid; /nudge reminds"),
    ),
    Help(HelpPage.PAYING, 40, lambda _: _("/payto – how I want to be paid, set in private")),
    Help(HelpPage.PAYING, 50, lambda _: _("<code>/forgive @ben 0.40</code> – write it off")),
    Help(
        HelpPage.PAYING, 60, lambda _: _("<code>/wallet @ben Kit</code> – settle as one with them")
    ),
]
