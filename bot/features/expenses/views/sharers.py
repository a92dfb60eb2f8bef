"""Messages about adding a newcomer to earlier expenses."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, lines
from bot.features.expenses.views.summaries import summary
from bot.language.catalogs import Words
from domain.core.model.members import Member
from domain.expenses.model.expenses import Expense

MOST_MISSED_SHOWN = 5
MOST_ASKED = 30


def offer_to_catch_up(
    _: Words, who: Names, newcomers: Sequence[Member], missed: Sequence[Expense]
) -> Screen:
    text = lines(_should_they_share(_, who, newcomers, len(missed)), _listed(_, who, missed))
    ids, numbers = [each.id for each in newcomers], (missed[0].number, missed[-1].number)
    if ids[1:]:
        yes = button(_("Yes, add them"), "catch_up_all", min(ids), max(ids), *numbers)
        no = button(_("No"), "no_catch_up_all", min(ids), max(ids), *numbers)
    else:
        yes = button(_("Yes, add {name}", name=who(ids[0])), "catch_up", *ids, *numbers)
        no = button(_("No"), "no_catch_up", *ids, *numbers)
    return Screen(text, [[yes, no]])


def offer_to_each(
    _: Words, who: Names, member_ids: Sequence[int], missed: Sequence[Expense]
) -> Screen:
    """For those who joined by a tap of their own. Each answers for themselves."""
    if not member_ids[1:]:
        return offer_to_catch_up(_, who, [who.roster.successor(member_ids[0])], missed)
    question = _.ngettext(
        "{names}: should you share this earlier expense too?",
        "{names}: should you share these {count} earlier expenses too?",
        len(missed),
        names=who.listed(_, member_ids, MOST_ASKED),
    )
    numbers = missed[0].number, missed[-1].number
    yes = button(_("Yes, add me"), "catch_up_me", *numbers)
    return Screen(
        lines(question, _listed(_, who, missed)),
        [[yes, button(_("No"), "no_catch_up_me", *numbers)]],
    )


def see_the_offer(_: Words) -> Markup:
    return _("Please answer my question in the chat about the earlier expenses.")


def _listed(_: Words, who: Names, missed: Sequence[Expense]) -> Markup:
    shown = [summary(_, who, expense) for expense in missed[-MOST_MISSED_SHOWN:]]
    hidden = len(missed) - len(shown)
    more = _.ngettext("…and {count} more", "…and {count} more", hidden) if hidden else None
    return lines(*shown, more)


def _should_they_share(_: Words, who: Names, newcomers: Sequence[Member], count: int) -> Markup:
    if newcomers[1:]:
        return _.ngettext(
            "Should {names} share this earlier expense too?",
            "Should {names} share these {count} earlier expenses too?",
            count,
            names=who.listed(_, (each.id for each in newcomers)),
        )
    if newcomers[0].is_guest:
        return _.ngettext(
            "Should {name} share this earlier expense too?",
            "Should {name} share these {count} earlier expenses too?",
            count,
            name=who(newcomers[0].id),
        )
    return _.ngettext(
        "{name}, should you share this earlier expense too?",
        "{name}, should you share these {count} earlier expenses too?",
        count,
        name=who.mention(newcomers[0].id),
    )


def caught_up(_: Words, who: Names, newcomers: Sequence[Member], count: int) -> Markup:
    names = who.listed(_, (each.id for each in newcomers))
    if newcomers[1:]:
        return _.ngettext(
            "{names} now share {count} earlier expense.",
            "{names} now share {count} earlier expenses.",
            count,
            names=names,
        )
    return _.ngettext(
        "{name} now shares {count} earlier expense.",
        "{name} now shares {count} earlier expenses.",
        count,
        name=names,
    )


def not_caught_up(_: Words, who: Names, newcomers: Sequence[Member]) -> Markup:
    names = who.listed(_, (each.id for each in newcomers))
    if newcomers[1:]:
        return _("{names} share expenses from now on.", names=names)
    return _("{name} shares expenses from now on.", name=names)
