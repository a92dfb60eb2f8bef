"""The commands, buttons and announcers of erasure."""

from bot.chat.routes import Announcer, Entry, command, reply_to, tap
from bot.features.erasure.handlers import erasure, forgetting
from domain.erasure.model.erasure import ErasureStopped
from domain.expenses.model.expenses import ExpensesRecorded

ROUTES: list[Entry] = [
    command("erase", erasure.ask_to_erase, exclusive=True),
    tap("keep_books", erasure.keep_books, anywhere=True),
    reply_to("erasure", erasure.answer_reply),
    command("forgetme", forgetting.offer, private=True),
    tap("forget_not", forgetting.never_mind, private=True),
    tap("forget_me", forgetting.forget, private=True),
    Announcer(ExpensesRecorded, erasure.stop_at_once, afterwards=True),
    Announcer(ErasureStopped, erasure.say_stopped, afterwards=True),
]
