"""Questions, and the answers that belong to no one feature."""

from collections.abc import Sequence
from datetime import timedelta

from markupsafe import Markup

from bot.chat.views.names import link_to
from bot.delivery.outbound.screen import Choice, Screen, button, in_rows, lines
from bot.language.catalogs import Words

NEVER_MIND = -1
MOST_CHOICES = 60
# For this long, further taps of a kind share the message of the first.
JOINS_FOR = timedelta(hours=1)


def question(
    _: Words, text: Markup, choices: Sequence[Choice], draft_id: int, version: int
) -> Screen:
    offered = [
        button(choice.label, "answer", draft_id, version, place, style=choice.style)
        for place, choice in enumerate(choices[:MOST_CHOICES])
    ]
    if len(choices) > MOST_CHOICES:
        cut = _("These are the first {shown} of {total}.", shown=MOST_CHOICES, total=len(choices))
        text = lines(text, cut)
    longest = max((len(choice.label) for choice in choices), default=0)
    rows = in_rows(offered, 1 if longest > 18 else 2 if longest > 8 else 3)
    return Screen(text, [*rows, [button(_("Never mind"), "answer", draft_id, version, NEVER_MIND)]])


def answered(choice: Choice) -> Screen:
    return Screen(Markup("✓ {}").format(choice.label), removes=True)


def answered_below(_: Words) -> Screen:
    return Screen(_("✓ Answered below."), removes=True)


def dropped(_: Words) -> Screen:
    return Screen(_("All right, nothing has changed."), removes=True)


def addressed_to(user_id: int, name: str, text: Markup) -> Markup:
    """A selective request for a reply opens only for those it mentions or answers."""
    return lines(Markup("{}:").format(link_to(user_id, name)), text)


def question_is_closed(_: Words) -> Markup:
    return _("That question is already dealt with.")


def question_needs_a_tap(_: Words) -> Markup:
    return _("Nothing has changed yet. Please answer with one of that question’s buttons.")


def draft_has_changed(_: Words) -> Markup:
    return _("That draft has just changed. Please look at it again.")


def question_is_for(_: Words, name: str) -> Markup:
    return _("That question is for {name} to answer.", name=name)


def button_is_dead(_: Words) -> Markup:
    return _("That button no longer works. Please send the command again.")


def admins_only(_: Words) -> Markup:
    return _("Only this chat’s admins, or whoever added me, can do that.")


def forwarded(_: Words) -> Markup:
    return _(
        "That message was forwarded, so I did nothing with it. Type it yourself if you mean it."
    )


def sorry(_: Words) -> Markup:
    return _(
        "Sorry, something went wrong on my side, and nothing of this was recorded. "
        "Please try again later."
    )
