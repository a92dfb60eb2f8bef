"""Messages about taking the history out."""

from markupsafe import Markup

from bot.views.words import Words


def caption(_: Words) -> Markup:
    return _("Here is everything this group has recorded.")


def usage(_: Words) -> Markup:
    return _("I can’t write that format. Try <code>/export json</code>")
