"""Why a file was not imported."""

from markupsafe import Markup

from bot.features.files.views.questions import facts_of, question, shown
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.files.model import refusals
from domain.files.model.refusals import Field, FileQuestion, FileRefusal


def explain(_: Words, refusal: FileRefusal, group: Group | None = None) -> Markup:
    if isinstance(refusal, FileQuestion):
        return question(_, refusal)[0]
    field = getattr(refusal, "field", None)
    _ = _.with_values({**facts_of(_, refusal), "heading": field and _heading(_, field)})
    match refusal:
        case refusals.FileTooLarge():
            return _(
                "This file is over {megabytes} MB. Split it and send each part.",
                megabytes=limits.IMPORT_BYTES // 2**20,
            )
        case refusals.ContentTooLarge():
            return _(
                "This file holds more than I can read at once. Save only the expenses as CSV, "
                "in several files if there are very many."
            )
        case refusals.TooManyRows():
            return _(
                "This file has more rows than the limit of {limit}. Split it and send each part.",
                limit=_.number(limits.IMPORT_ROWS),
            )
        case refusals.TooManyPeople():
            return _(
                "This file names more people than a group's limit of {limit}. Check that its "
                "columns of people hold only names.",
                limit=_.number(limits.MEMBERS),
            )
        case refusals.BalanceTooLarge():
            return _("This file adds up to a balance too large to keep. Check its amounts.")
        case refusals.UnknownFormat():
            return _(
                "I can't read this file. Send an export from Splitwise, Settle Up, Tricount, "
                "Spliit, IHateMoney, Cospend or Quits, or a CSV or xlsx sheet with columns such "
                "as:\n"
                "<code>Date, Title, Amount, Paid by, Shared by</code>"
            )
        case refusals.BrokenJson():
            return _(
                "This JSON file is damaged at line {line}. Export it again and send it unchanged."
            )
        case refusals.NoRows():
            return _("This file holds no expenses or payments. Check that it is the right one.")
        case refusals.SpliitCsv():
            return _(
                "Spliit's CSV doesn't say who paid, so the balances would be wrong. "
                "Export the group from Spliit as JSON and send that."
            )
        case refusals.SuggestedSettlement():
            return _(
                "This is IHateMoney's list of suggested payments, not your history. "
                "Download the bills from the project's settings, as CSV or JSON, and send those."
            )
        case refusals.NoFileCurrency():
            return _(
                "This file doesn't name its currency. Set the group's, for example with "
                "<code>/currency EUR</code>, and send the file again."
            )
        case refusals.MissingColumn():
            return _(
                "I can't find the column “{heading}”. Add it, or give that heading to the right "
                "column, and send the file again."
            )
        case refusals.RivalColumns():
            return _(
                "The columns “{first}” and “{second}” seem to mean the same. Remove the one that "
                "doesn't count and send the file again."
            )
        case refusals.GarbledText():
            return _(
                "Then I can’t read its letters. Open it in your spreadsheet, choose Save as, and "
                "pick “CSV UTF-8” or xlsx. Then send me that file."
            )
        case refusals.UnclosedQuote():
            return _(
                "Row {row} opens a quotation mark and doesn't close it. Correct it and send the "
                "file again."
            )
        case refusals.StrayCell():
            return _(
                "“{value}” in row {row} is under no heading. If a comma has split a value, put "
                "that value in quotation marks and send the file again."
            )
        case refusals.BadValue(value=""):
            return _(
                "Row {row} has nothing under “{heading}”. Fill it in or remove the row, and send "
                "the file again."
            )
        case refusals.BadValue(field=Field.DATE):
            return _(
                "“{value}” in row {row} isn't a date I can read. Write it like "
                "<code>2026-07-03</code> and send the file again."
            )
        case refusals.BadValue(field=Field.AMOUNT):
            return _(
                "“{value}” in row {row} isn't an amount I can read. Write it like "
                "<code>12.50</code> and send the file again."
            )
        case refusals.BadValue(field=Field.CURRENCY):
            return _(
                "“{value}” in row {row} isn't a currency I know. Write its code, like "
                "<code>EUR</code>, and send the file again."
            )
        case refusals.BadValue(field=Field.PAYER):
            return _(
                "“{value}” in row {row} doesn’t say who paid. Write a name, or for several "
                "<code>Ana 60, Ben 40</code>, and send the file again."
            )
        case refusals.BadValue(field=Field.SHARERS):
            return _(
                "“{value}” in row {row} isn't a name. List those who share, like "
                "<code>Ana, Ben</code>, and send the file again."
            )
        case refusals.BadValue():
            return _(
                "“{value}” in row {row} doesn't fit under “{heading}”. Export the file again and "
                "send it unchanged."
            )
        case refusals.TextTooLong(characters=characters):
            return _.ngettext(
                "“{value}” in row {row} is over {count} character long. Shorten it and send the "
                "file again.",
                "“{value}” in row {row} is over {count} characters long. Shorten it and send the "
                "file again.",
                characters,
            )
        case refusals.NumberTooLarge():
            return _(
                "“{value}” in row {row} is too large an amount. Correct it and send the file again."
            )
        case refusals.MixedDateOrders():
            return _(
                "“{day_first}” in row {row} starts with the day, but “{month_first}” in row "
                "{other_row} starts with the month. Write the dates one way and send the file "
                "again.",
                day_first=shown(refusal.day_first_value),
                row=refusal.day_first_row,
                month_first=shown(refusal.month_first_value),
                other_row=refusal.month_first_row,
            )
        case refusals.SecondHeader():
            return _(
                "Row {row} starts another table, with other columns. Send each table as a file "
                "of its own."
            )
        case refusals.ListsDiffer():
            return _(
                "I can’t tell whose each figure of “{value}” in row {row} is. Write each beside "
                "its name, like <code>Ana 60, Ben 40</code>, and send the file again."
            )
        case refusals.SharersDisagree():
            return _(
                "In row {row}, the list of those who share and the people’s own columns say "
                "different things. Correct one of them and send the file again."
            )
        case refusals.TwoCurrencies():
            return _(
                "Row {row} is in {code}, but “{value}” is marked as another currency. Correct "
                "one of them and send the file again."
            )
        case refusals.NetsExceedCost():
            return _(
                "Row {row} costs {cost}, but its people owe {owed} for it. Correct the row, or "
                "export the file again."
            )
        case refusals.TotalsDisagree():
            return _(
                "The total in row {row} gives {person} {stated} {code}, but the rows add up to "
                "{computed} {code}. A row may have been changed or lost: export the file again, "
                "or remove the total if the rows are right."
            )
        case refusals.PartsDisagree():
            return _(
                "The figures for “{heading}” in row {row} add up to {stated}, not {amount}. "
                "Correct the row and send the file again."
            )
        case refusals.SumDisagrees():
            return _(
                "The total in row {row} is {stated}, but the rows add up to {computed}. "
                "Correct the rows or remove the total, and send the file again."
            )
        case refusals.BadExport():
            return _(
                "This export is damaged at <code>{place}</code>: a value there is missing, out "
                "of range or doesn't add up. Export it again and send it unchanged."
            )
        case refusals.NewerExport():
            return _("This export is from a newer Quits. Ask whoever runs this bot to update it.")
        case refusals.BalancesDisagree():
            return _(
                "This export gives {person} a balance of {stated} {code}, but its history adds "
                "up to {computed} {code}. Export it again and send it unchanged."
            )
        case refusals.ImportMovedOn():
            return _("This import has changed since that button was shown.")
        case refusals.FileIsGone():
            return _("Telegram no longer has that file. Send it again.")
    raise NotImplementedError(refusal)


def _heading(_: Words, field: Field) -> Markup:
    """A translation must be a heading that `domain.files.formats.sheets.headings` knows."""
    return {
        Field.DATE: _("Date"),
        Field.TITLE: _("Title"),
        Field.AMOUNT: _("Amount"),
        Field.CURRENCY: _("Currency"),
        Field.CATEGORY: _("Category"),
        Field.PAYER: _("Paid by"),
        Field.SHARERS: _("Shared by"),
        Field.WEIGHT: _("Weight"),
        Field.KIND: _("Type"),
    }[field]
