"""Looking up collections and pots, with the state of each line."""

from collections import defaultdict
from datetime import timedelta

from domain.collections import store
from domain.collections.model.collections import Checklist, Collection, Line
from domain.collections.model.refusals import CollectionIsClosed, NoOpenPot, NoSuchCollection
from domain.core.model.money import Money
from domain.core.service.transaction import GroupTransaction
from domain.payments.store import settlements

# The organiser may buy the things this long after everyone has paid for them.
RECENT = timedelta(days=60)


async def find(tx: GroupTransaction, collection_id: int) -> Checklist:
    if found := await store.load(tx, id=collection_id):
        return await checklist_of(tx, found[0])
    raise NoSuchCollection


async def find_running(tx: GroupTransaction, collection_id: int) -> Checklist:
    checklist = await find(tx, collection_id)
    if not checklist.is_running:
        raise CollectionIsClosed
    return checklist


async def open_pot(tx: GroupTransaction) -> Checklist:
    if tx.group.pot is None:
        raise NoOpenPot
    return await find(tx, tx.group.pot.id)


async def running(tx: GroupTransaction) -> list[Checklist]:
    """The unfinished and the recent, oldest first. A group that never collects runs no query."""
    found = await store.current(tx, tx.now - RECENT) if tx.group.has_collections else []
    checklists = [await checklist_of(tx, each) for each in found]
    return [each for each in checklists if each.is_running]


async def unfinished(tx: GroupTransaction) -> list[Checklist]:
    """The open pot, and the collections that still wait for money."""
    return [each for each in await running(tx) if each.collection.is_pot or not each.is_complete]


async def waiting_for(tx: GroupTransaction, member_id: int) -> list[Collection]:
    """The unfinished ones that the member organises, or has money in or still to pay for."""
    return [
        each.collection
        for each in await unfinished(tx)
        if tx.roster.is_among(member_id, [each.collection.organiser_id])
        or ((line := each.line_of(member_id)) and (each.collection.is_pot or line.left.minor))
    ]


async def of_message(tx: GroupTransaction, origin: str) -> Collection | None:
    return next(iter(await store.load(tx, origin=origin)), None)


async def checklist_of(tx: GroupTransaction, collection: Collection) -> Checklist:
    roster, currency = tx.roster, collection.each.currency
    payments = defaultdict(list)
    for payment in await settlements.of_collection(tx, collection.id):
        payments[roster.successor(payment.payer_id).id].append(payment)
    amounts = {who: (due, paid) for who, due, paid in await store.lines(tx, collection.id)}
    lines = [
        Line(
            who,
            Money(due_minor, currency),
            Money(paid_minor, currency),
            roster.share_wallet(who, collection.organiser_id),
            payments[who],
        )
        for who, (due_minor, paid_minor) in (dict.fromkeys(payments, (0, 0)) | amounts).items()
    ]
    # A claim outlives its line, since the money may really have moved.
    kept = (line for line in lines if line.member_id in amounts or line.claim)
    spent = await store.expenses(tx, collection.id)
    return Checklist(
        collection,
        sorted(kept, key=lambda line: line.member_id),
        [*spent],
        Money(sum(spent.values()), currency),
        await store.attempts(tx, collection.id) if payments else {},
    )
