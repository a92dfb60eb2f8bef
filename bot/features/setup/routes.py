"""The commands, buttons, announcers and help of setup."""

from bot.chat import edits, routing
from bot.chat.routes import Entry, Observer, Route, command, tap
from bot.chat.routing import OUTDATED_REPLY
from bot.chat.views.help import Help, HelpPage
from bot.features.setup.handlers import help, undo

ROUTES: list[Entry] = [
    command("help", help.show_help, also_private=True, read_only=True),
    tap("help", help.turn_page, also_private=True),
    command("start", help.start_in_private, private=True, read_only=True),
    Route("anything else", help.welcome_in_private, private=True, read_only=True),
    Route(OUTDATED_REPLY, help.refuse_outdated_reply, also_private=True),
    command("undo", undo.undo),
    tap("take_back", undo.undo_by_button),
    Route(undo.REVERT, undo.revert_expenses),
    Route(routing.MISSPELT_COMMAND, help.offer_command, also_private=True),
    Route(routing.UNKNOWN_COMMAND, help.refuse_unknown_command, also_private=True),
    Route(routing.UNCLEAR_REQUEST, help.give_examples, also_private=True),
    Route(routing.WRONG_CHAT, help.name_the_right_chat, also_private=True),
    Route(routing.FORWARD, help.refuse_forward, also_private=True),
    Route(routing.EDIT_NOT_APPLIED, help.refuse_edit, also_private=True),
    Route(edits.UNSEEN_EDIT, help.refuse_unseen_edit, also_private=True),
    Route(edits.WITHDRAWN, help.ignore_withdrawn, also_private=True),
    command("start", help.start, read_only=True),
    Observer(undo.log_change),
    Help(HelpPage.BASICS, 60, lambda _: _("/undo – take back my last change")),
]
