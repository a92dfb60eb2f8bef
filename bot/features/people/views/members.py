"""Messages about who is in the group."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.chat.views.paging import listing
from bot.delivery.outbound.screen import Asked, Choice, Screen, first_few, lines, sentences
from bot.features.people.views.absences import days
from bot.features.people.views.teams import team_lines
from bot.features.people.views.weights import ratio
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.members import Member, Standing
from domain.core.model.money import Money
from domain.core.model.periods import Period


def joined(_: Words, who: Names, members: Sequence[Member], by_id: int) -> Markup:
    """What it means is said to a group's first member, and to whoever did not ask to join."""
    if [member.id for member in members] == [by_id] and who.roster.active[1:]:
        return _("{name} is in.", name=who(by_id))
    return _.ngettext(
        "{names} is in, and shares what is added for everyone.",
        "{names} are in, and share what is added for everyone.",
        len(members),
        names=_.listed(who(m.id) if m.id == by_id else who.mention(m.id) for m in members),
    )


def needs_a_past_day(_: Words) -> Markup:
    return _(
        "Send that on the day, or afterwards with its date: <code>/leave @dev 2 feb</code>. "
        "For days that someone isn’t there: <code>/away @dev 3-24 feb</code>"
    )


def moved(_: Words, who: Names, members: Sequence[Member], day: date, today: date) -> Markup:
    """They have all joined, or all left."""
    facts = {
        "names": who.listed(_, (member.id for member in members)),
        "day": days(_, Period(day, day), today),
    }
    count = len(members)
    return sentences(
        _.ngettext("{names} moved in on {day}.", "{names} moved in on {day}.", count, **facts)
        if members[0].is_active
        else _.ngettext(
            "{names} moved out on {day}.", "{names} moved out on {day}.", count, **facts
        ),
        _("That counts in bills shared by the days lived here."),
    )


def you_are_in(_: Words) -> Markup:
    return _("You’re in!")


def ask_to_leave(_: Words) -> Asked:
    text = _("Stop sharing this group’s new expenses? What you owe or are owed stays as it is.")
    return text, [Choice(_("Yes, leave"), "yes")]


def left(
    _: Words,
    who: Names,
    members: Sequence[Member],
    by: Member,
    nets_of: Callable[[int], Sequence[Money]],
) -> Markup:
    if [member.id for member in members] == [by.id]:
        said = _("{name} no longer shares new expenses.", name=who(by.id))
    else:
        said = _.ngettext(
            "{by} marked {names} as gone, so they no longer share new expenses.",
            "{by} marked {names} as gone, so they no longer share new expenses.",
            len(members),
            by=who(by.id),
            names=_.listed(who.mention(member.id) for member in members),
        )
    alike: dict[Money, list[str]] = {}
    for member in (each for each in members if not each.wallet_id):
        for net in nets_of(member.id):
            alike.setdefault(net, []).append(who(member.id))
    debts = [_still_open(_, names, net) for net, names in alike.items()]
    in_wallets = (
        _("{name} stays in a wallet.", name=who(member.id))
        for member in members
        if member.wallet_id
    )
    return lines(said, sentences(*first_few(debts, MOST_NAMED), *in_wallets) or None)


def _still_open(_: Words, names: Sequence[str], net: Money) -> Markup:
    facts = {"names": _.listed(names), "amount": _.money(abs(net))}
    if net.minor < 0:
        return _.ngettext(
            "{names} still owes {amount}.", "{names} still owe {amount} each.", len(names), **facts
        )
    return _.ngettext(
        "{names} is still owed {amount}.",
        "{names} are still owed {amount} each.",
        len(names),
        **facts,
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
    if weighted := ratio(_, group):
        body += [Markup(""), weighted]
    if group.teams:
        body += [Markup(""), *team_lines(_, group)]
    heading = _.ngettext("<b>{count} person is in</b>", "<b>{count} people are in</b>", len(active))
    hint = _("Someone missing? They can /join, or add them: <code>/guest Gus</code>")
    return listing(_, heading, body, page, "members", {"guest": hint})


def _entry(name: str, *notes: Markup | None) -> Markup:
    noted = Markup(", ").join(filter(None, notes))
    return Markup("• {} ({})" if noted else "• {}").format(name, noted)
