"""The commands, buttons and announcers of reports."""

from bot.chat.routes import Entry, command, tap
from bot.features.reports.handlers import history, stats, why

ROUTES: list[Entry] = [
    command("history", history.history),
    tap("history", history.page_of_expenses),
    tap("payments_made", history.page_of_payments),
    command("stats", stats.stats),
    command("why", why.why),
    tap("why", why.turn_page),
]
