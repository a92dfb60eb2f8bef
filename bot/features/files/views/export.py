"""Messages about taking the history out."""

from markupsafe import Markup

from bot.delivery.outbound.screen import Screen, button
from bot.language.catalogs import Words


def offer(_: Words) -> Screen:
    text = _(
        "Which file would you like?\n"
        "<b>JSON</b> holds everything, and /import brings it back.\n"
        "<b>CSV</b> opens in a spreadsheet, and in apps that read Splitwise’s files."
    )
    return Screen(text, [[button("JSON", "export", "json"), button("CSV", "export", "csv")]])


def caption(_: Words, file_format: str) -> Markup:
    if file_format == "csv":
        return _("Here are the expenses and payments that count, with each person’s total.")
    return _("Here is everything this group has recorded.")


def exporting(_: Words, percent: int) -> Markup:
    if percent == 100:
        return _("The file is ready.")
    return _("⏳ Writing the file: {percent}%", percent=percent)


def too_large(_: Words, chat_id: int) -> Markup:
    return _(
        "This history is too large for Telegram. Whoever runs the bot can save it with "
        "<code>quits export --chat={chat}</code>",
        chat=str(chat_id),
    )
