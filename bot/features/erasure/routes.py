"""The commands, buttons, announcers and help of erasure."""

from bot.chat.routes import Announcer, Entry, command, reply_to, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.erasure.handlers import erasure, forgetting
from domain.erasure.model.erasure import ErasurePending, ErasureStopped

ROUTES: list[Entry] = [
    command("erase", erasure.ask_to_erase, repeatable=True, group_only=True),
    tap(
        "keep_books",
        erasure.keep_books,
        anywhere=True,
        undoes=lambda _: _("🗑 The request to erase this group’s books"),
    ),
    reply_to("erasure", erasure.answer_reply),
    command("forgetme", forgetting.offer, private=True, repeatable=True),
    tap("forget_not", forgetting.never_mind, private=True),
    tap("forget_me", forgetting.forget, private=True),
    Announcer(ErasurePending, erasure.announce_pending),
    Announcer(ErasureStopped, erasure.announce_stopped, afterwards=True),
    Help(
        HelpPage.FILES,
        40,
        lambda _: _("/erase – delete this group’s books; /forgetme, in private – delete me"),
    ),
]
