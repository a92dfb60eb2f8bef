"""Writing an import, all or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from domain.collections.service import moving
from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member, Newcomer, Roster, Standing
from domain.core.service.idempotency import idempotent
from domain.core.service.posting import LockedAccounts, posting_in_batches
from domain.core.service.transaction import GroupTransaction, all_or_nothing
from domain.core.service.use_cases import use_case
from domain.core.store import ledger, locks
from domain.core.store import members as member_store
from domain.expenses.model.expenses import Expense, entry_for
from domain.expenses.model.refusals import TooManyExpenses
from domain.expenses.model.renumbering import Renumbering
from domain.expenses.store import expenses as expense_store
from domain.expenses.store import receipts
from domain.files.formats.contents import Contents
from domain.files.model.history import Source
from domain.files.model.imports import (
    Import,
    ImportFinished,
    ImportStage,
    PersonMatch,
    Progress,
)
from domain.files.model.snapshot import ExpenseVersions, Item
from domain.files.service import previews, restoring, undoing
from domain.files.service.deduplicate import NewRows
from domain.files.store import imports
from domain.files.store.imports import WrittenRow
from domain.people.model.refusals import TooManyMembers
from domain.people.service import members
from domain.people.store import users


@use_case(rights.IMPORT, exclusive=True)
@idempotent("import")
async def carry_out(
    tx: GroupTransaction,
    actor: Actor,
    import_id: int,
    *,
    version: int,
    contents: Contents,
    progress: Progress,
) -> None:
    """If it would not do what the preview showed, it only makes a fresh preview."""
    preview = await previews.as_seen(tx, import_id, version)
    after, found = await previews.refreshed(tx, preview, contents)
    if _shown(after) == _shown(preview):
        async with all_or_nothing(tx), posting_in_batches(tx):
            for earlier in reversed(found.replaced):
                codes = (await undoing.take_out(tx, actor, earlier, progress)).reconverted
                after = replace(after, reconverted=sorted({*after.reconverted, *codes}))
            after = await write_rows(tx, actor.member_id, after, contents, found, progress)
        tx.events.append(ImportFinished(after, actor.member_id))
    await imports.save(tx, after)


def _shown(preview: Import) -> object:
    survey, people = preview.survey, [(match.name, match.member_id) for match in preview.matches]
    return survey.new_rows, list(survey.nets), survey.replaced_rows, survey.assumed.guessed, people


async def write_rows(
    tx: GroupTransaction,
    actor_id: int | None,
    preview: Import,
    contents: Contents,
    found: NewRows,
    progress: Progress,
) -> Import:
    snapshot, is_ours = contents.snapshot, contents.source is Source.QUITS
    entries_after, _ = await ledger.last_ids(tx)
    is_restore = is_ours and not entries_after
    member_ids, guest_ids = await _enrol_people(
        tx, Roster(snapshot.members), preview.matches, restoring=is_restore
    )
    trip_ids = await restoring.trips(tx, snapshot.trips, member_ids, restoring=is_restore)
    new = Renumbering(member_ids, trip_ids)

    new_numbers: dict[int, int] = {}
    if preview.survey.new_rows:
        numbers = await locks.expense_numbers(tx, preview.survey.expenses)
        if numbers.stop - 1 > limits.EXPENSES:
            raise TooManyExpenses
        keys = [(member_ids[person], tx.currencies[code]) for person, code in found.accounts]
        accounts = await LockedAccounts.take(tx, keys)
        writer = _RowWriter(
            accounts, actor_id, new, iter(numbers), preview.origin, is_ours, new_numbers
        )
        batches = zip(contents.batches, found.places, strict=True)
        for count, (batch, places) in enumerate(batches, start=1):
            if places:
                items, signatures = batch.items, batch.signatures
                written = await writer.write([items[place] for place in places])
                rows = {
                    signatures[place][0]: row for place, row in zip(places, written, strict=True)
                }
                await imports.remember(tx, preview.id, rows)
            await progress(count, len(contents.batches))

    last_entry_id, _ = await ledger.last_ids(tx)
    done = replace(
        preview,
        stage=ImportStage.DONE,
        matches=[replace(m, member_id=member_ids[m.person_id]) for m in preview.matches],
        guest_ids=guest_ids,
        entry_ids=(entries_after + 1, last_entry_id),
    )
    if not is_restore:
        return done
    await restoring.setup(tx, snapshot, new)
    collection_ids = await moving.take_over(
        tx, snapshot.collections, member_ids, new_numbers, preview.origin
    )
    return replace(
        done,
        paused_schedules=await restoring.schedules(tx, snapshot.schedules, new),
        unpaid=await restoring.settlements(tx, snapshot.unpaid, new, collection_ids),
    )


@dataclass(frozen=True, slots=True)
class _RowWriter:
    accounts: LockedAccounts
    actor_id: int | None
    new: Renumbering
    numbers: Iterator[int]
    origin: str
    # The file says who recorded each expense, and when.
    has_authors: bool
    # Filled as it goes: the expenses' numbers, from the file's to the group's.
    new_numbers: dict[int, int]

    async def write(self, items: Sequence[Item]) -> list[WrittenRow]:
        """A void item is posted and then reversed, as it once was."""
        versions_at = {
            at: self._versions(i) for at, i in enumerate(items) if isinstance(i, ExpenseVersions)
        }
        entries = [
            entry_for(versions_at[at][-1].terms, versions_at[at][-1].division)
            if isinstance(item, ExpenseVersions)
            else self.new.entry(item.entry)
            for at, item in enumerate(items)
        ]
        entry_ids = await self.accounts.post(entries, self.actor_id)
        void = [entries[at].reversal(entry_ids[at]) for at, item in enumerate(items) if item.void]
        if void:
            await self.accounts.post(void, self.actor_id)
        # Saving a version archives the one before it, so they are saved oldest first.
        for step in range(max(map(len, versions_at.values()), default=0)):
            saved = [
                versions[step]
                if versions[step].void
                else replace(versions[step], entry_id=entry_ids[at])
                for at, versions in versions_at.items()
                if step < len(versions)
            ]
            await expense_store.save(self.accounts.tx, saved)
        files = [
            (versions_at[at][0].number, *receipt)
            for at, item in enumerate(items)
            if isinstance(item, ExpenseVersions)
            for receipt in item.receipts
        ]
        await receipts.add(self.accounts.tx, files)
        return [
            WrittenRow(versions_at[at][0].number)
            if at in versions_at
            else WrittenRow(entry_id=entry_id)
            for at, entry_id in enumerate(entry_ids)
        ]

    def _versions(self, item: ExpenseVersions) -> list[Expense]:
        number, now = next(self.numbers), self.accounts.tx.now
        self.new_numbers[item.now.number] = number
        versions = [
            self.new.expense(each, number, self.origin) for each in (*item.earlier, item.now)
        ]
        if self.has_authors:
            return versions
        who = self.actor_id
        return [
            replace(versions[0], author_id=who, changed_by=who, recorded_at=now, changed_at=now)
        ]


async def _enrol_people(
    tx: GroupTransaction, people: Roster, matches: Sequence[PersonMatch], *, restoring: bool
) -> tuple[dict[int, int], list[int]]:
    """The member that each person is, and the guests that are new."""
    member_ids, guest_ids, awaiting = {}, [], {}
    for match in matches:
        person = people[match.person_id]
        member_id = match.member_id or (await _guest(tx, person)).id
        member = tx.roster.successor(member_id)
        if member.is_guest and not member.has_joined:
            guest_ids.append(member.id)
        # A file can name any Telegram id, so don't use it until that user comes to this chat.
        if member.is_guest and person.user_id:
            awaiting[member.id] = person.user_id
        joining = Standing.LEFT if match.has_left else Standing.ACTIVE
        enrolled = member if member.has_joined else replace(member, standing=joining)
        if person.weight != 1 and (restoring or not member.has_joined):
            enrolled = replace(enrolled, weight=person.weight)
        if enrolled != member:
            await members.change(tx, enrolled)
        member_ids[person.id] = member.id
    if len(tx.roster.active) > limits.MEMBERS:
        raise TooManyMembers
    await users.add_awaited(tx, awaiting)

    for person in people.with_merged:
        if person.merged_into:
            member_ids[person.id] = successor_id = member_ids[person.merged_into]
            if restoring:
                member = await member_store.create(tx, Newcomer(person.name), Standing.LEFT)
                tx.remember(member)
                merged = replace(member, standing=Standing.MERGED, merged_into=successor_id)
                member_ids[person.id] = (await members.change(tx, merged)).id
    return member_ids, guest_ids


async def _guest(tx: GroupTransaction, person: Member) -> Member:
    """An undone import leaves its guests as onlookers, who are used again."""
    for member in tx.roster:
        if member.is_guest and not member.has_joined and member.name == person.name:
            return member
    is_free = person.username and not tx.roster.with_username(person.username)
    newcomer = Newcomer(person.name, person.username if is_free else None)
    guest = await member_store.create(tx, newcomer, Standing.ONLOOKER)
    tx.remember(guest)
    return guest
