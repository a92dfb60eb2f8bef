"""Answers to a mistyped command, and to a request that is not understood."""

from markupsafe import Markup

from bot.delivery.outbound.screen import Choice, lines, shortened
from bot.language.catalogs import Words
from domain.core.model.text import one_line

_LABEL_CHARACTERS = 40


def did_you_mean(_: Words, command: str) -> Markup:
    return _("Did you mean <code>{command}</code>?", command=command)


def offers(_: Words, command: str, text: str, otherwise: str) -> list[Choice]:
    offered = Choice(shortened(one_line(f"{command} {text}"), _LABEL_CHARACTERS), command)
    return [offered, Choice(_("No, it’s an expense"), otherwise)] if otherwise else [offered]


def unknown_command(_: Words) -> Markup:
    return _("I don’t know that command. /help shows what I can do.")


def you_are_welcome(_: Words) -> Markup:
    return _("Any time!")


def unclear(_: Words, bot_username: str) -> Markup:
    return lines(
        _("I didn’t catch a request there, so nothing was recorded. You can say:"),
        *(
            Markup("<code>@{} {}</code>").format(bot_username, example)
            for example in (_("I paid 30 for pizza"), _("who owes what?"), _("undo"))
        ),
        _("/help has more."),
    )
