"""The welcome in a private chat."""

from telegram import InlineKeyboardButton

from bot.chat.views.welcome import add_link
from bot.delivery.outbound.screen import Screen, lines, plain
from bot.language.catalogs import Words


def card(_: Words, bot_username: str) -> Screen:
    text = lines(
        _("👋 <b>I’m Quits.</b> I keep track of who owes whom in a group of friends."),
        _("Add me to your group’s chat, and say <code>/add 30 pizza</code> there."),
        "",
        _("Here, just between us:"),
        _("/balance – all your groups, and what waits for you"),
        _("/payto – how you want to be paid"),
        _("/forgetme – remove your name and details"),
        "",
        _("Your reminders now come here, and not to your groups."),
    )
    links = {
        _("Add me to a group"): add_link(bot_username),
        _("Add me, without admin rights"): add_link(bot_username, as_admin=False),
    }
    return Screen(text, [[InlineKeyboardButton(plain(k), url=url)] for k, url in links.items()])
