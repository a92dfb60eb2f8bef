"""The commands, buttons, announcers and help of reports."""

from bot.chat.routes import Entry, command, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.reports import handlers

ROUTES: list[Entry] = [
    command("history", handlers.history, read_only=True, shows_own_part=True),
    tap("history", handlers.page_of_expenses, shows_own_part=True),
    tap("payments_made", handlers.page_of_payments, shows_own_part=True),
    command("stats", handlers.stats, read_only=True),
    command("balance", handlers.balance, aliases=("balances",), read_only=True),
    tap("balance", handlers.turn_balance_page),
    command("why", handlers.why, read_only=True, shows_own_part=True),
    tap("why", handlers.turn_why_page, shows_own_part=True),
    Help(HelpPage.BASICS, 20, lambda _: _("/balance – who owes and who is owed")),
    Help(HelpPage.BASICS, 50, lambda _: _("/history – what was spent")),
    Help(HelpPage.PAYING, 30, lambda _: _("/why – how my balance comes about")),
    Help(HelpPage.FILES, 10, lambda _: _("/stats – where the money went")),
]
