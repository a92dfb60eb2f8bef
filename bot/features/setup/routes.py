"""The commands, buttons, announcers and help of setup."""

from bot.chat import edits, routing
from bot.chat.routes import Entry, Observer, Route, command, tap
from bot.chat.views import general, outdated
from bot.chat.views.help import Help, HelpPage
from bot.features.setup.handlers import help, undo
from bot.features.setup.views.help import unknown_command

ROUTES: list[Entry] = [
    command("help", help.show_help, also_private=True, read_only=True),
    tap("help", help.turn_page, also_private=True),
    command("start", help.start_in_private, private=True, read_only=True),
    Route(routing.SMALL_TALK, help.answer_small_talk, private=True, read_only=True),
    Route(routing.OUTDATED_REPLY, help.refusing(outdated.replied_to_outdated), also_private=True),
    command("undo", undo.undo),
    tap("take_back", undo.undo_by_button),
    tap("keep_change", undo.never_mind),
    Route(undo.REVERT, undo.revert_expenses),
    Route(routing.MISSPELT_COMMAND, help.offer_command, also_private=True),
    Route(routing.UNKNOWN_COMMAND, help.refusing(unknown_command), also_private=True),
    Route(routing.UNCLEAR_REQUEST, help.give_examples, also_private=True),
    Route(routing.WRONG_CHAT, help.name_the_right_chat, also_private=True),
    Route(routing.FORWARD, help.refusing(general.forwarded), also_private=True),
    Route(routing.EDIT_NOT_APPLIED, help.refuse_edit, also_private=True),
    Route(edits.UNSEEN_EDIT, help.refusing(outdated.unseen), also_private=True),
    Route(edits.WITHDRAWN, help.ignore_withdrawn, also_private=True),
    command("start", help.start, read_only=True),
    Observer(undo.log_change),
    Help(
        HelpPage.SPLITTING,
        90,
        lambda _: _(
            "<code>4.50 coffee</code>, sent to me in private – the group gets one silent line"
        ),
    ),
    Help(HelpPage.BASICS, 60, lambda _: _("/undo – take back my last change")),
]
