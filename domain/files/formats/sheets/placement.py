"""The columns of a sheet while they are being given their roles."""

from collections.abc import Iterable
from functools import cached_property

from domain.files.formats.bill_lines import is_labelled_as_sum
from domain.files.formats.context import Context
from domain.files.formats.sheets import words
from domain.files.formats.sheets.headings import roles_of
from domain.files.formats.sheets.known_names import KnownNames
from domain.files.formats.sheets.layouts import Layout
from domain.files.formats.sheets.profiles import Profile
from domain.files.formats.tables import Line, heading
from domain.files.model.columns import LIST_ROLES, PERSONAL_ROLES, SINGLE_ROLES, Role

IGNORE_THE_REST = "ignore_the_rest"

_NEEDED = (Role.DATE, Role.AMOUNT, Role.PAYER)


class Placement:
    def __init__(self, layout: Layout, context: Context) -> None:
        self.layout, self.context, self.answers = layout, context, context.answers
        self.headed = roles_of(layout.header)
        self.lines = [line for line in layout.body if self._holds_an_amount(line)]
        width = max(len(line.cells) for line in (layout.header, *self.lines))
        self.profiles = [Profile(context, at, layout.header[at], self.lines) for at in range(width)]
        self.roles: dict[int, Role] = {}

    @cached_property
    def is_foreign(self) -> bool:
        """Its headings are not ones that we know, so no column can be passed over for its own."""
        return self.headed.keys().isdisjoint({Role.TITLE, Role.PAYER})

    @property
    def ignores_the_rest(self) -> bool:
        return IGNORE_THE_REST in self.answers.values()

    def with_role(self, *roles: Role) -> list[Profile]:
        return [each for each in self.profiles if self.roles.get(each.index) in roles]

    def unplaced(self) -> list[Profile]:
        return [each for each in self.profiles if each.index not in self.roles]

    def place(self, profiles: Iterable[Profile], role: Role) -> None:
        self.roles |= {each.index: role for each in profiles}

    def offer(self, profile: Profile, role: Role) -> None:
        if profile.index not in self.roles and not (role in SINGLE_ROLES and self.with_role(role)):
            self.roles[profile.index] = role

    def known_names(self) -> KnownNames:
        payers, sharers = (
            [cell for each in self.with_role(*roles) for cell in each.cells]
            for roles in ((Role.PAYER, Role.OTHER_PAYER), LIST_ROLES)
        )
        headings = [each.person for each in self.with_role(*PERSONAL_ROLES)]
        return KnownNames(self.context, headings, payers, sharers)

    def names_people(self, profile: Profile) -> bool:
        names = self.known_names()
        if any(map(names.mentions_someone, profile.cells)):
            return True
        says_everyone = any(words.word_of(cell) in words.EVERYONE for cell in profile.cells)
        is_only_that = all(words.word_of(cell) in words.EVERYONE for cell in profile.cells)
        is_for = heading(profile.heading) in ("for", "paid for", "para")
        return says_everyone and (is_for or not is_only_that)

    def _holds_an_amount(self, line: Line) -> bool:
        """A note, a repeated header or a total says nothing of what its column holds."""
        if not any(cell and any(map(str.isdigit, cell)) for cell in line.cells):
            return False
        known = [line[self.headed[r][0]] for r in _NEEDED if r in self.headed]
        if len(known) == len(_NEEDED) and (all(known) or not any(known)):
            return all(known)
        return sum(map(bool, line.cells)) > 1 and not is_labelled_as_sum(line)
