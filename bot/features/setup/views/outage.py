"""What a group hears after the bot was away for longer than Telegram keeps taps or messages."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, in_rows, lines
from bot.features.payments.views.reminders import MOST_IN_A_MESSAGE, line_for
from bot.features.payments.views.tasks import buttons_for
from bot.language.catalogs import Words
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import Settlement


def send_again(_: Words, start: datetime, end: datetime, zone: tzinfo) -> Screen:
    start, end = start.astimezone(zone), end.astimezone(zone)
    return Screen(
        _(
            "Sorry, I was offline and missed what you sent me from {first_day}, {first_time} "
            "to {last_day}, {last_time} ({zone}). Please send those expenses and payments again.\n"
            "Everything else is safe, and /history shows what I have.",
            first_day=_.day(start.date(), end.date()),
            first_time=f"{start:%H:%M}",
            last_day=_.day(end.date(), end.date()),
            last_time=f"{end:%H:%M}",
            zone=str(zone),
        )
    )


def tap_again(_: Words, who: Names, claims: Sequence[Settlement]) -> list[Screen]:
    heading = _("Sorry, I was offline for a while. If you tapped a button then, please tap again.")
    waiting = [Reminder(*claim.turn, claim.amount, claim) for claim in claims]
    return [
        Screen(
            lines(heading, *(line_for(_, who, each) for each in together)),
            [row for each in together for row in buttons_for(_, who, each)],
        )
        for together in in_rows(waiting, MOST_IN_A_MESSAGE)
    ]
