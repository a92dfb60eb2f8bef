"""Noticing that rows were changed in the other app after they were imported."""

from collections import Counter
from collections.abc import Mapping, Sequence

from domain.core.service.transaction import GroupTransaction
from domain.files.model.imports import Import, Stage
from domain.files.model.marks import Mark
from domain.files.store import imports


class Overlap:
    """The rows of a file that the group has already."""

    def __init__(self) -> None:
        self.rows = 0
        self._import_ids: set[int] = set()
        self._nets: Counter[tuple[int, str]] = Counter()
        self._is_unchanged = True

    def add(
        self, mark: Mark, members: Mapping[int, int], import_id: int | None, *, is_unchanged: bool
    ) -> None:
        self.rows += 1
        self._is_unchanged &= is_unchanged
        if import_id:
            self._import_ids.add(import_id)
            for person, code, minor in mark.nets:
                self._nets[members[person], code] += 0 if mark.void else minor

    async def earlier(self, tx: GroupTransaction, new_rows: int) -> list[Import]:
        """The imports of earlier versions of the file, oldest first."""
        if not self._import_ids:
            return []
        found = await imports.at_stage(tx, Stage.DONE)
        # A version that added one row shares nothing with a file that has changed that row.
        return [
            each
            for each in found
            if each.id in self._import_ids
            or (new_rows and not self._import_ids.isdisjoint(each.survey.earlier_ids))
        ]

    def rewrites(self, tx: GroupTransaction, earlier: Sequence[Import], new_rows: int) -> bool:
        if not earlier:
            return False
        if self.rows < sum(each.survey.new_rows for each in earlier):
            return True
        drift = self._nets.copy()
        for each in earlier:
            member_ids = {match.person_id: match.member_id for match in each.matches}
            for person_id, net in each.survey.nets:
                member = tx.roster.successor(member_ids[person_id] or 0)
                drift[member.id, net.currency.code] -= net.minor
        # A file is rounded as a whole, so each new row can move a spare unit in the old ones.
        return not self._is_unchanged and any(abs(minor) > new_rows + 1 for minor in drift.values())
