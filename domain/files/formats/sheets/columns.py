"""Giving each column of a sheet its role."""

from collections.abc import Sequence

from domain.files.formats.amounts import codes_for
from domain.files.formats.dates import is_day
from domain.files.formats.sheets import words
from domain.files.formats.sheets.headings import (
    further_payers,
    is_amount,
    is_per_person,
    is_remark,
    may_be_person,
    means_besides_the_payer,
    name_and_remark,
)
from domain.files.formats.sheets.known_names import pieces_of
from domain.files.formats.sheets.layouts import Layout
from domain.files.formats.sheets.leftover_columns import place_or_ask
from domain.files.formats.sheets.person_columns import Evidence, adds_up, proven_roles
from domain.files.formats.sheets.profiles import Placement, Profile
from domain.files.model.columns import (
    LIST_ROLES,
    PERSONAL_ROLES,
    SINGLE_ROLES,
    ColumnRole,
    SheetColumn,
    column_key,
    role_key,
)
from domain.files.model.history import ReadContext
from domain.files.model.refusals import (
    AmbiguousPeopleColumns,
    Field,
    MissingColumn,
    RivalColumns,
    WhichColumn,
)

PEOPLE_COLUMNS, SEPARATELY, NONE = "people_columns", "separately", "none"

_PAYING = (ColumnRole.PAYER, ColumnRole.PAID, ColumnRole.NET)
_MOST_OPTIONS = 12


def columns_of(layout: Layout, context: ReadContext) -> list[SheetColumn]:
    """Answers come first, then headings, then what the cells prove, and last the questions."""
    sheet = Placement(layout, context)
    _place_answered(sheet)
    _place_by_heading(sheet)
    _place_by_content(sheet)
    _place_stated_people(sheet)
    _place_payer(sheet)
    _place_amount(sheet)
    _place_people(sheet)
    _place_title(sheet)
    place_or_ask(sheet)
    _drop_original_currency(sheet)
    if not sheet.with_role(*_PAYING):
        raise MissingColumn(Field.PAYER)
    if not sheet.with_role(
        ColumnRole.AMOUNT, ColumnRole.PLUS, ColumnRole.SHARE, ColumnRole.PAID, ColumnRole.NET
    ):
        raise MissingColumn(Field.AMOUNT)
    shown = (p for p in sheet.profiles if p.heading or p.cells or p.index in sheet.roles)
    return [
        SheetColumn(p.index, p.heading, sheet.roles.get(p.index, ColumnRole.IGNORE)) for p in shown
    ]


def _place_answered(sheet: Placement) -> None:
    codes = {role.value: role for role in ColumnRole}
    for each in sheet.profiles:
        role = codes.get(sheet.answers.get(column_key(each.index), ""))
        if role and (each.person or role not in PERSONAL_ROLES):
            sheet.roles[each.index] = role
    for role in SINGLE_ROLES:
        answer = sheet.answers.get(role_key(role))
        sheet.place((p for p in sheet.profiles if str(p.index + 1) == answer), role)
        if len(rivals := sheet.with_role(role)) > 1:
            raise RivalColumns(rivals[0].label, rivals[1].label)


def _place_by_heading(sheet: Placement) -> None:
    # The amount that was not chosen is the same money, in another currency.
    for index in (
        sheet.headed.get(ColumnRole.AMOUNT, ()) if sheet.with_role(ColumnRole.AMOUNT) else ()
    ):
        if sheet.layout.by_app or name_and_remark(sheet.profiles[index].heading)[1]:
            sheet.offer(sheet.profiles[index], ColumnRole.IGNORE)
    for index, role in sheet.layout.roles.items():
        sheet.offer(sheet.profiles[index], role)
    for payer_at, amount_at in further_payers(sheet.layout.header):
        sheet.offer(sheet.profiles[payer_at], ColumnRole.OTHER_PAYER)
        sheet.offer(sheet.profiles[amount_at], ColumnRole.PLUS)
    for role, indexes in sheet.headed.items():
        # Which of two amounts or payers counts is asked.
        if len(indexes) > 1 and role in (ColumnRole.AMOUNT, ColumnRole.PAYER, ColumnRole.CURRENCY):
            continue
        for each in (sheet.profiles[index] for index in indexes):
            if _fits(sheet, each, role):
                is_with = role is ColumnRole.SHARERS and means_besides_the_payer(each.heading)
                sheet.offer(each, ColumnRole.WITH if is_with else role)


def _fits(sheet: Placement, profile: Profile, role: ColumnRole) -> bool:
    """`Paid` may hold yes and no, `Day` may hold Monday, and `People` may hold a count."""
    if role is ColumnRole.DATE:
        # A date may stand on a line of its own. One that is mistyped is refused with its row.
        cells = [*profile.cells] or [line[profile.index] for line in sheet.layout.body]
        return any(is_day(cell) or (len(cell) > 2 and cell[0].isdigit()) for cell in cells)
    if not profile.cells:
        return True
    if role is ColumnRole.PAYER:
        is_numbers = profile.is_figures and not any(c[0].isalpha() for c in profile.cells)
        return not (is_numbers or (profile.is_ticks and max(map(len, profile.cells)) > 1))
    if role is ColumnRole.AMOUNT:
        return not is_per_person(profile.heading)
    if role is ColumnRole.SHARERS:
        is_count = all(cell.isdigit() for cell in profile.cells)
        return not (is_count or _is_title_under_for(sheet, profile))
    if role is ColumnRole.KIND:
        is_expenses = any(words.word_of(c) in words.EXPENSE_KINDS for c in profile.cells)
        return profile.has_kinds or profile.is_categories or is_expenses
    return True


def _is_title_under_for(sheet: Placement, profile: Profile) -> bool:
    """A column called "For" may say what for, and its pizzas must not become people."""
    has_title = sheet.with_role(ColumnRole.TITLE)
    if has_title or not profile.is_headed_for or sheet.names_people(profile):
        return False
    is_list = any(len(pieces_of(cell)) > 1 for cell in profile.cells)
    # `Ben, Cleo` may be people who never paid, so the column is left to be asked about.
    if profile.is_categories or not (profile.may_be_names and (is_list or len(profile.cells) == 1)):
        sheet.offer(profile, ColumnRole.TITLE)
    return True


def _place_by_content(sheet: Placement) -> None:
    for each in sheet.unplaced():
        if each.is_dates:
            sheet.offer(each, ColumnRole.DATE)
        elif each.is_currencies and len(sheet.headed.get(ColumnRole.CURRENCY, ())) < 2:
            sheet.offer(each, ColumnRole.CURRENCY)


def _place_stated_people(sheet: Placement) -> None:
    """One `Ana paid` could be anything, but not beside `Ben paid`, or if Ana is a payer."""
    names = sheet.known_names()
    for role in PERSONAL_ROLES:
        stated = [p for p in sheet.unplaced() if p.stated_role is role and may_be_person(p.person)]
        stated = [p for p in stated if p.parts is not None or p.is_figures]
        # Beside the payer's name, a tick under `Ben paid` more likely says that he paid back.
        if (
            role is ColumnRole.PAID
            and sheet.with_role(ColumnRole.PAYER)
            and any(p.is_ticks for p in stated)
        ):
            continue
        if len(stated) > 1 or any(names.knows(p.person) for p in stated) or sheet.with_role(role):
            sheet.place(stated, role)
        names = sheet.known_names()


def _place_payer(sheet: Placement) -> None:
    if sheet.with_role(*_PAYING) or sheet.answers.get(role_key(ColumnRole.PAYER)) == NONE:
        return
    # If the payer's column was given another role, any column of text may replace it.
    usable = [*sheet.unplaced(), *sheet.with_role(ColumnRole.IGNORE, ColumnRole.TITLE, *LIST_ROLES)]
    texts = [p for p in usable if p.is_text]
    fresh = [p for p in texts if p.index not in sheet.roles and not is_remark(p.heading)]
    was_reassigned = any(column_key(p.index) in sheet.answers for p in texts)
    has_people = any(each.may_be_personal and each.cells for each in sheet.unplaced())
    if offered := texts if was_reassigned else fresh:
        offered.sort(key=lambda p: (not p.may_be_names, sum(map(len, p.cells))))
        raise _which(sheet, ColumnRole.PAYER, offered, or_none=has_people)


def _place_amount(sheet: Placement) -> None:
    if sheet.with_role(ColumnRole.AMOUNT) or sheet.answers.get(role_key(ColumnRole.AMOUNT)) == NONE:
        return None
    names = sheet.known_names()
    figures = [p for p in sheet.unplaced() if p.is_figures and not p.is_ticks]
    others = [p for p in figures if not names.knows(p.person)]
    rivals = sheet.headed.get(ColumnRole.AMOUNT, ())
    is_stated = (
        bool(sheet.with_role(ColumnRole.SHARE, ColumnRole.PAID, ColumnRole.NET))
        or others != figures
    )
    for each in others if len(figures) > 2 and len(rivals) < 2 else ():
        if adds_up(sheet.lines, [p for p in figures if p is not each], [each]):
            return sheet.place([each], ColumnRole.AMOUNT)
    is_plain = not (is_stated or any(is_per_person(p.heading) for p in others))
    if len(others) == 1 and is_plain and sheet.with_role(ColumnRole.DATE):
        return sheet.place(others, ColumnRole.AMOUNT)
    if others and (sheet.with_role(*_PAYING) or sheet.is_foreign or len(rivals) > 1):
        raise _which(sheet, ColumnRole.AMOUNT, others, or_none=len(figures) > 1 or not is_plain)
    return None


def _place_people(sheet: Placement) -> None:
    names = sheet.known_names()
    candidates = [
        each
        for each in sheet.unplaced()
        if each.stated_role is not ColumnRole.PAID
        and (each.may_be_personal or (names.knows(each.person) and not each.is_text))
    ]
    if not any(each.cells for each in candidates):
        return None
    answer = sheet.answers.get(PEOPLE_COLUMNS)
    if answer in (*PERSONAL_ROLES, ColumnRole.IGNORE):
        filled = (each for each in candidates if each.cells or names.knows(each.person))
        return sheet.place(filled, ColumnRole(answer))
    evidence = Evidence(
        sheet.lines,
        names,
        totals=sheet.with_role(ColumnRole.AMOUNT) or sheet.with_role(ColumnRole.PAID),
        payers=sheet.with_role(ColumnRole.PAYER, ColumnRole.PAID),
        shares=sheet.with_role(ColumnRole.SHARE),
        has_lists=any(each.cells for each in sheet.with_role(*LIST_ROLES)),
        is_foreign=sheet.is_foreign,
    )
    sheet.roles |= proven_roles(candidates, evidence)
    left = [each for each in candidates if each.cells and each.index not in sheet.roles]
    if len(left) > 1 and answer != SEPARATELY and not sheet.ignores_the_rest:
        roles = (
            (ColumnRole.SHARE, ColumnRole.WEIGHT, ColumnRole.PAID)
            if evidence.payers
            else (ColumnRole.PAID,)
        )
        options = (*roles, ColumnRole.NET, SEPARATELY, ColumnRole.IGNORE)
        labels = tuple(each.label for each in left)
        raise AmbiguousPeopleColumns(PEOPLE_COLUMNS, tuple(map(str, options)), labels)
    return None


def _place_title(sheet: Placement) -> None:
    if sheet.with_role(ColumnRole.TITLE) or sheet.answers.get(role_key(ColumnRole.TITLE)) == NONE:
        return
    # Under a known date, amount and payer, a sheet with no title needs no question.
    if sheet.headed.keys() >= {ColumnRole.DATE, ColumnRole.AMOUNT, ColumnRole.PAYER}:
        return
    texts = [p for p in sheet.unplaced() if p.is_text and not sheet.names_people(p)]
    is_repetitive = any(p.has_few_values and len(p.cells) < len(sheet.lines) for p in texts)
    if any(p.index in sheet.headed.get(ColumnRole.SHARERS, ()) for p in texts):
        return
    if len(texts) == 1 and not (texts[0].has_kinds or is_repetitive):
        sheet.place(texts, ColumnRole.TITLE)
    elif texts:
        texts.sort(key=lambda each: -len(each.cells))
        raise _which(sheet, ColumnRole.TITLE, texts, or_none=True)


def _drop_original_currency(sheet: Placement) -> None:
    """Beside `Amount (EUR)`, a column of currencies belongs to the amount that was left out."""
    units = [name_and_remark(each.heading)[1] for each in sheet.with_role(ColumnRole.AMOUNT)]
    left_out = [*sheet.unplaced(), *sheet.with_role(ColumnRole.IGNORE)]
    has_original = any(each.is_figures and is_amount(each.heading) for each in left_out)
    if has_original and any(unit and codes_for(sheet.context, unit) for unit in units):
        unasked = (
            p
            for p in sheet.with_role(ColumnRole.CURRENCY)
            if column_key(p.index) not in sheet.answers
        )
        sheet.place(unasked, ColumnRole.IGNORE)


def _which(
    sheet: Placement, role: ColumnRole, offered: Sequence[Profile], *, or_none: bool
) -> WhichColumn:
    offered = offered[:_MOST_OPTIONS]
    options = (*(str(each.index + 1) for each in offered), *([NONE] if or_none else []))
    labels = tuple(f"{each.label}: {', '.join(each.samples)}" for each in offered)
    return WhichColumn(role_key(role), options, Field(role.value), labels)
