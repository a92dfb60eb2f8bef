"""The commands, buttons, announcers and help of schedules."""

from bot.chat.routes import Announcer, Entry, command, reply_to, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.schedules.handlers import amounts, cards, due_dates, schedules
from domain.core.model.events import MemberJoined
from domain.schedules.model.schedules import (
    AmountGiven,
    AmountsWanted,
    ScheduleCreated,
    ScheduleFailed,
    ScheduleHeldUp,
    ScheduleRevised,
    ScheduleUpdated,
)

ROUTES: list[Entry] = [
    command("repeat", schedules.repeat),
    tap("repeats", schedules.list_schedules),
    tap("repeat_show", schedules.show),
    tap("repeat_edit", schedules.edit),
    tap("repeat_switch", schedules.switch),
    reply_to(cards.KIND, schedules.reply_to_card),
    tap("repeat_replace", schedules.replace_leaver),
    tap("repeat_keep", schedules.keep_leaver),
    tap("repeat_add", schedules.add_newcomer),
    tap("repeat_ask", amounts.ask_again),
    tap("repeat_amount", amounts.enter),
    tap("repeat_nothing", amounts.skip),
    reply_to(cards.AMOUNT, amounts.reply_to_card),
    Announcer(AmountsWanted, amounts.ask),
    Announcer(AmountGiven, amounts.close_cards),
    Announcer(ScheduleCreated, cards.announce, beforehand=True),
    Announcer(ScheduleUpdated, cards.announce, beforehand=True),
    Announcer(ScheduleRevised, cards.announce, beforehand=True),
    Announcer(ScheduleFailed, cards.announce, beforehand=True),
    Announcer(ScheduleCreated, due_dates.show_below_card, afterwards=True),
    Announcer(ScheduleRevised, due_dates.show_below_card, afterwards=True),
    Announcer(ScheduleHeldUp, cards.ask_who_shares_now, afterwards=True),
    Announcer(MemberJoined, cards.offer_schedules, afterwards=True),
    Help(
        HelpPage.PEOPLE, 50, lambda _: _("<code>/repeat monthly 1800 rent</code> – a regular bill")
    ),
    Help(
        HelpPage.PEOPLE,
        51,
        lambda _: _("<code>/repeat monthly power</code> – I ask how much each time"),
    ),
]
