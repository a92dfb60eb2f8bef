"""The commands, buttons, announcers and help of conversions."""

from bot.chat.routes import Announcer, Entry, command, reply_to, tap
from bot.chat.views.help import Help, HelpPage
from bot.features.conversions import handlers
from domain.conversions.model import ConversionUndone, NetsConverted
from domain.expenses.model.expenses import ExpensesRevised

ROUTES: list[Entry] = [
    command("convert", handlers.convert, indirect=True, repeatable=True),
    tap("convert", handlers.convert),
    reply_to(handlers.KIND, handlers.reply_to_conversion),
    tap("convert_confirm", handlers.confirm, confirms=True),
    tap("convert_cancel", handlers.cancel),
    tap("convert_undo", handlers.undo, undoes=lambda _: _("💱 A conversion")),
    tap("convert_again", handlers.convert_at_the_same_rate),
    Announcer(NetsConverted, handlers.show_result),
    Announcer(ConversionUndone, handlers.tell_of_undoing),
    Announcer(ExpensesRevised, handlers.point_out_conversion, afterwards=True),
    Help(HelpPage.PEOPLE, 40, lambda _: _("/convert – fold foreign money into ours")),
]
