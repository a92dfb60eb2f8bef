"""Writing an import, all or nothing, and taking it back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from domain.core.model import limits
from domain.core.model.actors import Actor
from domain.core.model.ledger import Entry
from domain.core.model.members import Member, Newcomer, Roster, Standing
from domain.core.service.idempotency import once
from domain.core.service.posting import LockedAccounts, lock_and_post
from domain.core.service.progress import Progress
from domain.core.service.savepoints import all_or_nothing
from domain.core.service.transaction import GroupTransaction
from domain.core.store import ledger, locks
from domain.core.store import members as member_store
from domain.erasure.service import forgetting
from domain.expenses.model.expenses import Expense, entry_for
from domain.expenses.model.refusals import TooManyExpenses
from domain.expenses.model.renumbering import Renumbering
from domain.expenses.service import expenses
from domain.expenses.store import expenses as expense_store
from domain.expenses.store import receipts
from domain.files.formats.contents import Contents
from domain.files.model.history import Source
from domain.files.model.imports import Import, ImportStage, PersonMatch
from domain.files.model.snapshot import ExpenseVersions, Item
from domain.files.service import previews, restoring, undoing
from domain.files.service.deduplicate import NewRows
from domain.files.store import archive, imports
from domain.files.store.imports import WrittenRow
from domain.payments.service import balances
from domain.people.model.refusals import TooManyMembers
from domain.people.service import members
from domain.people.store import users


async def carry_out(
    tx: GroupTransaction, actor: Actor, preview: Import, contents: Contents, progress: Progress
) -> Import:
    """If it would not do what the preview showed, the result is a fresh preview instead."""
    after, sifted = await previews.refreshed(tx, preview, contents)
    if _shown(after) != _shown(preview):
        return await imports.save(tx, after)

    async def write() -> None:
        nonlocal after
        async with all_or_nothing(tx), forgetting.posting_in_batches(tx):
            for earlier in reversed(sifted.replaced):
                part = Actor(actor.member_id, f"{actor.key}:{earlier.origin}")
                codes = (await _take_out(tx, part, earlier, progress)).reconverted
                after = replace(after, reconverted=sorted({*after.reconverted, *codes}))
            after = await imports.save(
                tx, await write_rows(tx, actor, after, contents, sifted, progress)
            )

    await once(tx, actor, ("import", preview.id), write)
    return after


async def undo(tx: GroupTransaction, actor: Actor, done: Import, progress: Progress) -> Import:
    """Void its expenses as they now stand, and reverse its other entries."""
    undone = replace(done, stage=ImportStage.UNDONE, version=done.version + 1)

    async def write() -> None:
        nonlocal undone
        async with all_or_nothing(tx), forgetting.posting_in_batches(tx):
            undone = await _take_out(tx, actor, done, progress)

    await once(tx, actor, ("undo import", done.id), write)
    return undone


def _shown(preview: Import) -> object:
    survey, people = preview.survey, [(match.name, match.member_id) for match in preview.matches]
    return survey.new_rows, list(survey.nets), survey.replaced_rows, survey.assumed.guessed, people


async def remove_rows(tx: GroupTransaction, actor: Actor, done: Import, progress: Progress) -> None:
    await _void_expenses(tx, actor, done, progress)
    await _reverse_entries(tx, actor, done)


async def _take_out(tx: GroupTransaction, actor: Actor, done: Import, progress: Progress) -> Import:
    await remove_rows(tx, actor, done, progress)
    codes = await undoing.redo_conversions_without(tx, done, actor.member_id)
    await _dismiss_guests(tx, done)
    await imports.forget(tx, done.id)
    undone = replace(done, stage=ImportStage.UNDONE, version=done.version + 1, reconverted=codes)
    return await imports.save(tx, undone)


async def write_rows(
    tx: GroupTransaction,
    actor: Actor,
    preview: Import,
    contents: Contents,
    sifted: NewRows,
    progress: Progress,
) -> Import:
    setting, is_ours = contents.setting, contents.source is Source.QUITS
    entries_after, _ = await ledger.last_ids(tx)
    is_restore = is_ours and not entries_after
    member_ids, guest_ids = await _enrol_people(
        tx, Roster(setting.members), preview.matches, restoring=is_restore
    )
    trip_ids = await restoring.trips(tx, setting.trips, member_ids, restoring=is_restore)
    new = Renumbering(member_ids, trip_ids)

    if preview.survey.new_rows:
        numbers = await locks.expense_numbers(tx, preview.survey.expenses)
        if numbers.stop - 1 > limits.EXPENSES:
            raise TooManyExpenses
        keys = [(member_ids[person], tx.currencies[code]) for person, code in sifted.accounts]
        accounts = await LockedAccounts.take(tx, keys)
        clerk = _RowWriter(accounts, actor.member_id, new, iter(numbers), preview.origin, is_ours)
        for count, (batch, places) in enumerate(
            zip(contents.batches, sifted.places, strict=True), 1
        ):
            if places:
                items, marks = batch.items, batch.marks
                written = await clerk.write([items[place] for place in places])
                rows = {marks[place][0]: row for place, row in zip(places, written, strict=True)}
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
    await restoring.surroundings(tx, setting, new)
    return replace(
        done,
        paused_schedules=await restoring.schedules(tx, setting.schedules, new),
        unpaid=await restoring.settlements(tx, setting.unpaid, new),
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

    async def write(self, items: Sequence[Item]) -> list[WrittenRow]:
        """A void item is posted and then reversed, as it once was."""
        stories = {
            at: self._versions(i) for at, i in enumerate(items) if isinstance(i, ExpenseVersions)
        }
        entries = [self._entry(item, stories.get(at)) for at, item in enumerate(items)]
        entry_ids = await self.accounts.post(entries, self.actor_id)
        void = [entries[at].reversal(entry_ids[at]) for at, item in enumerate(items) if item.void]
        if void:
            await self.accounts.post(void, self.actor_id)
        # Saving a later version over a row is what files the earlier one.
        for step in range(max(map(len, stories.values()), default=0)):
            saved = [
                story[step] if story[step].void else replace(story[step], entry_id=entry_ids[at])
                for at, story in stories.items()
                if step < len(story)
            ]
            await expense_store.save(self.accounts.tx, saved)
        files = [
            (stories[at][0].number, *receipt)
            for at, item in enumerate(items)
            if isinstance(item, ExpenseVersions)
            for receipt in item.receipts
        ]
        await receipts.add(self.accounts.tx, files)
        return [
            WrittenRow(stories[at][0].number) if at in stories else WrittenRow(entry_id=entry_id)
            for at, entry_id in enumerate(entry_ids)
        ]

    def _versions(self, item: ExpenseVersions) -> list[Expense]:
        number, now = next(self.numbers), self.accounts.tx.now
        story = [self.new.expense(each, number, self.origin) for each in (*item.earlier, item.now)]
        if self.has_authors:
            return story
        who = self.actor_id
        return [replace(story[0], author_id=who, changed_by=who, recorded_at=now, changed_at=now)]

    def _entry(self, item: Item, story: list[Expense] | None) -> Entry:
        if not isinstance(item, ExpenseVersions):
            return self.new.entry(item.entry)
        assert story is not None
        return entry_for(story[-1].terms, story[-1].division)


async def _void_expenses(
    tx: GroupTransaction, actor: Actor, done: Import, progress: Progress
) -> None:
    batches = await archive.standing_from(tx, done.origin)
    events = len(tx.events)
    for count, numbers in enumerate(batches, start=1):
        part = Actor(actor.member_id, f"{actor.key}:{count}")
        await expenses.revise(tx, part, numbers, lambda _: None, ("undo import", done.id))
        # One message tells of it all.
        del tx.events[events:]
        await progress(count, len(batches))


async def _reverse_entries(tx: GroupTransaction, actor: Actor, done: Import) -> None:
    async for batch in archive.entry_batches(tx):
        reversals = [
            entry.reversal(entry_id)
            for entry_id, entry, void in batch
            if done.has_entry(entry_id) and not void
        ]
        if reversals:
            await lock_and_post(tx, reversals, actor.member_id)


async def _dismiss_guests(tx: GroupTransaction, done: Import) -> None:
    """One who has come to owe or be owed for something else stays."""
    standing = await balances.current(tx)
    for guest in (tx.roster[guest_id] for guest_id in done.guest_ids):
        if guest.is_guest and not guest.merged_into and not standing.of(guest.id):
            await members.change(tx, replace(guest, standing=Standing.ONLOOKER))


async def _enrol_people(
    tx: GroupTransaction, people: Roster, matches: Sequence[PersonMatch], *, restoring: bool
) -> tuple[dict[int, int], list[int]]:
    """The member that each person is, and the guests that are new."""
    member_ids, guest_ids, awaiting = {}, [], {}
    for match in matches:
        person = people[match.person_id]
        if match.member_id:
            member = tx.roster.successor(match.member_id)
        else:
            member = await _guest(tx, person)
        if member.is_guest and not member.has_joined:
            guest_ids.append(member.id)
        # A file can name any id, so it reaches nobody until that user comes to this chat.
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
