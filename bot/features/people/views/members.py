"""Messages about who is in the group, and how much each member counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from fractions import Fraction

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, NAME_CHARACTERS, Names
from bot.chat.views.paging import paged
from bot.delivery.outbound.screen import Asked, Choice, Screen, first_few, lines, shortened
from bot.features.people.views.absences import days
from bot.features.people.views.teams import team_lines
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.members import Member, Standing
from domain.core.model.money import Money
from domain.core.model.periods import Period

OF_EXPENSES, OF_A_PERSON = "expenses", "person"


def joined(_: Words, who: Names, members: Sequence[Member], by_id: int) -> Markup:
    names = (who(m.id) if m.id == by_id else who.mention(m.id) for m in members)
    return lines(
        *(_("{name} is in, and shares what is added for everyone.", name=n) for n in names)
    )


def needs_a_past_day(_: Words) -> Markup:
    return _(
        "Send that on the day, or afterwards with its date: <code>/leave @dev 2 feb</code>. "
        "For days that someone isn’t there: <code>/away @dev 3-24 feb</code>"
    )


def moved(_: Words, who: Names, member: Member, day: date, today: date) -> Markup:
    facts = {"name": who(member.id), "day": days(_, Period(day, day), today)}
    return lines(
        _("{name} moved in on {day}.", **facts)
        if member.is_active
        else _("{name} moved out on {day}.", **facts),
        _("That counts in bills shared by the days lived here."),
    )


def you_are_in(_: Words) -> Markup:
    return _("You’re in!")


def guests_added(_: Words, who: Names, guests: Sequence[Member]) -> Markup:
    return _.ngettext(
        "{names} is in as a guest. Any of you can confirm payments for them.",
        "{names} are in as guests. Any of you can confirm payments for them.",
        len(guests),
        names=who.listed(_, (guest.id for guest in guests)),
    )


def ask_guest_name(_: Words) -> Markup:
    return _("Who is the guest? Reply with their name, such as <code>Gus</code>.")


def bad_guest_name(_: Words) -> Markup:
    return _("In an expense, that would mean something else. Give a name: <code>/guest Gus</code>")


def merge_usage(_: Words) -> Markup:
    return _("Name one guest, then the member they are: <code>/guest Gus = @gus_k</code>")


def guest_usage(_: Words) -> Markup:
    return _(
        "<code>/guest Gus</code> adds a guest, <code>/guest remove Gus</code> takes them out, "
        "and <code>/guest rename Gus to Gustav</code> renames them."
    )


def ask_if_a_name(_: Words, names: Sequence[str]) -> Asked:
    quoted = _.listed(_("“{name}”", name=shortened(n, NAME_CHARACTERS)) for n in names[:MOST_NAMED])
    text = lines(
        _("Should I add {names} as a guest, by that very name?", names=quoted), guest_usage(_)
    )
    return text, [Choice(_("Yes, that is the name"), "yes")]


def guest_renamed(_: Words, old: str, new: str) -> Markup:
    return _("The guest {old} is now called {new}.", old=old, new=new)


def ask_to_leave(_: Words) -> Asked:
    text = _("Stop sharing this group’s new expenses? What you owe or are owed stays as it is.")
    return text, [Choice(_("Yes, leave"), "yes")]


def left(_: Words, who: Names, member: Member, by: Member, nets: Sequence[Money]) -> Markup:
    name = who(member.id)
    return lines(
        _("{name} no longer shares new expenses.", name=name)
        if member.id == by.id
        else _(
            "{by} marked {name} as gone, so they no longer share new expenses.",
            by=who(by.id),
            name=who.mention(member.id),
        ),
        *(
            _("{name} still owes {amount}.", name=name, amount=_.money(-net))
            if net.minor < 0
            else _("{name} is still owed {amount}.", name=name, amount=_.money(net))
            for net in nets[:MOST_NAMED]
        ),
    )


def back_in(_: Words, who: Names, member: Member, by: Member) -> Markup:
    return _("{name} is back in. Undone by {by}.", name=who(member.id), by=who(by.id))


def too_many_at_once(_: Words, most: int) -> Markup:
    return _("Please name at most {most} people at a time.", most=most)


def roster(
    _: Words, group: Group, away: Mapping[int, Sequence[Period]], today: date, page: int
) -> Screen:
    who, active = Names(group.roster), group.roster.active
    gone = [member for member in group.roster if member.standing is Standing.LEFT]
    at_home = group.trip.stays_home if group.trip else frozenset()
    body = []
    for member in active:
        notes = [
            _("guest") if member.is_guest else None,
            _("counts as {weight}", weight=_.number(member.weight)) if member.weight != 1 else None,
            _("not on this trip") if member.id in at_home else None,
            *(_("away {days}", days=days(_, each, today)) for each in away.get(member.id, ())[:2]),
        ]
        body.append(_entry(who(member.id), *notes))
    body += [_entry(who(member.id), _("left")) for member in gone]
    if group.teams:
        body += [Markup(""), *team_lines(_, group)]
    heading = _.ngettext("<b>{count} person is in</b>", "<b>{count} people are in</b>", len(active))
    footer = _("Someone missing? They can /join, or add them: <code>/guest Gus</code>")
    return paged(_, heading, body, page, "members", footer)


def _entry(name: str, *notes: Markup | None) -> Markup:
    noted = Markup(", ").join(filter(None, notes))
    return Markup("• {} ({})" if noted else "• {}").format(name, noted)


def ask_weight(_: Words) -> Markup:
    return _("As how many do they count? Reply with a number, such as <code>2</code>.")


def ask_who_and_weight(_: Words) -> Markup:
    return _(
        "Who counts as more than one, and as how many? Reply like <code>@ana 2</code>, "
        "or <code>@ana 1</code> to go back."
    )


def ask_percent_of_what(
    _: Words, who: Names, parts: Mapping[int, Fraction], *, may_be_of_expenses: bool
) -> Asked:
    text = _("{parts}: of what?", parts=_parts(_, who, parts))
    of_a_person = Choice(_("Of what one other person pays"), OF_A_PERSON)
    of_expenses = Choice(_("Of every expense for everyone"), OF_EXPENSES)
    return text, [of_expenses, of_a_person] if may_be_of_expenses else [of_a_person]


def weights_set(_: Words, group: Group, members: Sequence[Member], *, with_parts: bool) -> Markup:
    who, alike = Names(group.roster), defaultdict(list)
    for member in members:
        alike[member.weight].append(member.id)
    total = sum(member.weight for member in group.roster.active)
    parts = {member.id: member.weight / total for member in group.roster.active}
    return lines(
        *(
            _.ngettext(
                "{names} counts as {weight} in new expenses.",
                "{names} each count as {weight} in new expenses.",
                len(ids),
                names=_.listed(map(who.mention, ids))
                if len(ids) <= MOST_NAMED
                else who.listed(_, ids),
                weight=_.number(weight),
            )
            for weight, ids in [*alike.items()][:MOST_NAMED]
        ),
        _("An expense for everyone now goes {parts}.", parts=_parts(_, who, parts))
        if with_parts and parts
        else None,
        _("Earlier and repeating ones stay as they are."),
    )


def _parts(_: Words, who: Names, parts: Mapping[int, Fraction]) -> Markup:
    shown = [f"{who(each)} {_.number(round(100 * part, 1))}%" for each, part in parts.items()]
    return _.listed(first_few(shown, MOST_NAMED))
