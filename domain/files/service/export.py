"""Taking a group's whole history out. The work must hold the group's lock alone."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from datetime import datetime

from domain.core.model.ledger import Entry, Kind
from domain.core.model.members import Member
from domain.core.service.progress import Progress
from domain.core.service.transaction import Work
from domain.files.formats.quits_json.writer import Writer as JsonWriter
from domain.files.formats.splitwise_csv.writer import Writer as CsvWriter
from domain.files.model.imports import Stage
from domain.files.model.snapshot import Item, Move, Payment, Setting, title_of
from domain.files.store import archive, imports
from domain.payments.model.settlements import LateReceipt, Settlement, State
from domain.payments.service import balances, plans
from domain.payments.store import settlements
from domain.people.store import absences, awaited, residence, teams, trips
from domain.schedules import store as schedules


async def as_json(work: Work, progress: Progress) -> AsyncIterator[bytes]:
    recorded = await settlements.load_where(work)
    writer = JsonWriter(await _setting(work, recorded))
    yield writer.opening()
    async for items in _items(work, recorded, progress):
        yield writer.add(items)
    yield writer.closing()


async def as_csv(work: Work, progress: Progress) -> AsyncIterator[bytes]:
    recorded = await settlements.load_where(work)
    writer = CsvWriter((await _setting(work, recorded)).members)
    async for items in _items(work, recorded, progress):
        writer.add(items)
    yield writer.whole(work.today)


FORMATS = {"json": as_json, "csv": as_csv}


async def is_long(work: Work) -> bool:
    return await archive.expense_count(work) > archive.BATCH


async def _items(
    work: Work, recorded: list[Settlement], progress: Progress
) -> AsyncIterator[list[Item]]:
    total = await archive.expense_count(work)
    async for batch in archive.expense_batches(work):
        yield [*batch]
        await progress(batch[-1].now.number, total)
    by_entry = {s.transfer.entry_id: s for s in recorded if s.transfer and s.transfer.entry_id}
    async for entries in archive.entry_batches(work):
        yield [item_of(*fields, by_entry) for fields in entries]


def item_of(entry_id: int, entry: Entry, void: bool, by_entry: Mapping[int, Settlement]) -> Item:
    day = entry.happened_on
    if paid := by_entry.get(entry_id):
        parties = paid.payer_id, paid.recipient_id
        return Payment(*parties, paid.amount, day, paid.changed_at, void=void, note=paid.note)
    if entry.kind is not Kind.IMPORTED_PAYMENT:
        return Move(entry, void)
    payer, recipient = entry.postings
    at, note = datetime.fromisoformat(entry.details["at"]), title_of(entry) or None
    return Payment(
        payer.member_id, recipient.member_id, payer.amount, day, at, void=void, note=note
    )


async def _setting(work: Work, recorded: list[Settlement]) -> Setting:
    group, standing = work.group, await balances.current(work)
    unpaid = [
        Payment(
            s.payer_id,
            s.recipient_id,
            s.amount,
            group.day_of(s.changed_at),
            s.changed_at,
            s.state,
            note=s.note,
            unanswered_since=s.claimed_at if s.late_receipt is LateReceipt.AWAITED else None,
        )
        for s in recorded
        if s.state is not State.CONFIRMED
    ]
    unpaid += [
        lapsed for done in await imports.at_stage(work, Stage.DONE) for lapsed in done.unpaid
    ]
    accounts = [p.account for each in standing.positions.values() for p in each.by_member.values()]
    away = await absences.of_group(work)
    involved = await archive.onlookers_with_postings(work)
    involved |= {party for p in unpaid for party in (p.payer_id, p.recipient_id)}
    involved |= {member_id for member_id, _ in away}
    repeating = await schedules.load(work)
    involved |= {member_id for schedule in repeating for member_id in schedule.people}
    members = await _members(work, involved)
    listed = {member.id for member in members}
    return Setting(
        members=members,
        currency=group.currency,
        timezone=group.timezone,
        language=group.language,
        quiet_hours=group.quiet_hours,
        trips=(await trips.of_group(work))[::-1],
        teams=await teams.of_group(work),
        absences=away,
        membership_changes=[c for c in await residence.of_group(work) if c.member_id in listed],
        schedules=repeating,
        unpaid=unpaid,
        accounts=[account for account in accounts if account.member_id in listed],
        plan=await plans.current(work, standing, keep=True),
    )


async def _members(work: Work, involved: set[int]) -> list[Member]:
    """Those who only looked on are left out. A guest carries the id of the user they await."""
    roster = work.roster
    involved = involved | {member.merged_into or 0 for member in roster.with_merged}
    awaiting = await awaited.user_ids(work)
    return [
        replace(member, user_id=awaiting[member.id])
        if member.id in awaiting and not roster.with_user_id(awaiting[member.id])
        else member
        for member in roster.with_merged
        if member.has_joined or member.id in involved
    ]
