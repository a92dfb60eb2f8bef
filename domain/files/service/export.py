"""Exporting a group's whole history, under its exclusive lock so that nothing is half in it."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from datetime import datetime

from domain.collections.service import moving
from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.ledger import Entry, Kind
from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.files.formats.quits_json.writer import JsonWriter
from domain.files.formats.splitwise_csv.writer import CsvWriter
from domain.files.model.imports import ImportStage, Progress
from domain.files.model.snapshot import GroupSnapshot, Item, OtherEntry, PastPayment, title_of
from domain.files.store import archive, imports
from domain.payments.model.settlements import LateReceipt, Settlement, State
from domain.payments.service import balances
from domain.payments.store import settlements, wallets
from domain.people.store import absences, residence, teams, trips, users
from domain.schedules import store as schedules

FORMATS = ("json", "csv")


@use_case(rights.EXPORT, exclusive=True)
async def export(
    tx: GroupTransaction, actor: Actor, file_format: str, progress: Progress
) -> AsyncIterator[bytes]:
    """The file in pieces, to be read within the transaction. The plan in it is saved."""
    return {"json": _as_json, "csv": _as_csv}[file_format](tx, progress)


async def _as_json(tx: GroupTransaction, progress: Progress) -> AsyncIterator[bytes]:
    recorded = await settlements.load_all(tx)
    writer = JsonWriter(await _snapshot(tx, recorded))
    yield writer.opening()
    async for items in _items(tx, recorded, progress):
        yield writer.add(items)
    yield writer.closing()


async def _as_csv(tx: GroupTransaction, progress: Progress) -> AsyncIterator[bytes]:
    recorded = await settlements.load_all(tx)
    writer = CsvWriter((await _snapshot(tx, recorded)).members)
    async for items in _items(tx, recorded, progress):
        writer.add(items)
    yield writer.whole(tx.today)


async def is_long(tx: GroupTransaction) -> bool:
    return await archive.expense_count(tx) > archive.BATCH


async def _items(
    tx: GroupTransaction, recorded: list[Settlement], progress: Progress
) -> AsyncIterator[list[Item]]:
    total = await archive.expense_count(tx)
    async for batch in archive.expense_batches(tx):
        yield [*batch]
        await progress(batch[-1].now.number, total)
    by_entry = {s.transfer.entry_id: s for s in recorded if s.transfer and s.transfer.entry_id}
    async for entries in archive.entry_batches(tx):
        yield [item_of(*fields, by_entry) for fields in entries]


def item_of(entry_id: int, entry: Entry, void: bool, by_entry: Mapping[int, Settlement]) -> Item:
    day = entry.happened_on
    if paid := by_entry.get(entry_id):
        parties = paid.payer_id, paid.recipient_id
        return PastPayment(*parties, paid.amount, day, paid.changed_at, void=void, note=paid.note)
    if entry.kind is not Kind.IMPORTED_PAYMENT:
        return OtherEntry(entry, void)
    payer, recipient = entry.postings
    at, note = datetime.fromisoformat(entry.details["at"]), title_of(entry) or None
    return PastPayment(
        payer.member_id, recipient.member_id, payer.amount, day, at, void=void, note=note
    )


async def _snapshot(tx: GroupTransaction, recorded: list[Settlement]) -> GroupSnapshot:
    group, standing = tx.group, await balances.current(tx)
    collected = await moving.all_past(tx)
    # Numbered from one, so that a restored group's export is the same.
    places = {each.collection.id: place for place, each in enumerate(collected, start=1)}
    unpaid = [
        PastPayment(
            s.payer_id,
            s.recipient_id,
            s.amount,
            group.day_of(s.changed_at),
            s.changed_at,
            s.state,
            note=s.note,
            unanswered_since=s.claimed_at if s.late_receipt is LateReceipt.AWAITED else None,
            collection_id=places.get(s.collection_id or 0) if s in standing.line_payments else None,
        )
        for s in recorded
        if s.state is not State.CONFIRMED
    ]
    unpaid += [
        lapsed for done in await imports.at_stage(tx, ImportStage.DONE) for lapsed in done.unpaid
    ]
    accounts = [p.account for each in standing.positions.values() for p in each.by_member.values()]
    away = await absences.of_group(tx)
    involved = await archive.onlookers_with_postings(tx)
    involved |= {party for p in unpaid for party in (p.payer_id, p.recipient_id)}
    involved |= {member_id for member_id, _ in away}
    repeating = await schedules.load(tx)
    involved |= {member_id for schedule in repeating for member_id in schedule.people}
    for each in collected:
        involved |= {each.collection.organiser_id, *each.asked_minor, *each.paid_minor}
    members = await _members(tx, involved)
    listed = {member.id for member in members}
    return GroupSnapshot(
        members=members,
        currency=group.currency,
        timezone=group.timezone,
        language=group.language,
        quiet_hours=group.quiet_hours,
        statements=group.statements,
        trips=(await trips.of_group(tx))[::-1],
        teams=await teams.of_group(tx),
        absences=away,
        membership_changes=[c for c in await residence.of_group(tx) if c.member_id in listed],
        former_wallets=[
            replace(former, member_ids=sorted(listed.intersection(former.member_ids)))
            for former in await wallets.all_former(tx)
        ],
        schedules=repeating,
        collections=[
            replace(each, collection=replace(each.collection, id=places[each.collection.id]))
            for each in collected
        ],
        unpaid=unpaid,
        accounts=[account for account in accounts if account.member_id in listed],
        plan=await balances.saved_plan(tx, standing),
    )


async def _members(tx: GroupTransaction, involved: set[int]) -> list[Member]:
    """Those who only looked on are left out. A guest carries the id of the user they await."""
    roster = tx.roster
    involved = involved | {member.merged_into or 0 for member in roster.with_merged}
    awaiting = await users.awaited_ids(tx)
    return [
        replace(member, user_id=awaiting[member.id])
        if member.id in awaiting and not roster.with_user_id(awaiting[member.id])
        else member
        for member in roster.with_merged
        if member.has_joined or member.id in involved
    ]
