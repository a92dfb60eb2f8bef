"""What the bot says about using a group from the private chat."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.welcome import add_link
from bot.delivery.outbound.screen import Asked, Choice, Row, Screen, lines, plain, shortened
from bot.language.catalogs import Words

TITLE_CHARACTERS = 48
# A bot cannot create a group, and the link that adds it lists only those that exist.
NEW_GROUP_LINK = "tg://new/group"


def heading(title: str) -> Markup:
    return Markup("👥 <b>{}</b>").format(shortened(title, TITLE_CHARACTERS))


def ask_which_group(_: Words, titles: Mapping[str, str]) -> Asked:
    """`titles` are by answer, the most recently used first. Namesakes are numbered."""
    seen: Counter[str] = Counter()
    choices = []
    for answer, title in titles.items():
        seen[label := shortened(title, TITLE_CHARACTERS)] += 1
        choices.append(Choice(label if seen[label] == 1 else f"{label} ({seen[label]})", answer))
    return _("Which group is this for?"), choices


def done_in_private(_: Words, name: str, screen: Screen) -> Screen:
    intro = _("<i>{name} did this in a private chat with me:</i>", name=name)
    return replace(screen, text=lines(intro, screen.text))


def no_group(_: Words, bot_username: str) -> Screen:
    text = lines(
        _("You’re in no group of mine yet, so nothing was recorded."),
        _("If I’m in a group of yours already, say /join there."),
        "",
        just_two(_),
    )
    return Screen(text, add_buttons(_, bot_username))


def just_two(_: Words) -> Markup:
    return _(
        "Just the two of you? A group of two is enough, and you can both use it from here. "
        "Start one with your friend below, and add me to it."
    )


def add_buttons(_: Words, bot_username: str) -> list[Row]:
    links = {
        _("Add me to a group"): add_link(bot_username),
        _("Add me, without admin rights"): add_link(bot_username, as_admin=False),
        _("Start a new group"): NEW_GROUP_LINK,
    }
    return [[InlineKeyboardButton(plain(label), url=url)] for label, url in links.items()]


def you_have_left(_: Words) -> Markup:
    return _(
        "You’ve left this group, so nothing has changed. /balance, /why and /history show your "
        "own part. To come back, say /join in its chat."
    )


def speak_there_first(_: Words) -> Markup:
    return _(
        "Nothing has changed: say /join in this group’s own chat first. Until then, /balance, "
        "/why and /history show your own part."
    )


def cannot_post_there(_: Words) -> Markup:
    return _(
        "I can’t post in this group, so nobody would hear of this, and nothing was recorded. "
        "Ask an admin to let me write there, and send it again."
    )


def group_is_gone(_: Words) -> Markup:
    return _("That was about a group that I no longer keep for you, so nothing has changed.")
