"""A repeating expense's card, and the list of them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction

from babel.dates import get_day_names
from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import MOST_NAMED, Names
from bot.chat.views.paging import listing
from bot.delivery.outbound.screen import (
    Screen,
    button,
    first_few,
    in_rows,
    lines,
    sentences,
    shortened,
)
from bot.language.catalogs import Words
from domain.core.model.actors import Role
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense, Terms, divide
from domain.schedules.model.recurrence import LAST_DAY, Frequency, Recurrence
from domain.schedules.model.schedules import (
    Schedule,
    ScheduleAction,
    ScheduleRevised,
    with_sample_amount,
)

MOST_OFFERS = 8
TITLE_ON_A_BUTTON = 20
TITLE_IN_A_LIST = 40
MOST_SUCCESSORS = 6
MOST_AWAITED = 4
NOBODY = 0


def card(
    _: Words, who: Names, schedule: Schedule, today: date, news: Markup | None = None
) -> Screen:
    awaited = (
        button(
            _("Amount for {day}", day=_.day(day, today)),
            "repeat_ask",
            schedule.number,
            day.toordinal(),
        )
        for day in (terms.day for terms in schedule.awaited[:MOST_AWAITED])
    )
    changes = _buttons(_, who, schedule) if schedule.next_day else []
    return Screen(standing(_, who, schedule, today, news), [*in_rows(awaited, 2), *changes])


def standing(_: Words, who: Names, schedule: Schedule, today: date, news: Markup | None) -> Markup:
    return lines(
        news,
        _headline(_, schedule),
        sentences(who_shares(_, who, schedule.terms), _state(_, who, schedule, today)),
        _awaited(_, schedule, today),
    )


def changed(_: Words, who: Names, event: ScheduleRevised) -> Markup:
    facts = {"name": who(event.by_id), "title": title_of(_, event.schedule, TITLE_IN_A_LIST)}
    match event.action:
        case ScheduleAction.EDIT:
            return _("{name} changed {title}. What is already added stays as it is.", **facts)
        case ScheduleAction.PAUSE:
            return _("{name} paused {title}.", **facts)
        case ScheduleAction.RESUME:
            return _("{name} resumed {title}.", **facts)
        case ScheduleAction.SKIP:
            return _("{name} skipped one date of {title}.", **facts)
        case ScheduleAction.STOP:
            return _("{name} stopped {title}. What is already added stays as it is.", **facts)
        case ScheduleAction.WITHDRAW:
            return _("{name} took back the repeating expense {title}.", **facts)


def caught_up(_: Words, posted: Sequence[Expense], today: date) -> Markup | None:
    """A single expense has a card of its own."""
    if len(posted) < 2:
        return None
    first, last = posted[0], posted[-1]
    return _.ngettext(
        "I added {count} past date, {first_day} – {last_day}: #{first} to #{last}.",
        "I added {count} past dates, {first_day} – {last_day}: #{first} to #{last}.",
        len(posted),
        first_day=_.day(first.terms.day, last.terms.day),
        last_day=_.day(last.terms.day, today),
        first=first.number,
        last=last.number,
    )


def call_payers(_: Words, who: Names, schedule: Schedule) -> Markup | None:
    payer_ids = [portion.who for portion in schedule.terms.split.payers]
    asked = [each for each in (*payer_ids, *schedule.people) if each not in schedule.leaver_ids]
    return _("{name}, this needs a decision.", name=who.mention(asked[0])) if asked else None


def offer_to_newcomers(_: Words, who: Names, missed: Sequence[tuple[int, Schedule]]) -> Screen:
    """`missed` pairs each newcomer's id with a schedule that they do not share."""
    member_ids, rows = list(dict.fromkeys(member_id for member_id, _schedule in missed)), []
    offered = missed[:MOST_OFFERS] if member_ids[1:] else missed
    for member_id, schedule in offered:
        facts = {"name": who(member_id), "title": title_of(_, schedule, TITLE_ON_A_BUTTON)}
        if schedule.leaver_ids:
            leaver_id = schedule.leaver_ids[0]
            label = _("{title}: {name} replaces {leaver}", leaver=who(leaver_id), **facts)
            rows.append([_button(label, "replace", schedule, leaver_id, member_id)])
        else:
            rows.append([_button(_("{title}: add {name}", **facts), "add", schedule, member_id)])
    if member_ids[1:]:
        text = lines(
            _(
                "🔁 {names} do not share every repeating expense yet. Should they?",
                names=who.listed(_, member_ids),
            ),
            _("For the others, send /repeat and edit the expense.")
            if missed[MOST_OFFERS:]
            else None,
        )
        return Screen(text, rows)
    text = _.ngettext(
        "🔁 {name} does not share this repeating expense yet. Should they?",
        "🔁 {name} does not share these repeating expenses yet. Should they?",
        len(missed),
        name=who(member_ids[0]),
    )
    return Screen(text, rows)


def offer_is_used(_: Words) -> Screen:
    return Screen(_("✓ They now share the repeating expenses."), removes=True)


def overview(_: Words, who: Names, unended: Sequence[Schedule], today: date, page: int) -> Screen:
    body = [
        lines(
            _headline(_, schedule, TITLE_IN_A_LIST),
            _state(_, who, schedule, today),
            _awaited(_, schedule, today),
        )
        for schedule in unended
    ]
    heading = _("<b>Repeating expenses</b>") if unended else _("Nothing repeats yet.")
    hint = _("Set one up: <code>/repeat monthly from 1 july 1800 rent</code>")
    screen = listing(_, heading, body, page, "repeats", {"repeat": hint})
    buttons = [button(label_of(_, each), "repeat_show", each.number) for each in unended]
    return replace(screen, buttons=[*in_rows(buttons, 2), *screen.buttons])


def title_of(_: Words, schedule: Schedule, characters: int | None = None) -> str:
    title = schedule.terms.title
    return (shortened(title, characters) if characters else title) or _("expense")


def label_of(_: Words, schedule: Schedule) -> str:
    return f"{schedule.number}. {title_of(_, schedule, TITLE_ON_A_BUTTON)}"


def amount_of(_: Words, terms: Terms) -> str:
    return _.money(terms.amount) if terms.amount.minor else _("a varying amount")


def _awaited(_: Words, schedule: Schedule, today: date) -> Markup | None:
    days = first_few([_.day(terms.day, today) for terms in schedule.awaited], MOST_AWAITED)
    return _("No amount yet for {days}.", days=_.listed(days)) if days else None


def _headline(_: Words, schedule: Schedule, characters: int | None = None) -> Markup:
    headline = Markup("🔁 {}. {}: <b>{}</b> {}").format(
        schedule.number,
        title_of(_, schedule, characters),
        amount_of(_, schedule.terms),
        _how_often(_, schedule.recurrence),
    )
    recurrence = schedule.recurrence
    if recurrence.frequency is Frequency.MONTHLY and LAST_DAY in (
        recurrence.month_day,
        recurrence.first.day,
    ):
        return _("{schedule}, on the last day", schedule=headline)
    if recurrence.frequency is not Frequency.WEEKLY:
        return headline
    names = get_day_names("wide", "stand-alone", _.locale)
    weekdays = recurrence.weekdays or (recurrence.first.weekday(),)
    return Markup("{} ({})").format(headline, _.listed(names[day] for day in weekdays))


def _how_often(_: Words, recurrence: Recurrence) -> Markup:
    match recurrence.frequency, recurrence.every:
        case Frequency.DAILY, 1:
            return _("every day")
        case Frequency.WEEKLY, 1:
            return _("every week")
        case Frequency.MONTHLY, 1:
            return _("every month")
        case Frequency.YEARLY, 1:
            return _("every year")
        case Frequency.DAILY, count:
            return _.ngettext("every {count} day", "every {count} days", count)
        case Frequency.WEEKLY, count:
            return _.ngettext("every {count} week", "every {count} weeks", count)
        case Frequency.MONTHLY, count:
            return _.ngettext("every {count} month", "every {count} months", count)
    return _.ngettext("every {count} year", "every {count} years", recurrence.every)


def who_shares(_: Words, who: Names, terms: Terms) -> Markup:
    sample = with_sample_amount(terms)
    division = divide(sample, {})

    def part(minor: int) -> str:
        if terms.amount.minor:
            return _.money(Money(abs(minor), terms.amount.currency))
        return f"{_.number(round(Fraction(100 * minor, sample.amount.minor), 1))}%"

    payers = who.listed(_, division.paid)
    if terms.split.is_equal or len(division.shares) > MOST_NAMED:
        sharers = who.listed(_, division.shares)
    else:
        sharers = _.listed(
            f"{who(sharer)} ({part(share.minor)})" for sharer, share in division.shares.items()
        )
    return _("Paid by {payers}, for {sharers}.", payers=payers, sharers=sharers)


def _state(_: Words, who: Names, schedule: Schedule, today: date) -> Markup:
    if schedule.next_day is None:
        return _("It has ended.")
    day = _.day(schedule.next_day, today)
    if schedule.leaver_ids:
        left = _.ngettext(
            "⏸ Paused, because {names} has left. Who shares it now?",
            "⏸ Paused, because {names} have left. Who shares it now?",
            len(schedule.leaver_ids),
            names=who.listed(_, schedule.leaver_ids, most=3),
        )
        kept = _("Dates from {day} on are added once that is decided.", day=day)
        return lines(left, None if schedule.paused else kept)
    if schedule.paused:
        return _("⏸ Paused. Dates that pass meanwhile are skipped.")
    if until := schedule.recurrence.until:
        return _("Next on {day}; it runs until {until}.", day=day, until=_.day(until, today))
    if schedule.varies:
        return _("Next on {day}, when I ask for the amount.", day=day)
    return _("Next on {day}.", day=day)


def _buttons(_: Words, who: Names, schedule: Schedule) -> list[list[InlineKeyboardButton]]:
    seen = schedule.number, schedule.version
    edit = button(_("Edit"), "repeat_edit", *seen)
    stop = button(_("Stop"), "repeat_switch", *seen, "stop")
    if schedule.leaver_ids:
        return [*([each] for each in _leaver_buttons(_, who, schedule)), [edit, stop]]
    label, verb = (_("Resume"), "resume") if schedule.paused else (_("Pause"), "pause")
    return [[edit, button(label, "repeat_switch", *seen, verb), stop]]


def _leaver_buttons(_: Words, who: Names, schedule: Schedule) -> list[InlineKeyboardButton]:
    leaver_id, split = schedule.leaver_ids[0], schedule.terms.split
    leaver, ways = who(leaver_id), []
    pays = Role.PAYER in schedule.roles_of(leaver_id)
    successors = [m for m in who.roster.active if pays or not split.is_shared_by(m.id)]
    for member in successors[-MOST_SUCCESSORS:]:
        facts = {"name": who(member.id), "leaver": leaver}
        label = (
            _("{name} pays, without {leaver}", **facts)
            if split.is_shared_by(member.id)
            else _("{name} replaces {leaver}", **facts)
        )
        ways.append(_button(label, "replace", schedule, leaver_id, member.id))
    if schedule.can_do_without(leaver_id):
        without = _("Go on without {name}", name=leaver)
        ways.append(_button(without, "replace", schedule, leaver_id, NOBODY))
    return [*ways, _button(_("Keep {name} in it", name=leaver), "keep", schedule, leaver_id)]


def _button(label: str, action: str, schedule: Schedule, *member_ids: int) -> InlineKeyboardButton:
    return button(label, f"repeat_{action}", schedule.number, *member_ids)
