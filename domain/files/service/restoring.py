"""Restoring what our own export holds besides its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.core.model import limits
from domain.core.model.groups import Trip
from domain.core.model.members import Roster
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.core.model.text import folded
from domain.core.service import posting
from domain.core.service.transaction import GroupTransaction, all_or_nothing
from domain.expenses.model.renumbering import Renumbering
from domain.files.model.snapshot import GroupSnapshot, PastPayment
from domain.payments.model.settlements import OPEN_STATES, State, Step
from domain.payments.service import balances, wallets
from domain.payments.service.pair import Pair
from domain.payments.store import wallets as wallet_store
from domain.people.service import members, settings
from domain.people.store import absences, residence, teams
from domain.people.store import trips as trip_store
from domain.schedules import store as schedule_store
from domain.schedules.model.schedules import Schedule

# Each gets a card and a lock. A plan never needs as many payments as there are members.
_MOST_REOPENED = limits.MEMBERS


async def trips(
    tx: GroupTransaction,
    theirs: Sequence[Trip],
    member_ids: Mapping[int, int],
    *,
    restoring: bool,
) -> dict[int, int]:
    """Each trip's id in this group. A trip goes on only in a group that is being restored."""
    ours = {(t.name, t.started_at): t.id for t in reversed(await trip_store.of_group(tx))}
    trip_ids = {}
    for trip in theirs:
        if (trip_id := ours.get((trip.name, trip.started_at))) is None:
            stays_home = frozenset(member_ids[p] for p in trip.stays_home if p in member_ids)
            ended_at = trip.ended_at or (None if restoring and not tx.group.trip else tx.now)
            added = replace(trip, stays_home=stays_home, ended_at=ended_at)
            trip_id = (await trip_store.add(tx, added)).id
        trip_ids[trip.id] = trip_id
    return trip_ids


async def setup(tx: GroupTransaction, snapshot: GroupSnapshot, new: Renumbering) -> None:
    """What the new group has chosen for itself already is kept."""
    group = tx.group
    restored = replace(
        group,
        currency=group.currency or snapshot.currency,
        timezone=group.timezone or snapshot.timezone,
        language=snapshot.language
        if snapshot.language and group.language == "en"
        else group.language,
        quiet_hours=group.quiet_hours and snapshot.quiet_hours,
        statements=group.statements and snapshot.statements,
    )
    await settings.change_settings(tx, restored)
    named = {folded(name): new.ids(person_ids) for name, person_ids in snapshot.teams.items()}
    await teams.add_missing(tx, {name: ids for name, ids in named.items() if ids})
    ours = set(await absences.of_group(tx))
    theirs = ((new.members[person], away) for person, away in snapshot.absences)
    await absences.add_all(tx, [absence for absence in theirs if absence not in ours])
    await _membership_changes(tx, snapshot, new)
    await _forgotten(tx, snapshot, new)
    shared = Roster(snapshot.members).wallets.values()
    await wallets.carry_over(tx, ([new.members[person.id] for person in each] for each in shared))
    await _former_wallets(tx, snapshot, new)
    for account in snapshot.accounts:
        if account.overpay_minor:
            limit = Money(account.overpay_minor, account.currency)
            await posting.set_overpay_limit(tx, [new.members[account.member_id]], limit)


async def _membership_changes(
    tx: GroupTransaction, snapshot: GroupSnapshot, new: Renumbering
) -> None:
    """Joining the new chat does not count as moving in, unless the file says they had left."""
    theirs = [replace(c, member_id=new.members[c.member_id]) for c in snapshot.membership_changes]
    is_in = {change.member_id: change.joined for change in theirs}
    await residence.forget(tx, [who for who in is_in if is_in[who] == tx.roster[who].is_active])
    await residence.add_all(tx, theirs)


async def _former_wallets(tx: GroupTransaction, snapshot: GroupSnapshot, new: Renumbering) -> None:
    ours = await wallet_store.all_former(tx)
    for former in snapshot.former_wallets:
        member_ids = sorted({new.members[person] for person in former.member_ids})
        if replace(former, member_ids=member_ids) not in ours:
            await wallet_store.add_former(tx, member_ids, min(former.ended_at, tx.now))


async def _forgotten(tx: GroupTransaction, snapshot: GroupSnapshot, new: Renumbering) -> None:
    """A file cannot mark someone as forgotten who is in the chat, or who is not quits."""
    standing = await balances.current(tx)
    for person in snapshot.members:
        member = tx.roster[new.members[person.id]]
        is_gone = not (member.is_on_telegram or member.is_active or standing.own(member.id))
        if person.is_forgotten and is_gone:
            await members.change(tx, replace(member, is_forgotten=True))


async def schedules(tx: GroupTransaction, theirs: Sequence[Schedule], new: Renumbering) -> int:
    """They come paused, so that an old file posts nothing by itself. Returns how many."""
    ours = [(each.recurrence, each.terms) for each in await schedule_store.load(tx)]
    renumbered = (
        replace(each, terms=new.terms(each.terms), awaited=tuple(map(new.terms, each.awaited)))
        for each in theirs
    )
    added = [each for each in renumbered if (each.recurrence, each.terms) not in ours]
    for number, schedule in enumerate(added, start=await schedule_store.last_number(tx) + 1):
        author_id = new.members.get(schedule.author_id or 0)
        paused = replace(schedule, number=number, author_id=author_id, paused=True)
        await schedule_store.save(tx, paused, tx.group.zone)
    return sum(schedule.next_day is not None for schedule in added)


async def settlements(
    tx: GroupTransaction,
    unpaid: Sequence[PastPayment],
    new: Renumbering,
    collection_ids: Mapping[int, int],
) -> list[PastPayment]:
    """Take the unfinished ones through the machine afresh. Returns the others, for the record."""
    closed, reopened = [], 0
    for stated in unpaid:
        payment = replace(stated.renumbered(new.members), collection_id=None)
        collection_id = collection_ids.get(stated.collection_id or 0)
        if payment.state not in OPEN_STATES and not payment.unanswered_since:
            closed.append(payment)
        elif reopened < _MOST_REOPENED and await _reopen(tx, payment, collection_id):
            reopened += 1
        else:
            closed.append(replace(payment, state=State.EXPIRED, unanswered_since=None))
    return closed


async def _reopen(tx: GroupTransaction, payment: PastPayment, collection_id: int | None) -> bool:
    try:
        async with all_or_nothing(tx):
            parties = payment.payer_id, payment.recipient_id
            pair = await Pair.lock(tx, *parties, payment.amount.currency, collection_id)
            if pair.own:
                return False
            first = Step(State.MARKED_PAID, pair.payer_id, excess_agreed=True)
            if payment.state is State.REQUESTED:
                first = Step(State.REQUESTED, pair.recipient_id)
            settlement = await pair.move(pair.new(payment.amount), first)
            if payment.state is State.DISPUTED:
                await pair.move(settlement, Step(State.DISPUTED, pair.recipient_id))
            if payment.unanswered_since:
                due = replace(settlement, claimed_at=payment.unanswered_since, expires_at=tx.now)
                await pair.move(due, Step(State.EXPIRED, None))
    except Refusal:
        return False
    return True
