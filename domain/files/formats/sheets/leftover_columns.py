"""Asking about each column that has no role yet, if it could affect who owes what."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice

from domain.files.formats.amounts import codes_for
from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import figures_in
from domain.files.formats.sheets.headings import is_author, is_reference, is_remark, may_be_person
from domain.files.formats.sheets.profiles import IGNORE_THE_REST, Placement, Profile
from domain.files.formats.tables import heading
from domain.files.model.columns import (
    LIST_ROLES,
    PERSONAL_ROLES,
    SINGLE_ROLES,
    ColumnRole,
    column_key,
    role_key,
)
from domain.files.model.refusals import AmbiguousColumn

_KINDS_IN_NOTES = words.REFUND_KINDS | words.CLOSED_KINDS | words.OWN | words.REPAYMENT_TITLES
_RATIO = re.compile(r"\d ?%|\b\d0 ?[/:] ?\d0\b|\b\d5 ?[/:] ?\d5\b")


def place_or_ask(sheet: Placement) -> None:
    for each in sheet.unplaced():
        if _is_split(sheet, each):
            sheet.offer(each, ColumnRole.SPLIT)
    doubtful = [
        (each, roles) for each in sheet.unplaced() if (roles := _possible_roles(sheet, each))
    ]
    if doubtful and not sheet.ignores_the_rest:
        profile, roles = doubtful[0]
        free = [role for role in roles if _is_free(sheet, role)]
        options = [
            *dict.fromkeys([*free, ColumnRole.IGNORE]),
            *([IGNORE_THE_REST] if len(doubtful) > 2 else []),
        ]
        key, samples = (
            column_key(profile.index),
            _remarks_on_money(sheet, profile) or profile.samples,
        )
        raise AmbiguousColumn(key, tuple(map(str, options)), profile.label, samples)


def _possible_roles(sheet: Placement, profile: Profile) -> Sequence[ColumnRole]:
    """The roles to offer, likeliest first. There are none if it cannot bear on money."""
    if is_reference(profile.heading):
        return ()
    if not profile.cells:
        return (ColumnRole.WEIGHT,) if _may_share_rows_for_everyone(sheet, profile) else ()
    if profile.is_dates:
        is_closing = heading(profile.heading).removesuffix(" on") in words.CLOSED_KINDS
        return (ColumnRole.IGNORE,) if is_closing else ()
    is_named = bool(profile.person) and (
        may_be_person(profile.person) or sheet.known_names().knows(profile.person)
    )
    personal = PERSONAL_ROLES if is_named else ()
    has_lists = bool(sheet.with_role(*LIST_ROLES))
    has_sharers = has_lists or bool(
        sheet.with_role(ColumnRole.SHARE, ColumnRole.WEIGHT, ColumnRole.NET)
    )
    if profile.is_ticks and not profile.is_counter:
        ticked = (ColumnRole.WEIGHT, ColumnRole.PAID) if personal else ()
        return () if is_remark(profile.heading) and not personal else (*ticked, ColumnRole.KIND)
    if profile.parts is not None or profile.is_figures:
        is_copy = not personal and any(map(profile.repeats, sheet.with_role(ColumnRole.AMOUNT)))
        extras = (ColumnRole.PLUS, ColumnRole.MINUS, ColumnRole.TIMES, ColumnRole.AMOUNT)
        split = (ColumnRole.SPLIT,) if has_lists and any("," in c for c in profile.cells) else ()
        return () if profile.is_counter or is_copy else (*personal, *split, *extras)
    if profile.is_currencies:
        return (ColumnRole.CURRENCY,) if not sheet.with_role(ColumnRole.CURRENCY) else ()
    if is_remark(profile.heading):
        may_list_sharers = not (has_sharers and is_author(profile.heading))
        if may_list_sharers and any(map(sheet.known_names().lists_someone, profile.cells)):
            return LIST_ROLES
        if any(words.word_of(cell) in _KINDS_IN_NOTES for cell in profile.cells):
            return (ColumnRole.KIND,)
        return (
            (ColumnRole.IGNORE,) if _remarks_on_money(sheet, profile) or profile.has_figures else ()
        )
    if sheet.names_people(profile):
        return (*LIST_ROLES, ColumnRole.PAYER, ColumnRole.OTHER_PAYER)
    if profile.has_figures or (_remarks_on_money(sheet, profile) and not profile.has_kinds):
        return (ColumnRole.SPLIT, ColumnRole.KIND)
    if profile.has_kinds or profile.index in sheet.headed.get(ColumnRole.KIND, ()):
        return (ColumnRole.KIND, ColumnRole.CATEGORY)
    is_weekdays = profile.index in sheet.headed.get(ColumnRole.DATE, ())
    if profile.is_categories or is_weekdays:
        return ()
    # A column with no heading holds side notes, unless every row fills it.
    is_inside = profile.index < len(sheet.layout.header.cells)
    is_regular = profile.heading or (is_inside and all(e[profile.index] for e in sheet.lines))
    if sheet.is_foreign or (is_regular and (profile.is_labels or profile.may_be_names)):
        return (
            ColumnRole.SHARERS,
            ColumnRole.WITH,
            ColumnRole.KIND,
            ColumnRole.CATEGORY,
            ColumnRole.TITLE,
            ColumnRole.PAYER,
        )
    return ()


def _may_share_rows_for_everyone(sheet: Placement, profile: Profile) -> bool:
    """An empty column among the people's may be that of someone who only shares such rows."""
    people = {each.index for each in sheet.with_role(ColumnRole.SHARE, ColumnRole.WEIGHT)}
    if people.isdisjoint((profile.index - 1, profile.index + 1)) or not profile.may_be_personal:
        return False
    naming = [
        each.index for each in sheet.with_role(ColumnRole.SHARE, ColumnRole.WEIGHT, *LIST_ROLES)
    ]
    return any(not any(line[at] for at in naming) for line in sheet.lines)


def _is_free(sheet: Placement, role: ColumnRole) -> bool:
    """Whether the role is vacant, or is an amount or payer that only a heading assigned."""
    holders = sheet.with_role(role) if role in SINGLE_ROLES else []
    keys = [role_key(role), *(column_key(each.index) for each in holders)]
    is_chosen = any(key in sheet.answers for key in keys) or sheet.layout.by_app
    return not holders or (role in (ColumnRole.AMOUNT, ColumnRole.PAYER) and not is_chosen)


def _remarks_on_money(sheet: Placement, profile: Profile) -> tuple[str, ...]:
    """Such as `not for Ben`, `Ben paid 4 of it`, `split 70/30` and `in USD`."""
    names, lacks_currency = sheet.known_names(), not sheet.with_role(ColumnRole.CURRENCY)
    is_currency = partial(codes_for, sheet.context)
    found = (
        cell
        for cell in profile.cells
        if names.qualifies_someone(cell)
        or _RATIO.search(cell)
        or (lacks_currency and any(map(is_currency, words.IN_A_CURRENCY.findall(cell))))
    )
    return tuple(islice(found, 3))


def _is_split(sheet: Placement, profile: Profile) -> bool:
    """`10;90` beside `Ana;Ben`."""
    cells = [cell for cell in profile.cells if words.word_of(cell) not in words.EVERYONE]
    lists = [figures_in(sheet.context, cell) for cell in cells]
    is_named = heading(profile.heading).startswith(("split", "share", "weight", "ratio"))
    return is_named and all(lists) and any(len(figures) > 1 for figures in lists)
