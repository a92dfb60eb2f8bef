"""Undoing an import, and taking it out of the conversions that were made after it."""

from collections import Counter
from dataclasses import replace

from domain.collections.service import moving
from domain.conversions import store as conversions
from domain.conversions.model import REDOES, convert, first_id_of, rate_of
from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.ledger import AccountKey, Entry, net_changes
from domain.core.model.members import Standing
from domain.core.model.money import Money
from domain.core.service.idempotency import idempotent
from domain.core.service.posting import lock_and_post, posting_in_batches
from domain.core.service.transaction import GroupTransaction, all_or_nothing
from domain.core.service.use_cases import use_case
from domain.expenses.service import saving
from domain.files.model.imports import (
    Import,
    ImportStage,
    ImportUndone,
    Progress,
)
from domain.files.service import previews
from domain.files.store import archive, imports
from domain.payments.service import balances, wallets
from domain.people.service import members


@use_case(rights.IMPORT, exclusive=True)
@idempotent("undo import")
async def undo(
    tx: GroupTransaction, actor: Actor, import_id: int, *, version: int, progress: Progress
) -> None:
    done = await previews.as_seen(tx, import_id, version, ImportStage.DONE)
    async with all_or_nothing(tx), posting_in_batches(tx):
        undone = await take_out(tx, actor, done, progress)
    tx.events.append(ImportUndone(undone, actor.member_id))


async def take_out(tx: GroupTransaction, actor: Actor, done: Import, progress: Progress) -> Import:
    await remove_rows(tx, actor, done, progress)
    codes = await redo_conversions_without(tx, done, actor.member_id)
    await _dismiss_guests(tx, done)
    await imports.forget(tx, done.id)
    undone = replace(done, stage=ImportStage.UNDONE, version=done.version + 1, reconverted=codes)
    return await imports.save(tx, undone)


async def remove_rows(tx: GroupTransaction, actor: Actor, done: Import, progress: Progress) -> None:
    """Void its expenses as they now stand, and reverse its other entries."""
    batches = await archive.standing_from(tx, done.origin)
    events = len(tx.events)
    await moving.close_from(tx, done.origin)
    for count, numbers in enumerate(batches, start=1):
        await saving.revise(tx, actor.member_id, numbers, lambda _: None)
        # The group gets one message for the whole import, and none for each expense.
        del tx.events[events:]
        await progress(count, len(batches))
    async for batch in archive.entry_batches(tx):
        reversals = [
            entry.reversal(entry_id)
            for entry_id, entry, void in batch
            if done.has_entry(entry_id) and not void
        ]
        if reversals:
            await lock_and_post(tx, reversals, actor.member_id)


async def _dismiss_guests(tx: GroupTransaction, done: Import) -> None:
    """A guest who still has a balance, from other entries, stays."""
    standing = await balances.current(tx)
    for guest in (tx.roster[guest_id] for guest_id in done.guest_ids):
        if guest.is_guest and not guest.merged_into and not standing.own(guest.id):
            await wallets.take_out(tx, guest.id)
            await members.change(tx, replace(tx.roster[guest.id], standing=Standing.ONLOOKER))


async def redo_conversions_without(
    tx: GroupTransaction, done: Import, actor_id: int | None
) -> list[str]:
    """Post each again, at its own rate, without the import's part. Returns their currencies."""
    brought = await imports.at_stage(tx, ImportStage.DONE)
    later = sorted(
        (first_id_of(entry_id, entry), entry_id, entry)
        for entry_id, entry in (await conversions.standing(tx)).items()
        # An imported conversion covers only the rows of its own file.
        if not any(each.has_entry(entry_id) for each in brought)
    )
    # What the import has added to each net so far, in whatever currency that now stands.
    part: Counter[AccountKey] = Counter()
    codes, after_id = [], done.entry_ids[0] - 1
    for first_id, entry_id, entry in later:
        if first_id <= done.entry_ids[1]:
            continue
        for member_id, code, minor in await imports.moved_between(tx, done, after_id, first_id):
            part[tx.roster.successor(member_id).id, tx.currencies[code]] += minor
        after_id, base = first_id, tx.currencies[rate_of(entry).base]
        if not any(minor for (_, currency), minor in part.items() if currency == base):
            continue
        entries = [entry.reversal(entry_id), *_redone(tx, entry, first_id, part)]
        await lock_and_post(tx, entries, actor_id)
        for (member_id, currency), minor in net_changes(entries).items():
            part[tx.roster.successor(member_id).id, currency] -= minor
        codes.append(base.code)
    return list(dict.fromkeys(codes))


def _redone(
    tx: GroupTransaction, entry: Entry, first_id: int, part: Counter[AccountKey]
) -> list[Entry]:
    """Nothing, if the import was all that it converted."""
    rate = rate_of(entry)
    base = tx.currencies[rate.base]
    rest: Counter[int] = Counter()
    for (member_id, currency), minor in [*net_changes([entry]).items(), *part.items()]:
        if currency == base:
            rest[tx.roster.successor(member_id).id] -= minor
    nets = {member_id: Money(minor, base) for member_id, minor in sorted(rest.items()) if minor}
    if not nets:
        return []
    redone = convert(nets, rate, tx.currencies[rate.quote], tx.roster).entry(entry.happened_on)
    return [replace(redone, details={**redone.details, REDOES: str(first_id)})]
