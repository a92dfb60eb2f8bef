"""The questions that /add, /owe and /lent ask before there is a draft."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import Asked, Choice, lines, shortened
from bot.features.expenses.views.summaries import TITLE_IN_A_LIST
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Terms


def ask_for_text(_: Words, command: str) -> Markup:
    if command == "/owe":
        return _("Who do you owe, and how much? Reply like this: <code>Cleo 5 for lunch</code>")
    if command == "/lent":
        return _("Who did you lend to, and how much? Reply like this: <code>Dev 20</code>")
    return _("What did you pay for? Reply with the amount and a title: <code>30 pizza</code>")


def ask_other_party(_: Words, who: Names, people: Sequence[int], *, is_debtor: bool) -> Asked:
    text = _("Who do you owe it to?") if is_debtor else _("Who did you lend it to?")
    return text, [Choice(who(each), str(each)) for each in people]


def debt_usage(_: Words) -> Markup:
    return _(
        "Name the other person and the amount: <code>/owe @cleo 5</code> or "
        "<code>/lent @dev 20 taxi</code>"
    )


def ask_amount(_: Words, typed: str) -> Markup:
    return _(
        "How much was “{typed}”? Reply with the amount in digits, such as <code>30</code>",
        typed=shortened(typed, TITLE_IN_A_LIST),
    )


def already_added(_: Words) -> Markup:
    return _("That one is already added. For another, send <code>/add 30 pizza</code>")


def ask_who_got_refund(_: Words, who: Names, people: Sequence[int]) -> Asked:
    return _("Who got the money back?"), [Choice(who(each), str(each)) for each in people]


def days_lived(_: Words, who: Names, lived: Terms) -> Markup:
    """Those with the fewest days come first, since they are the ones who moved."""
    counted = sorted((p.days, p.who) for p in lived.split.sharers if p.days is not None)
    parts = [
        _.ngettext("{name} {count} day", "{name} {count} days", days, name=who(member_id))
        for days, member_id in counted[:MOST_NAMED]
    ]
    listed = Markup(", ").join(parts + [Markup("…")] * (len(counted) > MOST_NAMED))
    return lines(
        _("People have moved in or out. Days lived here in that time: {days}.", days=listed),
        _(
            "If that is wrong, give the day, like <code>/join @dev 2 feb</code> or "
            "<code>/leave @dev 2 feb</code>, and send the bill again."
        ),
    )


def by_days_label(_: Words) -> Markup:
    return _("By the days lived here")


def as_now_label(_: Words) -> Markup:
    return _("Ignore moving in and out")
