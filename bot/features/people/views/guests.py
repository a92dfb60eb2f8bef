"""Messages about guests."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, NAME_CHARACTERS, Names
from bot.delivery.outbound.screen import Asked, Choice, lines, shortened
from bot.language.catalogs import Words
from domain.core.model.members import Member


def guests_added(_: Words, who: Names, guests: Sequence[Member]) -> Markup:
    """Only a group's first guests come with the explanation."""
    names = who.listed(_, (guest.id for guest in guests))
    if sum(member.is_guest and member.has_joined for member in who.roster) > len(guests):
        return _.ngettext(
            "{names} is in as a guest.", "{names} are in as guests.", len(guests), names=names
        )
    return _.ngettext(
        "{names} is in as a guest. Any of you can confirm payments for them.",
        "{names} are in as guests. Any of you can confirm payments for them.",
        len(guests),
        names=names,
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
