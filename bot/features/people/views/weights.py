"""Messages about how much each member counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import Asked, Choice, first_few, lines, sentences
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.members import Member

OF_EXPENSES, OF_A_PERSON, OF_THEIR_PART = "expenses", "person", "theirs"


def ask_weight(_: Words) -> Markup:
    return _("As how many do they count? Reply with a number, such as <code>2</code>.")


def ask_who_and_weight(_: Words, group: Group) -> Markup:
    question = _(
        "Who counts as more than one, and as how many? Reply like <code>@ana 2</code>, "
        "or <code>@ana 1</code> to go back."
    )
    return lines(ratio(_, group), question, _("Or give a ratio: <code>me 60% @ben 40%</code>"))


def ask_percent_of_what(
    _: Words, who: Names, parts: Mapping[int, Fraction], *, may_be_of_expenses: bool
) -> Asked:
    text = _("{parts}: of what?", parts=_parts(_, who, parts))
    of_a_person = Choice(_("Of what one other person pays"), OF_A_PERSON)
    of_expenses = Choice(_("Of every expense for everyone"), OF_EXPENSES)
    return text, [of_expenses, of_a_person] if may_be_of_expenses else [of_a_person]


def ask_fraction_of_what(_: Words, who: Names, parts: Mapping[int, Fraction]) -> Asked:
    text, choices = ask_percent_of_what(_, who, parts, may_be_of_expenses=False)
    return text, [Choice(_("Of what they pay together"), OF_THEIR_PART), *choices]


def weights_set(_: Words, group: Group, members: Sequence[Member]) -> Markup:
    who, alike = Names(group.roster), defaultdict(list)
    for member in members:
        alike[member.weight].append(member.id)
    counts = sentences(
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
        _("Earlier and repeating ones stay as they are."),
    )
    return lines(
        counts,
        _("Between them, that is {parts}.", parts=_parts(_, who, _parts_of(members)))
        if len(alike) > 1 and len(members) < len(group.roster.active)
        else None,
        ratio(_, group),
    )


def ratio(_: Words, group: Group) -> Markup | None:
    """None if all count the same."""
    if len({member.weight for member in group.roster.active}) < 2:
        return None
    parts = _parts(_, Names(group.roster), _parts_of(group.roster.active))
    return _("An expense for everyone now goes {parts}.", parts=parts)


def _parts_of(members: Sequence[Member]) -> dict[int, Fraction]:
    total = sum(member.weight for member in members)
    return {member.id: member.weight / total for member in members}


def _parts(_: Words, who: Names, parts: Mapping[int, Fraction]) -> Markup:
    shown = [f"{who(each)} {_.number(round(100 * part, 1))}%" for each, part in parts.items()]
    return _.listed(first_few(shown, MOST_NAMED))
