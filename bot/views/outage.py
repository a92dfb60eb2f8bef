"""What a group hears after the bot was away for longer than Telegram keeps messages."""

from datetime import datetime, tzinfo

from bot.views.screen import Screen
from bot.views.words import Words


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
