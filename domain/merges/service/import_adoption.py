"""Moving a young group's imports into the older group.

The rows come from the young books, so later edits come along and the file is not needed. A row that
the older books have already is skipped, as in any import.
"""

from collections.abc import AsyncIterator, Mapping
from dataclasses import replace

from domain.core.model.actors import Actor
from domain.core.model.members import Member, Standing
from domain.core.service.posting import posting_in_batches
from domain.core.service.transaction import GroupTransaction
from domain.files.formats.contents import Contents, in_batches
from domain.files.model.history import Source
from domain.files.model.imports import Import, ImportStage, PersonMatch
from domain.files.model.snapshot import GroupSnapshot, Item
from domain.files.service import export, importing, previews, undoing
from domain.files.service.deduplicate import find_new_rows
from domain.files.store import archive, imports
from domain.files.store.imports import WrittenRow
from domain.people.store import trips, users


async def known_guests(tx: GroupTransaction, young: GroupTransaction) -> dict[int, Member | None]:
    """The guests that the young group's imports brought in, and who each is in the older books."""
    brought = {
        guest_id
        for done in await imports.at_stage(young, ImportStage.DONE)
        for guest_id in done.guest_ids
    }
    people = await _people(young)
    matched = {m.person_id: m.member_id for m in await previews.suggested(tx, people)}
    return {
        guest.id: tx.roster[member_id] if (member_id := matched[guest.id]) else None
        for guest in young.roster
        if guest.is_guest and guest.has_joined and guest.id in brought
    }


async def take_over(
    tx: GroupTransaction, young: GroupTransaction, ids: Mapping[int, int]
) -> dict[int, int]:
    """`ids` gives each young member's counterpart. Returns the expenses' numbers, old to new."""
    written = await imports.written(young)
    fingerprints = {row: fingerprint for fingerprint, row in written.items()}
    for done in await imports.at_stage(young, ImportStage.DONE):
        async with posting_in_batches(tx), posting_in_batches(young):
            await _move(tx, young, done, ids, fingerprints)
    for preview in await imports.at_stage(young, ImportStage.PREVIEWED):
        matches = [replace(m, member_id=ids.get(m.member_id or 0)) for m in preview.matches]
        await imports.take_over(tx, replace(preview, matches=matches))
    ours = await imports.written(tx) if written else {}
    return {
        row.number: number
        for fingerprint, row in written.items()
        if row.number and (number := ours.get(fingerprint, WrittenRow()).number)
    }


async def _move(
    tx: GroupTransaction,
    young: GroupTransaction,
    done: Import,
    ids: Mapping[int, int],
    fingerprints: Mapping[WrittenRow, str],
) -> None:
    people = await _people(young)
    snapshot = GroupSnapshot(people, trips=await trips.of_group(young))
    batches = []
    async for rows in _rows(young, done):
        # Release 0.1.0 did not note what its rows became, so they are known only by what they say.
        batches += in_batches(
            (fingerprints.get(row, f"{done.origin}:{row.number}:{row.entry_id}"), item)
            for row, item in rows
        )
    contents = Contents(Source.QUITS, snapshot, batches, done.survey.has_totals)
    names = {match.member_id: match.name for match in done.matches}
    matches = [
        PersonMatch(p.id, names.get(p.id, p.name), ids[p.id], p.standing is Standing.LEFT)
        for p in people
        if p.merged_into is None
    ]
    found = await find_new_rows(tx, contents, matches, done.answers)
    survey = replace(found.survey, source=done.survey.source, assumed=done.survey.assumed)

    actor = Actor(None, f"adopted {done.origin}")
    await undoing.remove_rows(young, actor, done, _unwatched)
    # A conversion moves as it stands, so it must not take in rows that stay behind.
    if survey.already_here:
        await undoing.redo_conversions_without(young, done, None)
    await imports.forget(young, done.id)

    moved = replace(done, matches=matches, survey=survey)
    moved = await importing.write_rows(tx, None, moved, contents, found, _unwatched)
    unpaid = [payment.renumbered(ids) for payment in done.unpaid]
    stage = ImportStage.DONE if survey.adds_anything else ImportStage.CANCELLED
    await imports.take_over(tx, replace(moved, stage=stage, unpaid=unpaid))


async def _people(young: GroupTransaction) -> list[Member]:
    """A guest carries the id of the user they await."""
    awaiting = await users.awaited_ids(young)
    return [
        replace(member, user_id=awaiting.get(member.id, member.user_id))
        for member in young.roster.with_merged
        if member.has_joined
    ]


async def _rows(
    young: GroupTransaction, done: Import
) -> AsyncIterator[list[tuple[WrittenRow, Item]]]:
    async for batch in archive.expense_batches(young):
        yield [
            (WrittenRow(each.now.number), each) for each in batch if each.now.origin == done.origin
        ]
    async for entries in archive.entry_batches(young):
        yield [
            (WrittenRow(entry_id=entry_id), export.item_of(entry_id, entry, void, {}))
            for entry_id, entry, void in entries
            if done.has_entry(entry_id)
        ]


async def _unwatched(done: int, total: int) -> None:
    pass
