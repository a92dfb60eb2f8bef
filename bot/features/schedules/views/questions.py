"""The questions about a repeating expense, and why one was not set up or changed."""

from collections.abc import Mapping, Sequence
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Asked, Choice, lines, shortened
from bot.features.expenses.views.summaries import summary
from bot.features.schedules.views.schedules import (
    TITLE_IN_A_LIST,
    amount_of,
    label_of,
    standing,
    title_of,
    who_shares,
)
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.expenses.model.expenses import Expense, Terms
from domain.schedules.model import schedules
from domain.schedules.model.recurrence import Frequency
from domain.schedules.model.schedules import Schedule

NEW, DAY = "new", "day"
ONE = "one"


def ask_frequency(_: Words) -> Asked:
    return _("How often?"), [
        Choice(_("Weekly"), Frequency.WEEKLY),
        Choice(_("Monthly"), Frequency.MONTHLY),
        Choice(_("Yearly"), Frequency.YEARLY),
    ]


def ask_day_or_amount(_: Words, number: int) -> Asked:
    return _("What is the {number}?", number=number), [
        Choice(_("The day of the month; the amount varies"), DAY),
        Choice(_("The amount"), "amount"),
    ]


def ask_which(_: Words, offered: Sequence[Schedule], may_be_new: bool) -> Asked:
    choices = [Choice(label_of(_, each), str(each.number)) for each in offered]
    new = [Choice(_("A new one"), NEW)] if may_be_new else []
    return _("Which repeating expense do you mean?"), [*new, *choices]


def ask_if_second(_: Words, who: Names, duplicate: Schedule, terms: Terms, today: date) -> Asked:
    text = standing(_, who, duplicate, today, _("This already repeats. Is yours a second one?"))
    choices = [Choice(_("Yes, charge both"), NEW)]
    if duplicate.terms.amount != terms.amount:
        label = (
            _("No, make it {amount} from now on", amount=_.money(terms.amount))
            if terms.amount.minor
            else _("No, ask for its amount from now on")
        )
        choices.append(Choice(label, f"change {duplicate.number}"))
    return text, choices


def ask_start(_: Words, who: Names, added: Expense, days: Sequence[date], today: date) -> Asked:
    text = _(
        "This was already added for {day}:\n{expense}\nWhen should I start adding it?",
        day=_.day(added.terms.day, today),
        expense=summary(_, who, added),
    )
    return text, [Choice(_.day(day, today), str(day)) for day in days]


def ask_next(_: Words, schedule: Schedule, ways: Sequence[Schedule], today: date) -> Asked:
    title = title_of(_, schedule, TITLE_IN_A_LIST)
    posted = schedule.posted_day and _.day(schedule.posted_day, today)
    text = lines(
        _("I last added {title} for {day}.", title=title, day=posted) if posted else None,
        _("Which date should be the next?"),
    )
    return text, [
        Choice(_.day(way.next_day, today) if way.next_day else _("None"), str(way.next_day))
        for way in ways
    ]


def ask_which_change(_: Words, who: Names, ways: Mapping[str, Terms]) -> Asked:
    return ask_which_terms(_, who, ways, _("Is this how it should be from now on?"))


def ask_which_terms(_: Words, who: Names, ways: Mapping[str, Terms], heading: Markup) -> Asked:
    shown = [
        Markup("{}: <b>{}</b>. {}").format(
            shortened(terms.title, TITLE_IN_A_LIST) or _("expense"),
            amount_of(_, terms),
            who_shares(_, who, terms),
        )
        for terms in ways.values()
    ]
    if len(shown) == 1:
        return lines(heading, *shown), [Choice(_("💾 Save"), *ways)]
    numbered = (Markup("{}. {}").format(n, each) for n, each in enumerate(shown, 1))
    return lines(heading, *numbered), [Choice(str(n), answer) for n, answer in enumerate(ways, 1)]


def ask_what_changes(_: Words, expense_number: int) -> Asked:
    return _("What should I change?"), [
        Choice(_("Only #{number}", number=expense_number), ONE),
        Choice(_("The later dates"), "later"),
    ]


def ask_if_from_now_on(_: Words, who: Names, changed: Schedule, today: date) -> Asked:
    text = standing(_, who, changed, today, _("Is this how it should be from now on?"))
    return lines(text, _about_added_ones(_)), [Choice(_("💾 Save"), "yes")]


def how_to_change(_: Words, number: int) -> Markup:
    text = _(
        "Say what changes, as in <code>/repeat edit {number} 1900</code>, or end it with "
        "<code>/repeat stop {number}</code>",
        number=number,
    )
    return lines(text, _about_added_ones(_))


def _about_added_ones(_: Words) -> Markup:
    return _("For an expense that is already added, reply to its own card.")


def order_says_more(_: Words, number: int, typed: str) -> Markup:
    return _(
        "That would take effect at once, for everyone, so I can’t use “{typed}”. To end it "
        "later or take someone out: <code>/repeat edit {number} until 30 june</code> or "
        "<code>/repeat edit {number} except @ben</code>",
        typed=shortened(typed, TITLE_IN_A_LIST),
        number=number,
    )


def amount_or_varies(_: Words) -> Markup:
    return _(
        "Give an amount only if it is the same each time. For one that varies, leave it out: "
        "<code>/repeat monthly power</code>"
    )


def ask_change(_: Words) -> Markup:
    return _(
        "What changes from now on? Reply with just that: <code>1900</code>, "
        "<code>for @ana @ben</code>, <code>by @ben</code> or <code>until 31 december</code>"
    )


def change_counts_from_now(_: Words) -> Markup:
    return _(
        "A change counts from the next date on, so leave the date out and make the change when "
        "it is time. To move the day itself, send only the new date."
    )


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
        case schedules.VariesWithFixedParts():
            return _(
                "If the amount varies, the parts can’t be fixed sums. Use percents or weights: "
                "<code>for @ben=40% me=60%</code>"
            )
        case schedules.AmountNotAwaited():
            return _("That date no longer waits for an amount. You can still /add an expense.")
        case schedules.UnclearTiming(typed=typed):
            return _(
                "I can’t tell which days “{typed}” means, so nothing is set up. I can do "
                "<code>monthly on the 1st</code>, <code>every 2 weeks on friday</code> or "
                "<code>on mondays and thursdays until 30 june</code>",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
    raise NotImplementedError(refusal)
