"""The commands, buttons and announcers of merges."""

from bot.chat.routes import Announcer, Entry, tap
from bot.chat.upgrading import ChatUpgraded, YoungGroupFound
from bot.features.merges import handlers
from domain.merges.model import MergeProposed

ROUTES: list[Entry] = [
    tap("merge", handlers.agree, irreversible=True),
    tap("no_merge", handlers.decline),
    Announcer(MergeProposed, handlers.announce_proposed, afterwards=True),
    Announcer(ChatUpgraded, handlers.post_open_cards_again),
    Announcer(YoungGroupFound, handlers.adopt_young_group),
]
