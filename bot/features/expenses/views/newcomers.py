"""The offer to a newcomer to share the expenses that they missed."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, lines
from bot.features.expenses.views.summaries import summary
from bot.language.catalogs import Words
from domain.core.model.members import Member
from domain.expenses.model.expenses import Expense

MOST_MISSED_SHOWN = 5


def offer_to_catch_up(_: Words, who: Names, member: Member, missed: Sequence[Expense]) -> Screen:
    shown = [summary(_, who, expense) for expense in missed[-MOST_MISSED_SHOWN:]]
    hidden = len(missed) - len(shown)
    text = lines(
        _.ngettext(
            "{name}, should you share this earlier expense too?",
            "{name}, should you share these {count} earlier expenses too?",
            len(missed),
            name=who.mention(member.id),
        )
        if not member.is_guest
        else _.ngettext(
            "Should {name} share this earlier expense too?",
            "Should {name} share these {count} earlier expenses too?",
            len(missed),
            name=who(member.id),
        ),
        *shown,
        _.ngettext("…and {count} more", "…and {count} more", hidden) if hidden else None,
    )
    offer = (member.id, missed[0].number, missed[-1].number)
    yes = button(_("Yes, add {name}", name=who(member.id)), "catch_up", *offer)
    return Screen(text, [[yes, button(_("No"), "no_catch_up", *offer)]])


def caught_up(_: Words, who: Names, member: Member, count: int) -> Markup:
    return _.ngettext(
        "{name} now shares {count} earlier expense.",
        "{name} now shares {count} earlier expenses.",
        count,
        name=who(member.id),
    )


def not_caught_up(_: Words, who: Names, member: Member) -> Markup:
    return _("{name} shares expenses from now on.", name=who(member.id))
