"""Why an edit, a tap or a reply did nothing: its message was already handled, or restored over."""

from datetime import datetime

from markupsafe import Markup

from bot.delivery.outbound.screen import Screen, lines
from bot.language.catalogs import Words, day_and_time
from domain.core.model.groups import Group


def not_applied(_: Words, effect: str) -> Markup:
    """`effect` is the command that the earlier text ran as."""
    payment = _(
        "If the payment is wrong, tap <b>Cancel</b> or <b>Undo</b> on its card first, "
        "and then send the right one as a new message."
    )
    expense = _(
        "The expense stays as its card shows it. Reply to the card to correct it, "
        "or tap <b>Undo</b> there."
    )
    advice = {
        **dict.fromkeys(("/paid", "/received", "/request"), payment),
        **dict.fromkeys(("/add", "/owe", "/lent", "text erased"), expense),
        "/bill": _("The bill stays as its card shows it."),
        "/repeat": _(
            "To change a repeating expense, tap <b>Edit</b> on its card. /repeat lists them all."
        ),
        "/void": _(
            "If that was the wrong expense, tap <b>Bring it back</b> on its card, "
            "and send /void again."
        ),
    }
    anything = _("If that was a mistake, take it back with /undo and send it as a new message.")
    return lines(
        _("Your edit changed nothing, because I had already dealt with that message."),
        advice.get(effect, anything),
    )


def unseen(_: Words) -> Markup:
    return _(
        "I didn’t see that command when it was sent, so I haven’t run it now. "
        "If it is missing from /history, send it as a new message."
    )


def settled_by_edit(_: Words) -> Screen:
    return Screen(_("✓ Settled by the edit."), removes=True)


def restore_notice(_: Words, group: Group, lost_since: datetime) -> Markup:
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
