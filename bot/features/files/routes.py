"""The commands, buttons, announcers and help of files."""

from bot.chat.routes import Announcer, Entry, command, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.files.handlers import export, imports
from domain.files.model.imports import ImportFinished, ImportUndone

ROUTES: list[Entry] = [
    command("export", export.export, read_only=True),
    tap("export", export.send_file),
    command("import", imports.preview, indirect=True, repeatable=True),
    tap("import", imports.carry_out, confirms=True, irreversible=True),
    tap("import_undo", imports.undo, undoes=lambda _: _("📥 An import"), irreversible=True),
    tap("import_cancel", imports.cancel),
    tap("import_preview", imports.back_to_preview),
    tap("import_people", imports.list_people),
    tap("import_person", imports.offer_members),
    tap("import_match", imports.rematch),
    tap("import_columns", imports.list_columns),
    tap("import_column", imports.offer_roles),
    tap("import_role", imports.reassign),
    tap("import_year", imports.change_year),
    tap("import_weight", imports.give_weight),
    tap("import_replace", imports.replace_earlier),
    tap("import_all", imports.add_every_row),
    tap("import_garbled", imports.reject_encoding),
    Announcer(ImportFinished, imports.announce_finished),
    Announcer(ImportUndone, imports.announce_undone),
    Help(HelpPage.FILES, 20, lambda _: _("/import – bring a history from Splitwise and others")),
    Help(HelpPage.FILES, 30, lambda _: _("/export – take everything with you")),
]
