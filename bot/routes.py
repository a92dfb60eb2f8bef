"""Every feature's routes. Announcers run in this order."""

from bot.chat import answers
from bot.chat.private import choosing
from bot.chat.routes import GROUP_COMMAND, Route, Routes, reply_to, tap
from bot.features.collections import routes as collections
from bot.features.conversions import routes as conversions
from bot.features.erasure import routes as erasure
from bot.features.expenses import routes as expenses
from bot.features.files import routes as files
from bot.features.merges import routes as merges
from bot.features.payments import routes as payments
from bot.features.people import routes as people
from bot.features.receipts import routes as receipts
from bot.features.reports import routes as reports
from bot.features.schedules import routes as schedules
from bot.features.setup import routes as setup

ROUTES = Routes(
    tap("answer", answers.answer_by_button, also_private=True, anywhere=True),
    reply_to("draft", answers.answer_by_reply, also_private=True, anywhere=True),
    Route(GROUP_COMMAND, choosing.run_in_their_group, private=True),
    *people.ROUTES,
    *expenses.ROUTES,
    *receipts.ROUTES,
    *payments.ROUTES,
    *collections.ROUTES,
    *schedules.ROUTES,
    *conversions.ROUTES,
    *reports.ROUTES,
    *files.ROUTES,
    *merges.ROUTES,
    *erasure.ROUTES,
    *setup.ROUTES,
)
