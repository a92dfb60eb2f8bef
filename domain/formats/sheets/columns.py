"""Giving each column its role. One that could bear on money and cannot be placed is asked about."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from domain.formats.bill_lines import is_labelled_as_sum
from domain.formats.context import Context
from domain.formats.dates import is_day
from domain.formats.sheets import words
from domain.formats.sheets.cells import figures_in
from domain.formats.sheets.headings import (
    further_payers,
    is_reference,
    is_remark,
    may_be_person,
    means_besides_the_payer,
    name_and_remark,
    roles_of,
)
from domain.formats.sheets.known_names import KnownNames, pieces_of
from domain.formats.sheets.layouts import Layout
from domain.formats.sheets.person_columns import Evidence, adds_up, proven_roles
from domain.formats.sheets.profiles import Profile
from domain.formats.tables import Line, heading
from domain.model.columns import PERSONAL_ROLES, SINGLE_ROLES, Column, Role, column_key, role_key
from domain.model.refusals.files import (
    AmbiguousColumn,
    AmbiguousPeopleColumns,
    Field,
    MissingColumn,
    RivalColumns,
    WhichColumn,
)

PEOPLE_COLUMNS, SEPARATELY = "people_columns", "separately"
NONE, IGNORE_THE_REST = "none", "ignore_the_rest"

_LISTS = (Role.SHARERS, Role.WITH, Role.EXCEPT)
_PAYING = (Role.PAYER, Role.PAID, Role.NET)
_NEEDED = (Role.DATE, Role.AMOUNT, Role.PAYER)
_RATIO = re.compile(r"\d ?%|\b\d0 ?[/:] ?\d0\b|\b\d5 ?[/:] ?\d5\b")
_MOST_OPTIONS = 12


def columns_of(layout: Layout, context: Context) -> list[Column]:
    return _Placer(layout, context).columns()


class _Placer:
    """Answers come first, then headings, then what the cells prove, and last the questions."""

    def __init__(self, layout: Layout, context: Context) -> None:
        self._layout, self._context, self._answers = layout, context, context.answers
        self._headed = roles_of(layout.header)
        self._lines = [line for line in layout.body if self._holds_an_amount(line)]
        width = max(len(line.cells) for line in (layout.header, *self._lines))
        self._profiles = [
            Profile(context, at, layout.header[at], self._lines) for at in range(width)
        ]
        self._roles: dict[int, Role] = {}

    def columns(self) -> list[Column]:
        self._place_answered()
        self._place_by_heading()
        self._place_by_content()
        self._place_stated_people()
        self._place_payer()
        self._place_amount()
        self._place_people()
        self._place_title()
        self._place_the_rest()
        if not self._with(*_PAYING):
            raise MissingColumn(Field.PAYER)
        if not self._with(Role.AMOUNT, Role.PLUS, Role.SHARE, Role.PAID, Role.NET):
            raise MissingColumn(Field.AMOUNT)
        shown = (p for p in self._profiles if p.heading or p.cells or p.index in self._roles)
        return [Column(p.index, p.heading, self._roles.get(p.index, Role.IGNORE)) for p in shown]

    def _holds_an_amount(self, line: Line) -> bool:
        """A note, a repeated header or a total says nothing of what its column holds."""
        if not any(cell and any(map(str.isdigit, cell)) for cell in line.cells):
            return False
        known = [line[self._headed[r][0]] for r in _NEEDED if r in self._headed]
        if len(known) == len(_NEEDED) and (all(known) or not any(known)):
            return all(known)
        return sum(map(bool, line.cells)) > 1 and not is_labelled_as_sum(line)

    @cached_property
    def _is_foreign(self) -> bool:
        """Its headings are not ones that we know, so no column can be passed over for its own."""
        return self._headed.keys().isdisjoint({Role.TITLE, Role.PAYER})

    def _with(self, *roles: Role) -> list[Profile]:
        return [each for each in self._profiles if self._roles.get(each.index) in roles]

    def _open(self) -> list[Profile]:
        return [each for each in self._profiles if each.index not in self._roles]

    def _place(self, profiles: Iterable[Profile], role: Role) -> None:
        self._roles |= {each.index: role for each in profiles}

    def _offer(self, profile: Profile, role: Role) -> None:
        if profile.index not in self._roles and not (role in SINGLE_ROLES and self._with(role)):
            self._roles[profile.index] = role

    def _place_answered(self) -> None:
        codes = {role.value: role for role in Role}
        for each in self._profiles:
            role = codes.get(self._answers.get(column_key(each.index), ""))
            if role and (each.person or role not in PERSONAL_ROLES):
                self._roles[each.index] = role
        for role in SINGLE_ROLES:
            answer = self._answers.get(role_key(role))
            self._place((p for p in self._profiles if str(p.index + 1) == answer), role)
            if len(rivals := self._with(role)) > 1:
                raise RivalColumns(rivals[0].label, rivals[1].label)

    def _place_by_heading(self) -> None:
        # The amount that was not chosen is the same money, in another currency.
        for index in self._headed.get(Role.AMOUNT, ()) if self._with(Role.AMOUNT) else ():
            if self._layout.by_app or name_and_remark(self._profiles[index].heading)[1]:
                self._offer(self._profiles[index], Role.IGNORE)
        for index, role in self._layout.roles.items():
            self._offer(self._profiles[index], role)
        for payer_at, amount_at in further_payers(self._layout.header):
            self._offer(self._profiles[payer_at], Role.OTHER_PAYER)
            self._offer(self._profiles[amount_at], Role.PLUS)
        for role, indexes in self._headed.items():
            # Which of two amounts or payers counts is asked.
            if len(indexes) > 1 and role in (Role.AMOUNT, Role.PAYER, Role.CURRENCY):
                continue
            for each in (self._profiles[index] for index in indexes):
                if self._fits(each, role):
                    is_with = role is Role.SHARERS and means_besides_the_payer(each.heading)
                    self._offer(each, Role.WITH if is_with else role)

    def _fits(self, profile: Profile, role: Role) -> bool:
        """`Paid` may hold yes and no, `Day` may hold Monday, and `People` may hold a count."""
        if role is Role.DATE:
            # A date may stand on a line of its own. One that is mistyped is refused with its row.
            cells = [*profile.cells] or [line[profile.index] for line in self._layout.body]
            return any(is_day(cell) or (len(cell) > 2 and cell[0].isdigit()) for cell in cells)
        if not profile.cells:
            return True
        if role is Role.PAYER:
            is_numbers = profile.is_figures and not any(c[0].isalpha() for c in profile.cells)
            return not (is_numbers or (profile.is_ticks and max(map(len, profile.cells)) > 1))
        if role is Role.SHARERS:
            is_count = all(cell.isdigit() for cell in profile.cells)
            return not (is_count or self._is_title_under_for(profile))
        if role is Role.KIND:
            is_expenses = any(words.word_of(c) in words.EXPENSE_KINDS for c in profile.cells)
            return profile.has_kinds or profile.is_categories or is_expenses
        return True

    def _is_title_under_for(self, profile: Profile) -> bool:
        """A column called "For" may say what for, and its pizzas must not become people."""
        if self._with(Role.TITLE) or heading(profile.heading) not in ("for", "paid for", "para"):
            return False
        if self._names_people(profile):
            return False
        is_list = any(len(pieces_of(cell)) > 1 for cell in profile.cells)
        # `Ben, Cleo` may be people who never paid, so the column is left to be asked about.
        if profile.is_categories or not (
            profile.may_be_names and (is_list or len(profile.cells) == 1)
        ):
            self._offer(profile, Role.TITLE)
        return True

    def _place_by_content(self) -> None:
        for each in self._open():
            if each.is_dates:
                self._offer(each, Role.DATE)
            elif each.is_currencies and len(self._headed.get(Role.CURRENCY, ())) < 2:
                self._offer(each, Role.CURRENCY)

    def _place_stated_people(self) -> None:
        """One `Ana paid` could be anything, but not beside `Ben paid`, or if Ana is a payer."""
        names = self._names()
        for role in PERSONAL_ROLES:
            stated = [p for p in self._open() if p.stated_role is role and may_be_person(p.person)]
            stated = [p for p in stated if p.parts is not None or p.is_figures]
            if len(stated) > 1 or any(names.knows(p.person) for p in stated) or self._with(role):
                self._place(stated, role)
            names = self._names()

    def _place_payer(self) -> None:
        if self._with(*_PAYING) or self._answers.get(role_key(Role.PAYER)) == NONE:
            return
        # Giving the payer's column another role leaves the place open.
        usable = [*self._open(), *self._with(Role.IGNORE, Role.TITLE, *_LISTS)]
        texts = [p for p in usable if p.is_text]
        fresh = [p for p in texts if p.index not in self._roles and not is_remark(p.heading)]
        was_reassigned = any(column_key(p.index) in self._answers for p in texts)
        has_people = any(each.may_be_personal and each.cells for each in self._open())
        if offered := texts if was_reassigned else fresh:
            offered.sort(key=lambda p: (not p.may_be_names, sum(map(len, p.cells))))
            raise self._which(Role.PAYER, offered, or_none=has_people)

    def _place_amount(self) -> None:
        if self._with(Role.AMOUNT) or self._answers.get(role_key(Role.AMOUNT)) == NONE:
            return None
        names = self._names()
        figures = [p for p in self._open() if p.is_figures and not p.is_ticks]
        others = [p for p in figures if not names.knows(p.person)]
        rivals = self._headed.get(Role.AMOUNT, ())
        is_stated = bool(self._with(Role.SHARE, Role.PAID, Role.NET)) or others != figures
        for each in others if len(figures) > 2 and len(rivals) < 2 else ():
            if adds_up(self._lines, [p for p in figures if p is not each], [each]):
                return self._place([each], Role.AMOUNT)
        if len(others) == 1 and not is_stated and self._with(Role.DATE):
            return self._place(others, Role.AMOUNT)
        if others and (self._with(*_PAYING) or self._is_foreign or len(rivals) > 1):
            raise self._which(Role.AMOUNT, others, or_none=len(figures) > 1 or is_stated)
        return None

    def _place_people(self) -> None:
        names = self._names()
        candidates = [
            each
            for each in self._open()
            if each.may_be_personal or (names.knows(each.person) and not each.is_text)
        ]
        if not any(each.cells for each in candidates):
            return None
        answer = self._answers.get(PEOPLE_COLUMNS)
        if answer in (*PERSONAL_ROLES, Role.IGNORE):
            filled = (each for each in candidates if each.cells or names.knows(each.person))
            return self._place(filled, Role(answer))
        evidence = Evidence(
            self._lines,
            names,
            totals=self._with(Role.AMOUNT) or self._with(Role.PAID),
            payers=self._with(Role.PAYER, Role.PAID),
            shares=self._with(Role.SHARE),
            has_lists=any(each.cells for each in self._with(*_LISTS)),
            is_foreign=self._is_foreign,
        )
        self._roles |= proven_roles(candidates, evidence)
        left = [each for each in candidates if each.cells and each.index not in self._roles]
        if len(left) > 1 and answer != SEPARATELY and not self._ignores_the_rest:
            roles = (Role.SHARE, Role.WEIGHT, Role.PAID) if evidence.payers else (Role.PAID,)
            options = (*roles, Role.NET, SEPARATELY, Role.IGNORE)
            labels = tuple(each.label for each in left)
            raise AmbiguousPeopleColumns(PEOPLE_COLUMNS, tuple(map(str, options)), labels)
        return None

    def _place_title(self) -> None:
        if self._with(Role.TITLE) or self._answers.get(role_key(Role.TITLE)) == NONE:
            return
        # Under a known date, amount and payer, a sheet with no title needs no question.
        if self._headed.keys() >= {Role.DATE, Role.AMOUNT, Role.PAYER}:
            return
        texts = [p for p in self._open() if p.is_text and not self._names_people(p)]
        is_repetitive = any(p.has_few_values and len(p.cells) < len(self._lines) for p in texts)
        if any(p.index in self._headed.get(Role.SHARERS, ()) for p in texts):
            return
        if len(texts) == 1 and not (texts[0].has_kinds or is_repetitive):
            self._place(texts, Role.TITLE)
        elif texts:
            texts.sort(key=lambda each: -len(each.cells))
            raise self._which(Role.TITLE, texts, or_none=True)

    def _place_the_rest(self) -> None:
        for each in self._open():
            if self._is_split(each):
                self._offer(each, Role.SPLIT)
        doubtful = [(each, roles) for each in self._open() if (roles := self._possible(each))]
        if doubtful and not self._ignores_the_rest:
            profile, roles = doubtful[0]
            free = [role for role in roles if self._is_free(role)]
            options = [
                *dict.fromkeys([*free, Role.IGNORE]),
                *([IGNORE_THE_REST] if len(doubtful) > 2 else []),
            ]
            key, samples = (
                column_key(profile.index),
                self._telling_remarks(profile) or profile.samples,
            )
            raise AmbiguousColumn(key, tuple(map(str, options)), profile.label, samples)

    def _is_free(self, role: Role) -> bool:
        """An amount or a payer that only a heading placed may give way."""
        holders = self._with(role) if role in SINGLE_ROLES else []
        keys = [role_key(role), *(column_key(each.index) for each in holders)]
        is_chosen = any(key in self._answers for key in keys) or self._layout.by_app
        return not holders or (role in (Role.AMOUNT, Role.PAYER) and not is_chosen)

    def _telling_remarks(self, profile: Profile) -> tuple[str, ...]:
        """Such as `not for Ben`, `Ben paid 4 of it` and `split 70/30`."""
        names = self._names()
        telling = (
            cell
            for cell in profile.cells
            if names.qualifies_someone(cell)
            or _RATIO.search(cell)
            or words.word_of(cell) in words.REFUND_KINDS
        )
        return tuple(islice(telling, 3))

    def _is_split(self, profile: Profile) -> bool:
        """`10;90` beside `Ana;Ben`."""
        cells = [cell for cell in profile.cells if words.word_of(cell) not in words.EVERYONE]
        lists = [figures_in(self._context, cell) for cell in cells]
        is_named = heading(profile.heading).startswith(("split", "share", "weight", "ratio"))
        return is_named and all(lists) and any(len(figures) > 1 for figures in lists)

    def _possible(self, profile: Profile) -> Sequence[Role]:
        """The roles to offer, likeliest first. There are none if it cannot bear on money."""
        if not profile.cells or profile.is_dates or is_reference(profile.heading):
            return ()
        is_named = bool(profile.person) and (
            may_be_person(profile.person) or self._names().knows(profile.person)
        )
        personal = PERSONAL_ROLES if is_named else ()
        has_lists = bool(self._with(*_LISTS))
        has_sharers = has_lists or bool(self._with(Role.SHARE, Role.WEIGHT, Role.NET))
        if profile.is_ticks and not profile.is_counter:
            return (*personal[1:3], Role.KIND)
        if profile.parts is not None or profile.is_figures:
            is_copy = not personal and any(map(profile.repeats, self._with(Role.AMOUNT)))
            extras = (Role.PLUS, Role.MINUS, Role.TIMES, Role.AMOUNT)
            split = (Role.SPLIT,) if has_lists and any("," in c for c in profile.cells) else ()
            return () if profile.is_counter or is_copy else (*personal, *split, *extras)
        if profile.is_currencies:
            return (Role.CURRENCY,) if not self._with(Role.CURRENCY) else ()
        if is_remark(profile.heading):
            if not has_sharers and any(map(self._names().lists_someone, profile.cells)):
                return _LISTS
            return (Role.IGNORE,) if self._telling_remarks(profile) or profile.has_figures else ()
        if self._names_people(profile):
            return (*_LISTS, Role.PAYER, Role.OTHER_PAYER)
        if profile.has_figures or (self._telling_remarks(profile) and not profile.has_kinds):
            return (Role.SPLIT, Role.KIND)
        if profile.has_kinds or profile.index in self._headed.get(Role.KIND, ()):
            return (Role.KIND, Role.CATEGORY)
        is_weekdays = profile.index in self._headed.get(Role.DATE, ())
        if profile.is_categories or is_weekdays or not profile.heading:
            return ()
        if self._is_foreign or profile.has_few_values or (profile.may_be_names and not has_sharers):
            return (Role.SHARERS, Role.KIND, Role.CATEGORY, Role.TITLE, Role.PAYER)
        return ()

    @property
    def _ignores_the_rest(self) -> bool:
        return IGNORE_THE_REST in self._answers.values()

    def _names(self) -> KnownNames:
        payers, sharers = (
            [cell for each in self._with(*roles) for cell in each.cells]
            for roles in ((Role.PAYER, Role.OTHER_PAYER), _LISTS)
        )
        headings = [each.person for each in self._with(*PERSONAL_ROLES)]
        return KnownNames(self._context, headings, payers, sharers)

    def _names_people(self, profile: Profile) -> bool:
        names = self._names()
        if any(map(names.mentions_someone, profile.cells)):
            return True
        says_everyone = any(words.word_of(cell) in words.EVERYONE for cell in profile.cells)
        is_only_that = all(words.word_of(cell) in words.EVERYONE for cell in profile.cells)
        is_for = heading(profile.heading) in ("for", "paid for", "para")
        return says_everyone and (is_for or not is_only_that)

    def _which(self, role: Role, offered: Sequence[Profile], *, or_none: bool) -> WhichColumn:
        offered = offered[:_MOST_OPTIONS]
        options = (*(str(each.index + 1) for each in offered), *([NONE] if or_none else []))
        labels = tuple(f"{each.label}: {', '.join(each.samples)}" for each in offered)
        return WhichColumn(role_key(role), options, Field(role.value), labels)
