"""Telling the rows of a file that are new from those that the group has."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from domain.core.model.members import Roster
from domain.core.service.transaction import GroupTransaction
from domain.files.formats.contents import Contents
from domain.files.model.fingerprints import Signature, signature_of
from domain.files.model.history import SkippedRow, SkipReason
from domain.files.model.imports import ADD_ALL, EARLIER, Import, ImportStage, PersonMatch, Survey
from domain.files.model.snapshot import ExpenseVersions, OtherEntry
from domain.files.store import archive, imports

_SKIPPED_ROWS_KEPT = 10


@dataclass(frozen=True, slots=True)
class NewRows:
    survey: Survey
    # For each batch, the places of its new rows.
    places: list[list[int]]
    # Each person and currency code that a new row names.
    accounts: set[tuple[int, str]]
    replaced: Sequence[Import]


async def find_new_rows(
    tx: GroupTransaction,
    contents: Contents,
    matches: Sequence[PersonMatch],
    answers: Mapping[str, str],
    replaces: Collection[int] = (),
) -> NewRows:
    """A row is a duplicate if it was imported before, or has the signature of a group's row."""
    people = Roster(contents.snapshot.members)
    matched = {m.person_id: tx.roster.successor(m.member_id).id for m in matches if m.member_id}
    members = {p.id: matched.get(people.successor(p.id).id, -p.id) for p in people.with_merged}
    replaced = [
        each for each in await imports.at_stage(tx, ImportStage.DONE) if each.id in replaces
    ]
    existing = await _ExistingRows.load(tx, replaced)
    adds_all, overlap = answers.get(EARLIER) == ADD_ALL, _Overlap()
    kinds: Counter[str] = Counter()
    nets: Counter[tuple[int, str]] = Counter()
    places: list[list[int]] = []
    accounts = set()
    for batch in contents.batches:
        signatures = batch.signatures
        known = await imports.known_among(tx, [fingerprint for fingerprint, _ in signatures])
        imported = {row: import_id for row, import_id in known.items() if import_id not in replaces}
        places.append([])
        for place, (fingerprint, signature) in enumerate(signatures):
            exists = existing.claim(signature, members)
            if (exists or fingerprint in imported) and not adds_all:
                overlap.add(signature, members, imported.get(fingerprint), is_unchanged=exists)
                continue
            kinds[signature.kind] += 1
            places[-1].append(place)
            for person, code, minor in signature.nets:
                accounts.add((person, code))
                nets[people.successor(person).id, code] += 0 if signature.void else minor

    earlier = await overlap.earlier(tx, kinds.total())
    survey = Survey(
        source=contents.source,
        expenses=kinds["expense"],
        payments=kinds["payment"],
        others=kinds["other"],
        already_here=overlap.rows,
        rewrites_earlier=overlap.rewrites(tx, earlier, kinds.total()),
        nets=[(p, tx.money(net, code)) for (p, code), net in sorted(nets.items()) if net],
        has_totals=contents.has_totals,
        skipped=_by_reason(contents.skipped),
        assumed_weights=contents.assumed_weights,
        assumed=contents.assumed,
        earlier_ids=[each.id for each in earlier],
        replaced_rows=sum(each.survey.new_rows for each in replaced),
    )
    return NewRows(survey, places, accounts, replaced)


class _ExistingRows:
    """The group's rows, counted by signature. Each matches at most one row of the file."""

    def __init__(self, roster: Roster) -> None:
        self._members = {m.id: roster.successor(m.id).id for m in roster.with_merged}
        self._standing: Counter[bytes] = Counter()
        # An undone import's rows may be imported again, so they match only void rows.
        self._undone: Counter[bytes] = Counter()

    @classmethod
    async def load(cls, tx: GroupTransaction, replaced: Sequence[Import]) -> "_ExistingRows":
        existing = cls(tx.roster)
        undone = await imports.at_stage(tx, ImportStage.UNDONE)
        origins, leaving = ({each.origin for each in some} for some in (undone, replaced))
        async for batch in archive.expense_batches(tx):
            for each in batch:
                signatures = [
                    signature_of(ExpenseVersions(version)) for version in (*each.earlier, each.now)
                ]
                origin = each.now.origin
                is_undone = origin in leaving or (each.void and origin in origins)
                existing._add(signatures, is_undone=is_undone)
        async for entries in archive.entry_batches(tx):
            for entry_id, entry, void in entries:
                gone = [*undone, *replaced] if void else replaced
                is_undone = any(each.has_entry(entry_id) for each in gone)
                existing._add([signature_of(OtherEntry(entry))], is_undone=is_undone)
        return existing

    def claim(self, signature: Signature, members: dict[int, int]) -> bool:
        if not (self._standing or self._undone):
            return False
        key = signature.keys(members.__getitem__)[0]
        for rows in (self._undone, self._standing) if signature.void else (self._standing,):
            if rows[key]:
                rows[key] -= 1
                return True
        return False

    def _add(self, signatures: Sequence[Signature], *, is_undone: bool) -> None:
        keys = {
            key for signature in signatures for key in signature.keys(self._members.__getitem__)
        }
        (self._undone if is_undone else self._standing).update(keys)


def _by_reason(skipped: Sequence[SkippedRow]) -> list[tuple[int, Sequence[SkippedRow]]]:
    by_reason: defaultdict[SkipReason, list[SkippedRow]] = defaultdict(list)
    for row in skipped:
        by_reason[row.reason].append(row)
    return [(len(rows), rows[:_SKIPPED_ROWS_KEPT]) for rows in by_reason.values()]


class _Overlap:
    """A file's duplicate rows, which show whether it has changed since an earlier import."""

    def __init__(self) -> None:
        self.rows = 0
        self._import_ids: set[int] = set()
        self._nets: Counter[tuple[int, str]] = Counter()
        self._is_unchanged = True

    def add(
        self,
        signature: Signature,
        members: Mapping[int, int],
        import_id: int | None,
        *,
        is_unchanged: bool,
    ) -> None:
        self.rows += 1
        self._is_unchanged &= is_unchanged
        if import_id:
            self._import_ids.add(import_id)
            for person, code, minor in signature.nets:
                self._nets[members[person], code] += 0 if signature.void else minor

    async def earlier(self, tx: GroupTransaction, new_rows: int) -> list[Import]:
        """The imports of earlier versions of the file, oldest first."""
        if not self._import_ids:
            return []
        found = await imports.at_stage(tx, ImportStage.DONE)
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
