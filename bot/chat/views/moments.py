"""Moments as a group's clocks show them."""

from datetime import datetime

from babel.dates import format_time
from markupsafe import Markup

from bot.language.catalogs import Words
from domain.core.model.groups import Group


def time_of(_: Words, group: Group, moment: datetime) -> str:
    return format_time(moment, "HH:mm", tzinfo=group.zone, locale=_.locale)


def day_and_time(_: Words, group: Group, moment: datetime) -> Markup:
    """For a moment that is near, so without its year."""
    day = group.day_of(moment)
    facts = {"day": _.day(day, day), "time": time_of(_, group, moment)}
    return _("{day}, {time}", **facts) if group.timezone else _("{day}, {time} UTC", **facts)
