"""Who a file's people are and what its columns hold, and the menus that change that."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import NAME_CHARACTERS, Names
from bot.delivery.outbound.screen import Screen, button, in_rows, lines, shortened
from bot.language.catalogs import Words
from domain.core.model.text import one_line
from domain.files.model.columns import PERSONAL_ROLES, ColumnRole, SheetColumn
from domain.files.model.imports import Import, PersonMatch, Survey

_COLUMNS_A_PAGE = 16
_HEADING_CHARACTERS = 20
# For all the headings in a preview. People's own columns are the first to be cut.
_SUMMARY_CHARACTERS = 300
# The choices that are no member's id.
GUEST, FORMER = 0, -1

_PEOPLE_A_PAGE = 10
_MEMBERS_A_PAGE = 20
_MOST_CURRENCIES = 4


def column_summary(_: Words, columns: Sequence[SheetColumn]) -> Iterator[Markup]:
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
    page, places = _page_of(page, len(columns), _COLUMNS_A_PAGE)
    listed = [(columns[place], label_of(columns[place].label)) for place in places]
    text = lines(
        _("<b>What does each column hold?</b> Tap one to change it."),
        *(_arrow(label, role_name(_, c.role)) for c, label in listed),
    )
    keys = (button(label, "import_column", *seen, column.index) for column, label in listed)
    has_more = places.stop < len(columns)
    last = _back_and_more(_, shown, has_more, "import_columns", *seen, page + 1)
    return Screen(text, [*in_rows(keys, 2), last])


def one_column(_: Words, shown: Import, column: SheetColumn) -> Screen:
    about = shown.id, shown.version, column.index
    roles = (role for role in ColumnRole if column.heading or role not in PERSONAL_ROLES)
    keys = (
        button(
            ("✓ " if role is column.role else "") + role_name(_, role), "import_role", *about, role
        )
        for role in roles
    )
    text = _("What does the column “{heading}” hold?", heading=label_of(column.label))
    return Screen(text, [*in_rows(keys, 2), _back_and_more(_, shown)])


def _arrow(label: str, role: Markup) -> Markup:
    """A heading that is its role's own name needs no explaining."""
    is_plain = label.casefold() == role.casefold()
    return Markup.escape(label) if is_plain else Markup("{} → {}").format(label, role.lower())


def label_of(heading: str) -> str:
    return shortened(one_line(heading), _HEADING_CHARACTERS)


def role_name(_: Words, role: ColumnRole) -> Markup:
    return {
        ColumnRole.DATE: _("Date"),
        ColumnRole.TITLE: _("Title"),
        ColumnRole.AMOUNT: _("Amount"),
        ColumnRole.CURRENCY: _("Currency"),
        ColumnRole.CATEGORY: _("Category"),
        ColumnRole.KIND: _("Kind of row"),
        ColumnRole.PAYER: _("The payer"),
        ColumnRole.OTHER_PAYER: _("Another payer"),
        ColumnRole.SHARERS: _("Those who share"),
        ColumnRole.WITH: _("Sharers besides the payer"),
        ColumnRole.EXCEPT: _("Those who don’t share"),
        ColumnRole.SPLIT: _("A figure for each sharer"),
        ColumnRole.SHARE: _("That person’s share"),
        ColumnRole.WEIGHT: _("That person’s tick or weight"),
        ColumnRole.PAID: _("What that person paid"),
        ColumnRole.NET: _("That person’s paid minus share"),
        ColumnRole.PLUS: _("Added to the amount"),
        ColumnRole.MINUS: _("Taken off the amount"),
        ColumnRole.TIMES: _("Multiplies the amount"),
        ColumnRole.IGNORE: _("Left out"),
    }[role]


def describe_person(_: Words, who: Names, match: PersonMatch, survey: Survey) -> Markup:
    """One line: who they become, and what the file adds to their balance."""
    name = shortened(match.name, NAME_CHARACTERS)
    if not match.member_id:
        person = (
            _("{name} (has left)", name=name) if match.has_left else _("{name} (guest)", name=name)
        )
    elif who(match.member_id) == name:
        person = Markup.escape(name)
    else:
        person = Markup("{} → {}").format(name, who(match.member_id))

    nets = [net for person_id, net in survey.nets if person_id == match.person_id]
    named = nets[:_MOST_CURRENCIES]
    facts = {
        "name": person,
        "owed": _.listed(_.money(net) for net in named if net.minor > 0),
        "owing": _.listed(_.money(-net) for net in named if net.minor < 0),
    }
    if facts["owed"] and facts["owing"]:
        line = _("{name} is owed <b>{owed}</b> and owes <b>{owing}</b>", **facts)
    elif facts["owed"]:
        line = _("{name} is owed <b>{owed}</b>", **facts)
    elif facts["owing"]:
        line = _("{name} owes <b>{owing}</b>", **facts)
    else:
        line = _("{name} comes out even", name=person)
    return line + " …" if nets != named else line


def every_person(_: Words, who: Names, shown: Import, page: int) -> Screen:
    seen = shown.id, shown.version
    page, places = _page_of(page, len(shown.matches), _PEOPLE_A_PAGE)
    matches = {place: shown.matches[place] for place in places}
    text = lines(
        _("<b>Who is who?</b> Tap a name to change it."),
        *(describe_person(_, who, match, shown.survey) for match in matches.values()),
    )
    names = (
        button(shortened(match.name, NAME_CHARACTERS), "import_person", *seen, place, 0)
        for place, match in matches.items()
    )
    has_more = places.stop < len(shown.matches)
    last = _back_and_more(_, shown, has_more, "import_people", *seen, page + 1)
    return Screen(text, [*in_rows(names, 2), last])


def one_person(_: Words, who: Names, shown: Import, place: int, page: int) -> Screen:
    about = shown.id, shown.version, place
    members = [member for member in who.roster if member.has_joined or not member.is_guest]
    page, places = _page_of(page, len(members), _MEMBERS_A_PAGE)
    text = _(
        "Who is <b>{name}</b> here? Someone who isn’t listed can send /join first.",
        name=shown.matches[place].name,
    )
    choices = (button(who(members[at].id), "import_match", *about, members[at].id) for at in places)
    guests = [
        button(_("A new guest"), "import_match", *about, GUEST),
        button(_("Someone who has left"), "import_match", *about, FORMER),
    ]
    last = _back_and_more(_, shown, places.stop < len(members), "import_person", *about, page + 1)
    return Screen(text, [*in_rows(choices, 2), guests, last])


def _page_of(page: int, count: int, per_page: int) -> tuple[int, range]:
    page = max(0, min(page, (count - 1) // per_page))
    return page, range(page * per_page, min(count, (page + 1) * per_page))


def _back_and_more(
    _: Words, shown: Import, has_more: bool = False, action: str = "", *arguments: int
) -> list[InlineKeyboardButton]:
    back = button(_("‹ Preview"), "import_preview", shown.id, shown.version)
    return [back, button(_("More ›"), action, *arguments)] if has_more else [back]
