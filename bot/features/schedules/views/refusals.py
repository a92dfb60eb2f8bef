"""Why a repeating expense was not set up or changed."""

from markupsafe import Markup

from bot.delivery.outbound.screen import shortened
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.schedules.model import schedules


def explain(_: Words, refusal: schedules.ScheduleRefusal, group: Group) -> Markup:
    match refusal:
        case schedules.TooManySchedules():
            return _(
                "A group can have at most {most} repeating expenses. /repeat lists them.",
                most=limits.SCHEDULES,
            )
        case schedules.TooFarBack():
            return _(
                "I can catch up at most {most} past dates. Please start later.",
                most=limits.CAUGHT_UP_OCCURRENCES,
            )
        case schedules.EndsBeforeItStarts():
            return _("That would end before it starts. Please check the two dates.")
        case schedules.NoSuchSchedule(number=number):
            return _("There is no repeating expense {number}. /repeat lists them.", number=number)
        case schedules.ScheduleHasEnded():
            return _("That repeating expense has ended. /repeat lists the others.")
        case schedules.ScheduleChanged():
            return _("That repeating expense has changed since. /repeat shows how it stands.")
        case schedules.NotYourSchedule():
            return _("Only its own people, whoever set it up, or an admin can change it.")
        case schedules.NeedsOneUndatedExpense():
            return _(
                "Give one expense, with its first date and perhaps a last one: "
                "<code>/repeat monthly from 2026-07-01 until 2027-06-30 1800 rent</code>"
            )
        case schedules.ScheduleInOldCurrency():
            return _("Its parts are in the old currency. Please stop it and set up a new one.")
        case schedules.UnclearTiming(typed=typed):
            return _(
                "I can’t tell which days “{typed}” means, so nothing is set up. I can do "
                "<code>monthly on the 1st</code>, <code>every 2 weeks on friday</code> or "
                "<code>on mondays and thursdays until 30 june</code>",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
    raise NotImplementedError(refusal)
