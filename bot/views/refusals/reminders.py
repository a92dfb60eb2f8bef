"""Why a reminder was not sent."""

from markupsafe import Markup

from bot.views.moments import day_and_time, time_of
from bot.views.people import Names
from bot.views.words import Words
from domain.model.groups import Group
from domain.model.refusals.reminders import QuietHours, ReminderRefusal, RemindersPaused


def explain(_: Words, refusal: ReminderRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case QuietHours(until):
            return _(
                "🌙 It’s quiet hours here, so I sent no reminder. Ask me again after {time}.",
                time=time_of(_, group, until),
            )
        case RemindersPaused(member_id, None):
            return _("{name} has muted my reminders, so I sent none.", name=who(member_id))
        case RemindersPaused(member_id, until) if until:
            return _(
                "{name} has snoozed my reminders until {moment}, so I sent none.",
                name=who(member_id),
                moment=day_and_time(_, group, until),
            )
    raise NotImplementedError(refusal)
