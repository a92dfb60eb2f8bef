"""Starting, changing and closing a collection or a pot.

Each takes the group's exclusive lock, since it changes what many members' accounts set aside.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date

from domain.collections import store
from domain.collections.model.collections import (
    Checklist,
    Collection,
    CollectionAsked,
    CollectionChanged,
    CollectionClosed,
    CollectionReading,
    LinesChanged,
    with_lines,
)
from domain.collections.model.refusals import (
    ClaimsAreWaiting,
    HasALine,
    HasNoLine,
    LineHasPayments,
    NobodyToAsk,
    NotThePotsCurrency,
    OnlyOrganiser,
    PaymentsWereMade,
    PotIsOpen,
    TooManyCollections,
)
from domain.collections.service import checklists
from domain.core.model import limits, rights
from domain.core.model.actors import Actor, Role
from domain.core.model.members import Person
from domain.core.model.money import Money
from domain.core.model.refusals import MemberIsForgotten
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import groups
from domain.expenses.model.expenses import (
    Expense,
    ExpensesRecorded,
    ExpensesRevised,
    Split,
    Terms,
    check,
)
from domain.expenses.model.refusals import TitleTooLong
from domain.expenses.service import saving
from domain.people.service import members


@use_case(rights.TAKE_PART, exclusive=True)
@idempotent("collect")
async def start(
    tx: GroupTransaction,
    actor: Actor,
    is_pot: bool,
    *,
    reading: CollectionReading,
    day: date,
    origin: str | None = None,
) -> int:
    """The actor is its organiser, and joins the group, as does whoever is named."""
    if is_pot and tx.group.pot:
        raise PotIsOpen(tx.group.pot.keeper_id)
    if len(await checklists.unfinished(tx)) >= limits.COLLECTIONS:
        raise TooManyCollections
    named, excepted = await _stated_people(tx, actor.id, reading)
    implied = [actor.id] * is_pot + _everyone_if_asked(tx, reading)
    asked = _asked_minor(actor.id, reading, _once_each(implied, but=excepted) | named)
    collection = Collection(
        is_pot,
        actor.id,
        reading.title,
        reading.each,
        reading.everyone,
        opened_at=tx.now,
        asked_at=tx.now,
        named_ids=(*named,),
        excepted_ids=excepted,
    )
    numbers = []
    if not is_pot:
        trip_id = tx.group.trip.id if tx.group.trip else None
        blank = Terms(reading.title, reading.each, day, Split((), ()), reading.category, trip_id)
        check(terms := with_lines(blank, actor.id, asked))
        numbers = await saving.save(tx, actor.id, [], [terms])
        await _drop_expense_events(tx)
    remind_at = tx.timings.next_reminder(tx.now, tx.now)
    collection = await store.add(tx, replace(collection, origin=origin, remind_at=remind_at))
    await store.link(tx, collection.id, numbers)
    await store.save_asked(tx, collection.id, asked if is_pot else {})
    await reload_group(tx)
    await store.refresh_set_asides(tx)
    tx.events.append(CollectionAsked(collection.id))
    return collection.id


@use_case(rights.CHANGE_COLLECTION, exclusive=True)
@idempotent("top up")
async def top_up(tx: GroupTransaction, actor: Actor, *, reading: CollectionReading) -> None:
    """Ask for more on top: of those who are named, or else of everyone in the pot."""
    checklist = await find_to_change(tx, actor, (await checklists.open_pot(tx)).collection.id)
    pot, asked = checklist.collection, checklist.asked_minor
    if reading.each.currency != pot.each.currency:
        raise NotThePotsCurrency(pot.each.currency.code)
    named, excepted = await _stated_people(tx, pot.organiser_id, reading)
    implied = asked if asked and reading.everyone else _everyone_if_asked(tx, reading)
    more = _asked_minor(pot.organiser_id, reading, _once_each(implied, but=excepted) | named)
    each = pot.each + reading.each if reading.everyone else pot.each
    await ask(tx, actor.id, checklist, asked | {who: asked.get(who, 0) + more[who] for who in more})
    await store.change(tx, pot, each=each, version=pot.version + 1)
    tx.events.append(CollectionAsked(pot.id, is_new=False))


@use_case(rights.CHANGE_COLLECTION, exclusive=True)
async def restate(
    tx: GroupTransaction, actor: Actor, collection_id: int, reading: CollectionReading
) -> None:
    """Follow an edit of its command. Lines that were added or removed since stay so."""
    checklist = await find_to_change(tx, actor, collection_id)
    old, each = checklist.collection, reading.each
    if each.currency != old.each.currency and _has_history(checklist):
        raise PaymentsWereMade
    named, excepted = await _stated_people(tx, old.organiser_id, reading)
    times = _times_after_edit(tx, checklist, reading, named, excepted)
    asked = _asked_minor(old.organiser_id, reading, times)
    is_same = (each.currency, asked) == (old.each.currency, checklist.asked_minor)
    changes = {"each": each, "title": reading.title, "for_everyone": reading.everyone}
    changes |= {"named_ids": (*named,), "excepted_ids": excepted}
    new = await store.change(tx, old, **changes, version=old.version + (not is_same))
    await _ask_and_tell(tx, actor, replace(checklist, collection=new), asked)
    await reload_group(tx)


@use_case(rights.CHANGE_COLLECTION, exclusive=True)
async def change_people(
    tx: GroupTransaction,
    actor: Actor,
    collection_id: int,
    added: Sequence[Person],
    removed: Sequence[Person],
) -> None:
    checklist = await find_to_change(tx, actor, collection_id)
    added_ids = [(await members.enrol(tx, person)).id for person in added]
    await _change_lines(tx, actor, checklist, added_ids, await members.ids_of(tx, removed))


@use_case(rights.TAKE_PART, exclusive=True)
async def add_own_line(tx: GroupTransaction, actor: Actor, collection_id: int) -> None:
    checklist = await checklists.find_running(tx, collection_id)
    if not checklist.collection.for_everyone:
        raise HasNoLine(actor.id)
    await members.enrol(tx, tx.roster[actor.id])
    await _change_lines(tx, actor, checklist, [actor.id], [])


@use_case(rights.TAKE_PART, exclusive=True)
async def add_missed_lines(tx: GroupTransaction, actor: Actor, member_id: int) -> list[Checklist]:
    """For a new member: in the pot and each recent collection for everyone that is under way."""
    missed = [
        each
        for each in await checklists.unfinished(tx)
        if each.collection.for_everyone and member_id not in each.asked_minor
        if each.collection.is_pot or tx.now - each.collection.opened_at < tx.timings.idle
    ]
    for each in missed:
        await ask(tx, actor.id, each, each.asked_minor | {member_id: each.collection.each.minor})
    return missed


@use_case(rights.TAKE_PART, exclusive=True)
async def remove_own_line(tx: GroupTransaction, actor: Actor, collection_id: int) -> None:
    await _change_lines(tx, actor, await checklists.find_running(tx, collection_id), [], [actor.id])


@use_case(rights.CHANGE_COLLECTION, exclusive=True)
async def close(tx: GroupTransaction, actor: Actor, collection_id: int) -> None:
    """What it has set aside joins the plan: a pot's rest, or a collection's unpaid lines."""
    checklist = await find_to_change(tx, actor, collection_id)
    if claims := checklist.claims:
        payer_ids = tuple(claim.payer_id for claim in claims)
        raise ClaimsAreWaiting(checklist.collection.organiser_id, payer_ids)
    await mark_closed(tx, checklist.collection)
    tx.events.append(CollectionClosed(collection_id, actor.id))


@use_case(rights.CHANGE_COLLECTION, exclusive=True)
async def take_back(tx: GroupTransaction, actor: Actor, collection_id: int) -> None:
    """Only while nobody has paid. After that it can be closed, or its expense voided."""
    checklist = await find_to_change(tx, actor, collection_id)
    if _has_history(checklist):
        raise PaymentsWereMade
    await ask(tx, actor.id, checklist, {})
    if checklist.collection.is_pot:
        await mark_closed(tx, checklist.collection)


async def find_to_change(tx: GroupTransaction, actor: Actor, collection_id: int) -> Checklist:
    checklist = await checklists.find_running(tx, collection_id)
    organiser_id = checklist.collection.organiser_id
    held = {Role.AUTHOR} if tx.roster.share_wallet(actor.id, organiser_id) else set()
    rights.CHANGE_COLLECTION.require(actor, held, OnlyOrganiser(organiser_id))
    return checklist


async def ask(
    tx: GroupTransaction, actor_id: int | None, checklist: Checklist, asked: Mapping[int, int]
) -> None:
    """Make these the lines. A collection with none is void. Reminders start again for new money."""
    collection = checklist.collection
    for member_id, minor in asked.items():
        Money(minor, collection.each.currency).require_payable()
        if tx.roster[member_id].is_forgotten and member_id not in checklist.asked_minor:
            raise MemberIsForgotten(member_id)

    def revised(expense: Expense) -> Terms | None:
        terms = replace(expense.terms, title=collection.title, amount=collection.each)
        return with_lines(terms, collection.organiser_id, asked) if asked else None

    if collection.is_pot:
        await store.save_asked(tx, collection.id, asked)
    else:
        await saving.revise(tx, actor_id, checklist.numbers, revised)
        await _drop_expense_events(tx)
    if collection.remind_at is None and sum(asked.values()) > checklist.due.minor:
        remind_at = tx.timings.next_reminder(tx.now, tx.now)
        await store.change(tx, collection, asked_at=tx.now, remind_at=remind_at)
    tx.events.append(CollectionChanged(collection.id))


async def mark_closed(tx: GroupTransaction, collection: Collection) -> None:
    await store.change(tx, collection, closed_at=tx.now, remind_at=None)
    await reload_group(tx)
    tx.events.append(CollectionChanged(collection.id))


async def reload_group(tx: GroupTransaction) -> None:
    """Bring the group's pot, and whether it collects, up to date."""
    tx.group, _ = await groups.load(tx)


async def _stated_people(
    tx: GroupTransaction, organiser_id: int, reading: CollectionReading
) -> tuple[dict[int, int], tuple[int, ...]]:
    """Those who are named, with how many times they pay the amount, and those excepted."""
    reading.each.require_payable()
    if len(reading.title) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    await members.enrol(tx, tx.roster[organiser_id])
    named = {(await members.enrol(tx, person)).id: times for person, times in reading.named}
    return named, await members.ids_of(tx, reading.excluded)


def _times_after_edit(
    tx: GroupTransaction,
    checklist: Checklist,
    reading: CollectionReading,
    named: Mapping[int, int],
    excepted: Iterable[int],
) -> dict[int, int]:
    old, listed = checklist.collection, set(checklist.asked_minor)
    were_named = {tx.roster.successor(each).id for each in old.named_ids}
    were_excepted = {tx.roster.successor(each).id for each in old.excepted_ids}
    keeper = {old.organiser_id} if old.is_pot else set()
    declined = (were_named | keeper) - were_excepted - listed
    implied = keeper.union(_everyone_if_asked(tx, reading))
    if reading.everyone != old.for_everyone:
        stay = implied.difference(excepted)
    else:
        kept = listed if reading.everyone else listed - (were_named - keeper)
        newly_excepted = set(excepted) - were_excepted
        stay = (kept - newly_excepted) | (implied & were_excepted.difference(excepted))
    still_out = declined & were_named
    return _once_each(sorted(stay), but=declined) | {
        who: times for who, times in named.items() if who not in still_out
    }


def _everyone_if_asked(tx: GroupTransaction, reading: CollectionReading) -> list[int]:
    return [member.id for member in tx.group.everyone] if reading.everyone else []


def _once_each(member_ids: Iterable[int], *, but: Container[int]) -> dict[int, int]:
    return {who: 1 for who in member_ids if who not in but}


def _asked_minor(
    organiser_id: int, reading: CollectionReading, times_by_member: Mapping[int, int]
) -> dict[int, int]:
    if not (reading.everyone or times_by_member.keys() - {organiser_id}) or not times_by_member:
        raise NobodyToAsk
    return {who: reading.each.minor * times for who, times in times_by_member.items()}


async def _change_lines(
    tx: GroupTransaction,
    actor: Actor,
    checklist: Checklist,
    added_ids: Iterable[int],
    removed_ids: Iterable[int],
) -> None:
    asked = checklist.asked_minor
    for member_id in added_ids:
        if member_id in asked:
            raise HasALine(member_id)
        asked[member_id] = checklist.collection.each.minor
    for member_id in removed_ids:
        if not asked.pop(member_id, 0):
            raise HasNoLine(member_id)
        if (line := checklist.line_of(member_id)) and (line.claim or line.paid.minor):
            raise LineHasPayments(member_id)
    await _ask_and_tell(tx, actor, checklist, asked)


async def _ask_and_tell(
    tx: GroupTransaction, actor: Actor, checklist: Checklist, asked: Mapping[int, int]
) -> None:
    await ask(tx, actor.id, checklist, asked)
    collection, before = checklist.collection, {ln.member_id: ln.due for ln in checklist.lines}
    now = {who: replace(collection.each, minor=asked.get(who, 0)) for who in {**before, **asked}}
    if changed := {who: amount for who, amount in now.items() if amount != before.get(who)}:
        tx.events.append(LinesChanged(collection.id, actor.id, changed))


def _has_history(checklist: Checklist) -> bool:
    has_spent = checklist.collection.is_pot and checklist.spent.minor
    return bool(has_spent or checklist.claims or any(ln.paid.minor for ln in checklist.lines))


async def _drop_expense_events(tx: GroupTransaction) -> None:
    """The collection's card shows the change, so its expense gets no card or notice of its own."""
    if tx.events and isinstance(event := tx.events[-1], ExpensesRecorded | ExpensesRevised):
        await tx.react()
        tx.events.remove(event)
