"""The routes and help of receipts."""

from bot.chat.routes import Entry, Route, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.expenses.handlers import pictures
from bot.features.receipts import views
from bot.features.receipts.handlers import items, scans

ROUTES: list[Entry] = [
    Route(pictures.READ_PICTURE, scans.request),
    tap("draft_items", items.split, confirms=True),
    Help(HelpPage.SPLITTING, 11, views.help_line),
]
