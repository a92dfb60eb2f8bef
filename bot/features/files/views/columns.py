"""What each column of a sheet was taken for, and the buttons that change it."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from markupsafe import Markup

from bot.delivery.outbound.screen import Screen, button, in_rows, lines, shortened
from bot.features.files.views.people import back_and_more, page_of
from bot.language.catalogs import Words
from domain.core.model.text import one_line
from domain.files.model.columns import PERSONAL_ROLES, Column, ColumnRole
from domain.files.model.imports import Import

_COLUMNS_A_PAGE = 16
_HEADING_CHARACTERS = 20
# Of the headings in a preview. Those of the columns that hold nothing personal come first.
_SUMMARY_CHARACTERS = 300


def summary(_: Words, columns: Sequence[Column]) -> Iterator[Markup]:
    shown: dict[ColumnRole, list[str]] = {}
    characters = 0
    for column in sorted(columns, key=lambda each: each.role in PERSONAL_ROLES):
        characters += len(label := label_of(column.label)) + 2
        labels = shown.setdefault(column.role, [])
        if characters <= _SUMMARY_CHARACTERS or not labels:
            labels.append(label)
        elif labels[-1] != "…":
            labels.append("…")
    left_out = shown.pop(ColumnRole.IGNORE, None)
    read = (_arrow(", ".join(labels), role_name(_, role)) for role, labels in shown.items())
    if shown:
        yield _("<b>Columns:</b> {columns}.", columns=Markup("; ").join(read))
    if left_out:
        yield _("<b>Left out:</b> {columns}.", columns=", ".join(left_out))


def every_column(_: Words, shown: Import, page: int) -> Screen:
    columns, seen = shown.survey.assumed.columns, (shown.id, shown.version)
    page, places = page_of(page, len(columns), _COLUMNS_A_PAGE)
    listed = [(columns[place], label_of(columns[place].label)) for place in places]
    text = lines(
        _("<b>What does each column hold?</b> Tap one to change it."),
        *(_arrow(label, role_name(_, c.role)) for c, label in listed),
    )
    keys = (button(label, "import_column", *seen, column.index) for column, label in listed)
    has_more = places.stop < len(columns)
    last = back_and_more(_, shown, has_more, "import_columns", *seen, page + 1)
    return Screen(text, [*in_rows(keys, 2), last])


def one(_: Words, shown: Import, column: Column) -> Screen:
    about = shown.id, shown.version, column.index
    roles = (role for role in ColumnRole if column.heading or role not in PERSONAL_ROLES)
    keys = (
        button(
            ("✓ " if role is column.role else "") + role_name(_, role), "import_role", *about, role
        )
        for role in roles
    )
    text = _("What does the column “{heading}” hold?", heading=label_of(column.label))
    return Screen(text, [*in_rows(keys, 2), back_and_more(_, shown)])


def _arrow(label: str, role: Markup) -> Markup:
    """A heading that is its role's own name needs no explaining."""
    is_plain = label.casefold() == role.casefold()
    return Markup.escape(label) if is_plain else Markup("{} → {}").format(label, role.lower())


def label_of(heading: str) -> str:
    return shortened(one_line(heading), _HEADING_CHARACTERS)


def role_name(_: Words, role: ColumnRole) -> Markup:
    match role:
        case ColumnRole.DATE:
            return _("Date")
        case ColumnRole.TITLE:
            return _("Title")
        case ColumnRole.AMOUNT:
            return _("Amount")
        case ColumnRole.CURRENCY:
            return _("Currency")
        case ColumnRole.CATEGORY:
            return _("Category")
        case ColumnRole.KIND:
            return _("Kind of row")
        case ColumnRole.PAYER:
            return _("The payer")
        case ColumnRole.OTHER_PAYER:
            return _("Another payer")
        case ColumnRole.SHARERS:
            return _("Those who share")
        case ColumnRole.WITH:
            return _("Sharers besides the payer")
        case ColumnRole.EXCEPT:
            return _("Those who don’t share")
        case ColumnRole.SPLIT:
            return _("A figure for each sharer")
        case ColumnRole.SHARE:
            return _("That person’s share")
        case ColumnRole.WEIGHT:
            return _("That person’s tick or weight")
        case ColumnRole.PAID:
            return _("What that person paid")
        case ColumnRole.NET:
            return _("That person’s paid minus share")
        case ColumnRole.PLUS:
            return _("Added to the amount")
        case ColumnRole.MINUS:
            return _("Taken off the amount")
        case ColumnRole.TIMES:
            return _("Multiplies the amount")
        case ColumnRole.IGNORE:
            return _("Left out")
    assert_never(role)
