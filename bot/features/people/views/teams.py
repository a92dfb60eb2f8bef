"""Messages about teams."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import listing
from bot.delivery.outbound.screen import Asked, Choice, Screen, lines
from bot.language.catalogs import Words
from domain.core.model.groups import Group


def team_lines(_: Words, group: Group) -> list[Markup]:
    who, line = Names(group.roster), Markup("👥 <b>{}</b>: {}")
    return [line.format(name, who.listed(_, ids)) for name, ids in sorted(group.teams.items())]


def teams(_: Words, group: Group, page: int) -> Screen:
    heading = _("<b>Teams</b>") if group.teams else _("There are no teams yet.")
    hint = _(
        "Make one with <code>/team drinkers @ben @cleo me</code>, "
        "then <code>/add 30 wine for drinkers</code>"
    )
    return listing(_, heading, team_lines(_, group), page, "teams", {"team": hint})


def team_is(_: Words, who: Names, name: str, member_ids: Sequence[int]) -> Markup:
    return _("👥 The team {team} is {names}.", team=name, names=who.listed(_, member_ids))


def saved(
    _: Words, who: Names, name: str, member_ids: Sequence[int], earlier: Sequence[int] = ()
) -> Screen:
    dropped = [each for each in earlier if each not in member_ids]
    text = lines(
        team_is(_, who, name, member_ids),
        _("No longer in it: {names}.", names=who.listed(_, dropped)) if dropped else None,
    )
    hint = _("Use it like this: <code>/add 30 wine for {team}</code>", team=name)
    return Screen(text, hints={"for a team": hint})


def ask_to_delete(_: Words, group: Group, name: str) -> Asked:
    text = _(
        "👥 The team {team} is {names}. To change it: "
        "<code>/team {team} + @ben</code> or <code>/team {team} - @ben</code>",
        team=name,
        names=Names(group.roster).listed(_, group.teams[name]),
    )
    return text, [Choice(_("Delete the team"), "delete")]


def deleted(_: Words, name: str) -> Markup:
    return _("The team {team} is deleted. Its expenses stay as they are.", team=name)


def name_its_people(_: Words, name: str) -> Markup:
    return _("Name its people too: <code>/team {team} @ben @cleo me</code>", team=name)


def bad_name(_: Words) -> Markup:
    return _(
        "A team’s name comes first: one word that is no name, currency, date or word of my own. "
        "Try <code>/team drinkers @ben @cleo me</code>"
    )
