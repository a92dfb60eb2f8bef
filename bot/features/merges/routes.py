"""The commands, buttons and announcers of merges."""

from bot.chat.routes import Announcer, Entry, tap
from bot.chat.upgrading import ChatUpgraded, YoungGroupFound
from bot.features.merges import handlers as members
from domain.merges.model import MergeProposed

ROUTES: list[Entry] = [
    tap("merge", members.agree, irreversible=True),
    tap("no_merge", members.decline),
    Announcer(MergeProposed, members.announce_proposed, afterwards=True),
    Announcer(ChatUpgraded, members.post_open_cards_again),
    Announcer(YoungGroupFound, members.adopt_young_group),
]
