"""The questions that a file leaves open, and a label for each answer."""

from decimal import Decimal

from markupsafe import Markup

from bot.chat.views.names import first_of
from bot.delivery.outbound.screen import Choice, shortened
from bot.features.files.views.preview_menus import label_of, role_name
from bot.language.catalogs import Words
from domain.core.model.text import one_line
from domain.files.model import refusals
from domain.files.model.columns import ColumnRole
from domain.files.model.refusals import Field, FileQuestion, FileRefusal

_VALUE_CHARACTERS = 60
_LABEL_CHARACTERS = 40
_MOST_HEADINGS = 10


def question(_: Words, asked: FileQuestion) -> tuple[Markup, list[Choice]]:
    """Each choice's answer goes into `answers[asked.key]`."""
    text, labels = _wording(_.with_values(facts_of(_, asked)), asked)
    return text, [Choice(labels.get(option, option), option) for option in asked.options]


def facts_of(_: Words, refusal: FileRefusal) -> dict[str, object]:
    """Its fields, as they are shown in the placeholders of the same names."""
    fields = vars(refusal)
    texts = {name: shown(each) for name, each in fields.items() if isinstance(each, str)}
    numbers = {name: _.number(each) for name, each in fields.items() if isinstance(each, Decimal)}
    return fields | texts | numbers


def shown(value: str) -> str:
    return shortened(one_line(value), _VALUE_CHARACTERS)


def do_names_look_right(_: Words, samples: tuple[str, ...]) -> Markup:
    return _(
        "This file isn’t in Unicode, so I had to guess its letters. Do the names look right? "
        "{names}",
        names=", ".join(map(label_of, samples)),
    )


def names_are_wrong(_: Words) -> Markup:
    return _("No, the letters are wrong")


def replace_old_rows(_: Words) -> Markup:
    return _("🔄 Replace the old rows")


def add_every_row(_: Words) -> Markup:
    return _("➕ They only look alike: add every row")


def _wording(_: Words, asked: FileQuestion) -> tuple[Markup, dict[str, str]]:
    """The text, and the labels by answer."""
    roles: dict[str, str] = {role: role_name(_, role) for role in ColumnRole}
    roles |= {"ignore": _("Leave it out"), "ignore_the_rest": _("Leave out all such columns")}
    match asked:
        case refusals.AmbiguousDate(readings=days):
            return _(
                "Which day is “{value}” in row {row}? No row of the file shows whether the day or "
                "the month comes first."
            ), {
                o: _.day(day, day if day.year < 1000 else None)
                for o, day in zip(asked.options, days, strict=False)
            }
        case refusals.AmbiguousNumber(readings=numbers):
            return _(
                "How much is “{value}” in row {row}? Its mark could stand before decimals or "
                "between thousands. I'll read all such amounts the same way."
            ), {
                option: _("Whole: {number}", number=str(int(number)))
                if abs(number) == max(map(abs, numbers))
                else _("With decimals: {number}", number=_.number(number))
                for option, number in zip(asked.options, numbers, strict=False)
            }
        case refusals.ExtraDecimals():
            return _(
                "“{value}” in row {row} has more decimals than {code} does. Shall I round such "
                "amounts? If not, correct them and send the file again."
            ), {"round": _("Round them")}
        case refusals.AmbiguousCurrency():
            return _("Which currency is “{value}” in this file?"), {}
        case refusals.AmbiguousNames():
            return _(
                "Is “{value}” in row {row} one person or several? I’ll read all such cells the "
                "same way."
            ), {"list": _("Several people"), "name": _("One person")}
        case refusals.AmbiguousRemark():
            return _(
                "Is “{value}” in row {row} the same person as {name}? I’ll read all such names "
                "the same way."
            ), {"same": _("Yes, leave out the brackets"), "other": _("No, another person")}
        case refusals.AmbiguousPerson():
            return _("Who is “{value}” in row {row}? I’ll read it the same way in every row."), {
                "payer": _("Whoever paid that row"),
                "everyone": _("Everyone"),
                "new": _("Another person"),
            }
        case refusals.AmbiguousCross():
            return _(
                "The people’s columns hold both “{tick}” and “{value}”. What does “{value}” mean?"
            ), {"out": _("They don’t share the row"), "shares": _("They share it too")}
        case refusals.AmbiguousShare():
            return _(
                "What is the number in “{value}”, in row {row}? I’ll read all such numbers the "
                "same way."
            ), {
                "amount": _("That person’s amount"),
                "weight": _("How many shares they take"),
                "name": _("Part of the name"),
            }
        case refusals.AmbiguousColumn(samples=()):
            return _(
                "The column “{heading}” is empty. Is that a person, who shares the rows that "
                "name nobody?"
            ), roles | {"weight": _("Yes, a person")}
        case refusals.AmbiguousColumn(samples=samples) if (
            asked.options[0] == ColumnRole.IGNORE and ColumnRole.NET not in asked.options
        ):
            return _(
                "The column “{heading}” has cells such as: {samples}\nI can’t use them. Shall I "
                "leave it out? If they change who owes what, write that into the amounts or the "
                "shares, and send the file again.",
                samples=" · ".join(map(shown, samples)),
            ), roles
        case refusals.AmbiguousColumn(samples=samples):
            return _(
                "What does the column “{heading}” hold? It could change who owes what. It has "
                "cells such as: {samples}",
                samples=" · ".join(map(shown, samples)),
            ), roles
        case refusals.AmbiguousPeopleColumns(headings=headings):
            listed = first_of(_, [*map(label_of, headings[:_MOST_HEADINGS])], len(headings))
            return _("What do the columns {headings} hold?", headings=listed), {
                "share": _("Each person’s share"),
                "weight": _("Each person’s tick or weight"),
                "paid": _("What each person paid"),
                "net": _("Each person’s paid minus share"),
                "separately": _("Ask me about each"),
                "ignore": _("Leave them out"),
            }
        case refusals.WhichColumn(field=field, labels=labels):
            text, none = {
                Field.PAYER: (_("Which column says who paid?"), _("Each person has a column")),
                Field.AMOUNT: (
                    _("Which column holds each row’s whole amount?"),
                    _("None of these"),
                ),
            }.get(field, (_("Which column says what each row was for?"), _("None of these")))
            short = (shortened(one_line(label), _LABEL_CHARACTERS) for label in labels)
            return text, dict(zip(asked.options, short, strict=False)) | {"none": none}
        case refusals.AmbiguousKind():
            return _("Row {row} has “{value}” under “{heading}”. What are such rows?"), {
                "expense": _("Expenses"),
                "refund": _("Refunds or income"),
                "payment": _("One person paying another back"),
                "ignore": _("Leave them out"),
                "all_expenses": _("Expenses, like all the other kinds"),
            }
        case refusals.EqualPayers():
            return _(
                "Row {row} has several payers, but not what each paid. Did they pay equal parts "
                "in all such rows? If not, write it like <code>Ana 60, Ben 40</code> and send "
                "the file again."
            ), {"equally": _("Yes, equal parts")}
        case refusals.SharesDiffer():
            return _(
                "The shares in row {row} add up to {stated}, but its amount is {amount}. How "
                "shall I split such rows? If it is a slip, correct it and send the file again."
            ), {
                "ratio": _("In proportion to the shares"),
                "payer": _("The rest is the payer’s own"),
            }
        case refusals.RowsApart():
            return _(
                "Row {row} stands apart, under the table: “{value}”. Is it a summary? If it is "
                "an expense, it needs a payer and an amount."
            ), {"ignore": _("Leave out this row and all below"), "keep": _("It is an expense")}
        case refusals.TotalsDrift():
            return _(
                "The total in row {row} gives {person} {stated} {code}, but the rows add up to "
                "{computed} {code}. That looks like Splitwise’s rounding. Which shall I go by?"
            ), {"rows": _("The rows"), "total": _("The total, with a small adjustment")}
        case refusals.NegativeAmounts():
            return _(
                "This file’s amounts are largely negative. Some apps write spending that way. "
                "What is a negative amount here?"
            ), {"spending": _("Money spent"), "refunds": _("A refund")}
        case refusals.GuessedText(samples=samples):
            text = do_names_look_right(_, samples)
            return text, {"right": _("Yes, they look right"), "wrong": names_are_wrong(_)}
        case refusals.SeveralSheets():
            return _("Several sheets of this file hold expenses. Which one shall I read?"), {}
        case refusals.SeveralGroups(names=names):
            text = _("This file holds several groups. Which one shall I read?")
            return text, dict(zip(asked.options, map(shown, names), strict=False))
        case refusals.EarlierImport():
            return _(
                "This file changes or lacks some rows that you imported before. If I add only "
                "its new rows, a changed one may count twice."
            ), {
                "replace": replace_old_rows(_),
                "add": _("Add only the new rows"),
                "all": add_every_row(_),
            }
    raise NotImplementedError(asked)
