"""/help, the command menu, the private welcome, and hints for what is not understood."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.help import Help, HelpPage
from bot.chat.views.private import add_buttons, just_two
from bot.delivery.outbound.screen import Choice, Screen, button, in_rows, lines, plain, shortened
from bot.language.catalogs import Words
from domain.core.model.text import one_line

_LABEL_CHARACTERS = 40


def page(_: Words, entries: Sequence[Help], number: int) -> Screen:
    titles = {
        HelpPage.BASICS: _("The basics"),
        HelpPage.SPLITTING: _("Splitting a bill"),
        HelpPage.PAYING: _("Paying back"),
        HelpPage.PEOPLE: _("Trips and flats"),
        HelpPage.FILES: _("Files and settings"),
        HelpPage.FIXING: _("Fixing a slip"),
    }
    shown = HelpPage(number % len(HelpPage))
    heading = Markup("<b>{}</b>").format(titles.pop(shown))
    body = (entry.text(_) for entry in entries if entry.page is shown)
    others = (button(title, "help", other.value) for other, title in titles.items())
    return Screen(lines(heading, *body), in_rows(others, 2))


def menu(_: Words) -> list[tuple[str, str]]:
    descriptions = {
        "add": _("Add an expense"),
        "balance": _("Who owes and who is owed"),
        "settle": _("Who should pay whom"),
        "paid": _("Say that you paid someone back"),
        "history": _("Past expenses"),
        "settings": _("Currency, time zone and more"),
        "help": _("What I can do, by example"),
    }
    return [(command, plain(description)) for command, description in descriptions.items()]


def private_welcome(_: Words, bot_username: str) -> Screen:
    text = lines(
        _("👋 <b>I’m Quits.</b> I keep track of who owes whom in a group of friends."),
        _("Add me to your group’s chat, and say <code>/add 30 pizza</code> there."),
        just_two(_),
        "",
        _("Here, just between us:"),
        _("<code>4.50 coffee</code> – add an expense, and the group gets one silent line"),
        _("/history, /why, /settle, /stats – as in the group"),
        _("/balance – all your groups, and what waits for you"),
        _("/payto – how you want to be paid"),
        _("/forgetme – remove your name and details"),
        "",
        _("Your reminders now come here, and not to your groups."),
    )
    return Screen(text, add_buttons(_, bot_username))


def unclear_in_private(_: Words, bot_username: str) -> Screen:
    welcome = private_welcome(_, bot_username)
    unclear = _("I didn’t catch a request there, so nothing was recorded.")
    return Screen(lines(unclear, "", welcome.text), welcome.buttons)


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
