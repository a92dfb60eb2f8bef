"""Collections and pots in a merge of two members, an export, a restore and a chat's upgrade."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from domain.collections import store
from domain.collections.model.collections import (
    CollectionAsked,
    CollectionChanged,
    PastCollection,
)
from domain.collections.service import checklists, collections, upkeep
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction


async def unite_lines(tx: GroupTransaction, guest_id: int, member_id: int) -> None:
    """Before a merge: one person is asked once."""
    for checklist in await checklists.running(tx):
        asked = checklist.asked_minor
        if guest_id in asked and member_id in asked:
            asked[member_id] = max(asked[member_id], asked.pop(guest_id))
            await collections.ask(tx, None, checklist, asked)


async def follow_merge(tx: GroupTransaction) -> None:
    """After a merge: what the guest's account set aside moves to the member's."""
    if tx.group.has_collections:
        await store.refresh_set_asides(tx)
        await collections.reload_group(tx)
        tx.events += [
            CollectionChanged(each.collection.id) for each in await checklists.running(tx)
        ]


async def all_past(tx: GroupTransaction) -> list[PastCollection]:
    past = []
    for collection in await store.load(tx) if tx.group.has_collections else []:
        checklist = await checklists.checklist_of(tx, collection)
        asked = checklist.asked_minor if collection.is_pot else {}
        paid = {line.member_id: line.paid.minor for line in checklist.lines if line.paid.minor}
        past.append(PastCollection(collection, checklist.numbers, asked, paid))
    return past


@contextmanager
def keeping_out_of_the_pot(tx: GroupTransaction) -> Iterator[None]:
    """For recording another group's expenses, whose pot is not this group's."""
    reactions = tx.reactions
    tx.reactions = [each for each in reactions if each.react is not upkeep.follow_new_expenses]
    try:
        yield
    finally:
        tx.reactions = reactions


async def take_over(
    tx: GroupTransaction,
    theirs: Iterable[PastCollection],
    member_ids: Mapping[int, int],
    numbers: Mapping[int, int],
    origin: str | None = None,
) -> dict[int, int]:
    """Returns their ids, old to new. Their expenses and payments move on their own.

    If this group has an open pot, theirs comes closed.
    """

    def renumbered(amounts: Mapping[int, int]) -> Counter[int]:
        summed: Counter[int] = Counter()
        for who, minor in amounts.items():
            summed[member_ids[who]] += minor
        return summed

    def counterparts(their_ids: Iterable[int]) -> tuple[int, ...]:
        return tuple(member_ids[who] for who in their_ids if who in member_ids)

    ids = {}
    for past in theirs:
        old, paid = past.collection, renumbered(past.paid_minor)
        closed_at = old.closed_at or (tx.now if old.is_pot and tx.group.pot else None)
        new = replace(
            old,
            organiser_id=member_ids[old.organiser_id],
            origin=origin or old.origin,
            closed_at=closed_at,
            remind_at=None if closed_at else tx.timings.next_reminder(old.asked_at, tx.now),
            call_id=None,
            named_ids=counterparts(old.named_ids),
            excepted_ids=counterparts(old.excepted_ids),
        )
        new_id = ids[old.id] = (await store.add(tx, new)).id
        await store.link(tx, new_id, (numbers[each] for each in past.numbers if each in numbers))
        await store.save_asked(tx, new_id, renumbered(past.asked_minor), paid)
        parties = new.organiser_id, *paid
        await LockedAccounts.take(tx, [(who, new.each.currency) for who in parties])
        await collections.reload_group(tx)
    if ids:
        await store.refresh_set_asides(tx)
        unfinished = (each.collection.id for each in await checklists.unfinished(tx))
        tx.events += [CollectionAsked(each, False) for each in unfinished if each in ids.values()]
    return ids


async def close_from(tx: GroupTransaction, origin: str | None) -> None:
    """Close those that came with an import which is being undone or, with no origin, all."""
    for collection in await store.load(tx, closed_at=None) if tx.group.has_collections else []:
        if origin in (None, collection.origin):
            await collections.mark_closed(tx, collection)
            await store.refresh_set_asides(tx)
