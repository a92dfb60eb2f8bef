"""The commands, buttons, announcers and help of conversions."""

from bot.chat.routes import Announcer, Entry, Help, HelpPage, command, reply_to, tap
from bot.features.conversions import handlers as conversions
from domain.expenses.model.expenses import ExpensesRevised

ROUTES: list[Entry] = [
    command("convert", conversions.convert, indirect=True),
    tap("convert", conversions.convert),
    reply_to(conversions.KIND, conversions.reply_to_conversion),
    tap("convert_confirm", conversions.confirm, exclusive=True, confirms=True),
    tap("convert_cancel", conversions.cancel),
    tap("convert_undo", conversions.undo, exclusive=True, undoes=lambda _: _("💱 A conversion")),
    tap("convert_again", conversions.convert_at_the_same_rate),
    Announcer(ExpensesRevised, conversions.point_out_conversion, afterwards=True),
    Help(HelpPage.PEOPLE, 40, lambda _: _("/convert – fold foreign money into ours")),
]
