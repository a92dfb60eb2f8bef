"""What each column of a sheet holds, and the roles that the columns have been given so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from domain.core.model import limits
from domain.files.formats.amounts import codes_for, number_in
from domain.files.formats.dates import is_day
from domain.files.formats.sheets import words
from domain.files.formats.sheets.cells import Measure, PersonPart, figure_in, figures_in, part_in
from domain.files.formats.sheets.headings import (
    NUMBERING,
    is_reference,
    may_be_person,
    person_in,
    roles_of,
)
from domain.files.formats.sheets.known_names import KnownNames, pieces_of
from domain.files.formats.sheets.layouts import Layout
from domain.files.formats.table_rows import is_labelled_as_sum
from domain.files.formats.tables import Table, TableLine
from domain.files.model.columns import (
    LIST_ROLES,
    PERSONAL_ROLES,
    SINGLE_ROLES,
    ColumnRole,
    column_label,
)
from domain.files.model.history import ReadContext

_SAMPLES = 3
IGNORE_THE_REST = "ignore_the_rest"

_NEEDED = (ColumnRole.DATE, ColumnRole.AMOUNT, ColumnRole.PAYER)


class Profile:
    """One column, judged by its cells in the rows that hold an amount."""

    def __init__(self, context: ReadContext, index: int, heading: str, lines: Table) -> None:
        self._context, self._lines = context, lines
        self.index, self.heading = index, heading
        self.label = column_label(index, heading)
        self.person, self.stated_role = person_in(heading)
        self.is_headed_for = words.word_of(heading) in ("for", "paid for", "para")

    @cached_property
    def cells(self) -> Sequence[str]:
        """The distinct cells that are not blank."""
        return list(dict.fromkeys(filter(None, (line[self.index] for line in self._lines))))

    @property
    def samples(self) -> tuple[str, ...]:
        return tuple(self.cells[:_SAMPLES])

    @cached_property
    def parts(self) -> dict[str, PersonPart] | None:
        """None unless every cell is a figure or a tick."""
        parts = {}
        for cell in self.cells:
            if (part := part_in(self._context, cell)) is None:
                return None
            parts[cell] = part
        return parts

    @cached_property
    def is_figures(self) -> bool:
        """Half the cells are enough, so that a mistyped one is refused later with its row."""
        count = sum(bool(figure_in(self._context, cell)) for cell in self.cells)
        return 2 * count >= len(self.cells) > 0 and not self.is_counter

    @cached_property
    def has_figures(self) -> bool:
        if self.is_counter or is_reference(self.heading) or self.is_dates:
            return False
        return any(figures_in(self._context, cell) for cell in self.cells)

    @property
    def is_counter(self) -> bool:
        """Rows that are numbered in the first column, or under a heading that says so."""
        if (self.index or self.heading) and words.word_of(self.heading) not in NUMBERING:
            return is_reference(self.heading)
        return any(
            all(cell == str(n) for n, cell in enumerate(self.cells, first)) for first in (0, 1)
        )

    @property
    def is_ticks(self) -> bool:
        parts = (self.parts or {}).values()
        return bool(parts) and all(p.measure is Measure.TICK or p.value in (0, 1) for p in parts)

    @cached_property
    def is_dates(self) -> bool:
        days = (is_day(cell) and not _is_plain(cell) for cell in self.cells)
        return next(days, False) and all(days)

    @property
    def is_currencies(self) -> bool:
        """`Bob` and `all` are codes too, but not as codes are written."""
        return bool(self.cells) and all(
            codes_for(self._context, cell)
            and cell != "ALL"
            and not (len(cell) == 3 and not cell.isupper())
            for cell in self.cells
        )

    @cached_property
    def is_text(self) -> bool:
        return self.parts is None and not (self.is_figures or self.is_dates or self.is_counter)

    def repeats(self, other: "Profile") -> bool:
        return all(line[self.index] == line[other.index] for line in self._lines)

    @property
    def has_kinds(self) -> bool:
        return any(words.word_of(cell) in words.OTHER_KINDS for cell in self.cells)

    @property
    def is_categories(self) -> bool:
        known = sum(words.word_of(cell) in words.CATEGORIES for cell in self.cells)
        return 2 * known >= len(self.cells) > 0

    @property
    def has_few_values(self) -> bool:
        """A column of row kinds has few, in any language."""
        return 1 < len(self.cells) <= 4 and self.is_labels

    @property
    def is_labels(self) -> bool:
        """A word or two each, as names and kinds of row are in any language."""
        return all(len(cell.split()) <= 2 for cell in self.cells)

    @property
    def may_be_names(self) -> bool:
        """Short, with no lower-case word but an `and`, as most names are written."""
        return self.is_text and all(
            len(cell) <= 4 * limits.NAME_CHARACTERS
            and not any(word.islower() for piece in pieces_of(cell) for word in piece.split())
            for cell in self.cells
        )

    @property
    def may_be_personal(self) -> bool:
        return self.parts is not None and may_be_person(self.person)


def _is_plain(cell: str) -> bool:
    """`45322` and `16.06` are days only under a heading that says so."""
    return number_in(cell) is not None and not any(map(str.isalpha, cell))


class Placement:
    def __init__(self, layout: Layout, context: ReadContext) -> None:
        self.layout, self.context, self.answers = layout, context, context.answers
        self.headed = roles_of(layout.header)
        self.lines = [line for line in layout.body if self._holds_an_amount(line)]
        width = max(len(line.cells) for line in (layout.header, *self.lines))
        self.profiles = [Profile(context, at, layout.header[at], self.lines) for at in range(width)]
        self.roles: dict[int, ColumnRole] = {}

    @cached_property
    def is_foreign(self) -> bool:
        """The headings are in a language that we don't know, so none shows a column is harmless."""
        return self.headed.keys().isdisjoint({ColumnRole.TITLE, ColumnRole.PAYER})

    @property
    def ignores_the_rest(self) -> bool:
        return IGNORE_THE_REST in self.answers.values()

    def with_role(self, *roles: ColumnRole) -> list[Profile]:
        return [each for each in self.profiles if self.roles.get(each.index) in roles]

    def unplaced(self) -> list[Profile]:
        return [each for each in self.profiles if each.index not in self.roles]

    def place(self, profiles: Iterable[Profile], role: ColumnRole) -> None:
        self.roles |= {each.index: role for each in profiles}

    def offer(self, profile: Profile, role: ColumnRole) -> None:
        if profile.index not in self.roles and not (role in SINGLE_ROLES and self.with_role(role)):
            self.roles[profile.index] = role

    def known_names(self) -> KnownNames:
        payers, sharers = (
            [cell for each in self.with_role(*roles) for cell in each.cells]
            for roles in ((ColumnRole.PAYER, ColumnRole.OTHER_PAYER), LIST_ROLES)
        )
        headings = [each.person for each in self.with_role(*PERSONAL_ROLES)]
        return KnownNames(self.context, headings, payers, sharers)

    def names_people(self, profile: Profile) -> bool:
        names = self.known_names()
        if any(map(names.mentions_someone, profile.cells)):
            return True
        says_everyone = any(words.word_of(cell) in words.EVERYONE for cell in profile.cells)
        is_only_that = all(words.word_of(cell) in words.EVERYONE for cell in profile.cells)
        return says_everyone and (profile.is_headed_for or not is_only_that)

    def _holds_an_amount(self, line: TableLine) -> bool:
        """A note, a repeated header or a total says nothing of what its column holds."""
        if not any(cell and any(map(str.isdigit, cell)) for cell in line.cells):
            return False
        known = [line[self.headed[r][0]] for r in _NEEDED if r in self.headed]
        if len(known) == len(_NEEDED) and (all(known) or not any(known)):
            return all(known)
        return sum(map(bool, line.cells)) > 1 and not is_labelled_as_sum(line)
