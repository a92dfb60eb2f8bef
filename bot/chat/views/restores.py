"""What people hear when the books have gone back to a backup."""

from datetime import datetime

from markupsafe import Markup

from bot.chat.views.moments import day_and_time
from bot.language.catalogs import Words
from domain.core.model.groups import Group


def notice(_: Words, group: Group, lost_since: datetime) -> Markup:
    return _(
        "Sorry, my records had to be restored from a backup. Whatever you added, changed or "
        "confirmed after {moment} may be missing.\n"
        "/history shows what I have. Please send the rest again.",
        moment=day_and_time(_, group, lost_since),
    )


def tapped_outdated(_: Words) -> Markup:
    return _(
        "My records were restored or erased after that message, so I did nothing. "
        "Check /history, and send the command again."
    )


def replied_to_outdated(_: Words) -> Markup:
    return _(
        "My records were restored or erased after the message that you replied to, so I did "
        "nothing. Check /history, and send your command on its own."
    )
