"""The commands, buttons, announcers and help of collections and the pot."""

from functools import partial

from bot.chat.routes import Announcer, Entry, Route, command, edit, reply_to, tap
from bot.chat.upgrading import ChatUpgraded
from bot.chat.views.help import Help, HelpPage
from bot.features.collections.handlers import buttons, cards, commands, joiners, questions
from bot.features.collections.views import messages
from bot.features.expenses.handlers.collections import CHECK_EXPENSES, PAYS_A_LINE
from bot.features.payments.handlers.payments import FOR_A_LINE, OFFER_LINES, RECORD_LINES
from bot.features.payments.views.tasks import PAY_LINES, SHOW_COLLECTION
from domain.collections.model.collections import (
    CollectionAsked,
    CollectionChanged,
    CollectionClosed,
    LinesChanged,
)
from domain.core.model.events import BooksRestored, MemberJoined
from domain.payments.model.settlements import SettlementChanged
from domain.payments.model.wallets import InvitationChanged, WalletLeft

ROUTES: list[Entry] = [
    command("collect", partial(commands.run, False), indirect=True),
    command("pot", partial(commands.run, True), indirect=True, aliases=("kitty",)),
    edit("collect", partial(commands.follow_edit, False), indirect=True),
    edit("pot", partial(commands.follow_edit, True), indirect=True),
    tap(PAY_LINES, buttons.i_paid, anywhere=True),
    tap(SHOW_COLLECTION, buttons.show),
    tap("collect_confirm", buttons.confirm_all, anywhere=True),
    tap("collect_cash", buttons.tick_off),
    tap("collect_menu", buttons.open_menu),
    tap("collect_in", buttons.im_in),
    tap("collect_out", buttons.not_me),
    tap("collect_close", buttons.close),
    tap("collect_undo", buttons.take_back, undoes=lambda _: _("📋 A collection or a pot")),
    reply_to(cards.COLLECTION, buttons.reply_to_card),
    Route(FOR_A_LINE, questions.for_a_line),
    Route(OFFER_LINES, questions.offer_lines_within),
    Route(RECORD_LINES, questions.record_lines_within),
    Route(PAYS_A_LINE, questions.expense_pays_a_line),
    Route(CHECK_EXPENSES, questions.check_expenses),
    Announcer(CollectionAsked, cards.post_cards),
    Announcer(SettlementChanged, cards.tell_of_payments),
    Announcer(CollectionChanged, cards.redraw_cards),
    Announcer(CollectionChanged, buttons.stay_in_cash_menu, afterwards=True),
    Announcer(LinesChanged, cards.tell_of_lines),
    Announcer(CollectionClosed, cards.tell_of_closing),
    Announcer(MemberJoined, joiners.add_lines),
    Announcer(BooksRestored, cards.redraw_running),
    Announcer(InvitationChanged, cards.redraw_running),
    Announcer(WalletLeft, cards.redraw_running),
    Announcer(ChatUpgraded, cards.post_in_new_chat),
    Help(HelpPage.PAYING, 30, messages.help_lines),
]
