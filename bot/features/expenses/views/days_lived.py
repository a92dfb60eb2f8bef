"""The offer to share a bill by the days lived there."""

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import lines
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Terms


def days_lived(_: Words, who: Names, lived: Terms) -> Markup:
    """Those with the fewest days come first, since they are the news."""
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
