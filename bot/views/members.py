"""Messages about who is in the group."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.views.expenses import summary
from bot.views.paging import paged
from bot.views.people import Names
from bot.views.screen import Choice, Screen, button, lines
from bot.views.words import Words
from domain.model.expenses import Expense
from domain.model.members import Member, Standing
from domain.model.money import Money

MOST_MISSED_SHOWN = 5


def joined(_: Words, who: Names, member: Member) -> Markup:
    return _("{name} is in, and shares what is added for everyone.", name=who(member.id))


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


def ask_to_leave(_: Words) -> tuple[Markup, list[Choice]]:
    text = _("Stop sharing this group’s new expenses? What you owe or are owed stays as it is.")
    return text, [Choice(_("Yes, leave"), "yes")]


def left(_: Words, who: Names, member: Member, nets: Sequence[Money]) -> Markup:
    name = who(member.id)
    return lines(
        _("{name} no longer shares new expenses.", name=who.mention(member.id)),
        *(
            _("{name} still owes {amount}.", name=name, amount=_.money(-net))
            if net.minor < 0
            else _("{name} is still owed {amount}.", name=name, amount=_.money(net))
            for net in nets
        ),
    )


def roster(_: Words, who: Names, page: int) -> Screen:
    active = who.roster.active
    gone = [member for member in who.roster if member.standing is Standing.LEFT]
    body = [
        _("• {name} (guest)", name=who(member.id))
        if member.is_guest
        else Markup("• {}").format(who(member.id))
        for member in active
    ]
    body += [_("• {name} (left)", name=who(member.id)) for member in gone]
    heading = _.ngettext("<b>{count} person is in</b>", "<b>{count} people are in</b>", len(active))
    footer = _("Someone missing? They can /join, or add them: <code>/guest Gus</code>")
    return paged(_, heading, body, page, "members", footer)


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


def catch_up_is_not_yours(_: Words, who: Names, member: Member) -> Markup:
    return _("That is for {name} to say, or for whoever added the expense.", name=who(member.id))
