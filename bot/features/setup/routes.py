"""The commands, buttons, announcers and help of setup."""

from bot.chat import edits, routing
from bot.chat.routes import Entry, Help, HelpPage, Observer, Route, command, tap
from bot.chat.routing import OUTDATED_REPLY
from bot.features.setup.handlers import undo, unknown_commands, welcome

ROUTES: list[Entry] = [
    command("help", welcome.show_help, also_private=True, read_only=True),
    tap("help", welcome.turn_page, also_private=True),
    command("start", welcome.start_in_private, private=True, read_only=True),
    Route("anything else", welcome.welcome_in_private, private=True, read_only=True),
    Route(OUTDATED_REPLY, unknown_commands.refuse_outdated_reply, also_private=True),
    command("undo", undo.undo),
    tap("take_back", undo.undo_by_button),
    Route(undo.REVERT, undo.revert_expenses),
    Route(routing.MISSPELT_COMMAND, unknown_commands.offer_command, also_private=True),
    Route(routing.UNKNOWN_COMMAND, unknown_commands.refuse_unknown_command, also_private=True),
    Route(routing.UNCLEAR_REQUEST, unknown_commands.give_examples, also_private=True),
    Route(routing.WRONG_CHAT, unknown_commands.name_the_right_chat, also_private=True),
    Route(routing.FORWARD, unknown_commands.refuse_forward, also_private=True),
    Route(routing.EDIT_NOT_APPLIED, unknown_commands.refuse_edit, also_private=True),
    Route(edits.UNSEEN_EDIT, unknown_commands.refuse_unseen_edit, also_private=True),
    Route(edits.WITHDRAWN, unknown_commands.ignore_withdrawn, also_private=True),
    command("start", welcome.start, read_only=True),
    Observer(undo.log_change),
    Help(HelpPage.BASICS, 60, lambda _: _("/undo – take back my last change")),
]
