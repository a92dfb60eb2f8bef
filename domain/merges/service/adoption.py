"""Joining a chat's two sets of books after its upgrade to a supergroup.

If the bot hears from the new chat id before it learns of the upgrade, it starts a second, young
group there. The older group then adopts it. A ledger is never rewritten, so each thing is recorded
again in the older group and undone in the young one.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from domain.collections.service import moving as collections
from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Trip
from domain.core.model.ledger import Kind
from domain.core.model.members import Standing
from domain.core.model.refusals import Refusal
from domain.core.service.posting import lock_and_post
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import ledger
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.renumbering import Renumbering
from domain.expenses.model.splits import Portion
from domain.expenses.service import expenses, saving, sharing
from domain.expenses.store import bills, receipts, source_messages
from domain.expenses.store import expenses as expense_rows
from domain.expenses.store import sharers as objections
from domain.merges.service import import_adoption, setup_adoption
from domain.merges.service.setup_adoption import IsAdmin, SetupMove
from domain.payments.model.matching import PossibleDuplicate, Verdict
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step
from domain.payments.service import payments, wallets
from domain.payments.service.pair import Pair
from domain.payments.service.payments import Payment
from domain.payments.store import due, settlements
from domain.people.model.settings import Setting
from domain.people.service import members
from domain.people.store import trips
from domain.schedules import store as schedules
from domain.schedules.model.schedules import ORIGIN as SCHEDULE_ORIGIN

# Payments move as settlements, and a merged guest is already counted as their successor.
_MOVED_OTHERWISE = (Kind.PAYMENT, Kind.MERGE)


@dataclass(frozen=True, slots=True)
class Adopted:
    open_bill_ids: list[int]
    has_trip: bool
    # Only an admin may change these, and someone else chose them.
    refused: list[Setting]
    # Each "not me" that waits for its payer, and who said it.
    objections: list[tuple[Expense, int]]
    # From the young group's member ids to the older group's.
    member_ids: Mapping[int, int]


@use_case(rights.JOIN_BOOKS, exclusive=True)
async def adopt(
    tx: GroupTransaction, actor: Actor, young: GroupTransaction, is_admin: IsAdmin
) -> Adopted:
    """Afterwards the young group's nets are zero, nothing in it falls due, and nobody is in it."""
    young.require_exclusive_lock()
    setup = SetupMove(tx, young, await setup_adoption.people(tx, young))
    # The young group's schedules have paused for their leavers already, and must not do so again.
    await tx.react()
    refused = await setup.settings(is_admin)
    await setup.absences()
    await setup.days_of_moving()
    earlier_trip, their_trips = tx.group.trip, await trips.of_group(young)
    trips_from = min((trip.started_at for trip in their_trips), default=None)
    move = _BooksMove(tx, young, setup.ids, await setup.trips(), earlier_trip, trips_from)
    collected = await collections.all_past(young)
    numbers = await import_adoption.take_over(tx, young, setup.ids)
    with collections.keeping_out_of_the_pot(tx):
        numbers |= await move.expenses()
    collection_ids = await collections.take_over(tx, collected, setup.ids, numbers)
    await collections.close_from(young, None)
    waiting = await move.objections(numbers)
    await move.other_entries()
    await move.schedules()
    open_bill_ids = await move.bills()
    # Two who paid each other in one set of books may share a wallet in the other.
    ours, theirs = await wallets.dissolve_all(tx), await wallets.dissolve_all(young)
    for settlement in await settlements.load_all(young):
        await move.settlement(settlement, collection_ids.get(settlement.collection_id or 0))
        await _undo(young, settlement.id)
    await wallets.carry_over(tx, [*ours, *([setup.ids[who] for who in ids] for ids in theirs)])
    # These come last, since they must not change the expenses that were moved above.
    await setup.weights()
    await setup.teams()
    await setup.own_choices()
    await setup.merge_proposals()
    await due.drop_debt_checks(young)
    for member in list(young.roster):
        await members.change(young, replace(member, user_id=None, standing=Standing.LEFT))
    return Adopted(open_bill_ids, young.group.trip is not None, refused, waiting, setup.ids)


@dataclass(frozen=True, slots=True)
class _BooksMove:
    tx: GroupTransaction
    young: GroupTransaction
    # From the young group's member ids to the older group's.
    ids: Mapping[int, int]
    # By the young group's trip ids.
    trips: Mapping[int, Trip]
    # The older group's trip, which went on until the young one started its first.
    earlier_trip: Trip | None
    trips_from: datetime | None

    async def expenses(self) -> dict[int, int]:
        """Returns their numbers, old to new."""
        standing = [each for each in await expense_rows.load_where(self.young) if not each.void]
        numbers: dict[int, int] = {}
        for _, together in groupby(standing, lambda each: each.origin or each.number):
            numbers |= await self._record(list(together))
        await saving.revise(self.young, None, numbers, lambda _: None)
        return numbers

    async def objections(self, numbers: Mapping[int, int]) -> list[tuple[Expense, int]]:
        moved = []
        for number, young_id in await objections.open_objections(self.young):
            member_id = self.ids[young_id]
            for expense in await expense_rows.load(self.tx, [numbers.get(number, 0)]):
                shares_it = self.tx.roster.is_among(member_id, expense.division.shares)
                if shares_it and not expense.void:
                    await objections.add_objection(
                        self.tx, expense.number, expense.version, member_id
                    )
                    moved.append((expense, member_id))
        return moved

    async def _record(self, together: list[Expense]) -> dict[int, int]:
        """Their source message moves too, so that an edit of it still finds them."""
        first = together[0]
        origin = None if (first.origin or "").startswith(SCHEDULE_ORIGIN) else first.origin
        source = await source_messages.of_message(self.young, origin) if origin else None
        if source and [line.number for line in source.lines] == [each.number for each in together]:
            source = replace(
                source, lines=tuple(replace(line, number=None) for line in source.lines)
            )
        else:
            source = None
        stated = [
            await self._renumbered(each.terms, self._trip(each.terms.trip_id, each.recorded_at))
            for each in together
        ]
        actor = self._actor(first.author_id, f"expense {first.number}")
        recorded = await expenses.record(self.tx, actor, stated, origin, source)
        numbers = dict(zip((each.number for each in together), recorded.value, strict=True))
        for was, number in numbers.items():
            for receipt in await receipts.of_expense(self.young, was):
                await receipts.add(self.tx, [(number, *receipt)])
        return numbers

    async def other_entries(self) -> None:
        entries = await ledger.besides_expenses(self.young)
        reversed_ids = {entry.reverses_id for entry in entries.values()}
        for entry_id, entry in entries.items():
            is_undone = entry.reverses_id or entry_id in reversed_ids
            if not (is_undone or entry.kind in _MOVED_OTHERWISE):
                postings = (replace(p, member_id=self.ids[p.member_id]) for p in entry.postings)
                await lock_and_post(self.tx, [replace(entry, postings=tuple(postings))], None)
                await lock_and_post(self.young, [entry.reversal(entry_id)], None)

    async def schedules(self) -> None:
        earlier = [(each.recurrence, each.terms.title) for each in await schedules.load(self.tx)]
        for schedule in await schedules.unended(self.young, lock=True):
            moved = replace(
                schedule,
                number=await schedules.last_number(self.tx) + 1,
                terms=await self._renumbered(schedule.terms, None),
                awaited=tuple([await self._renumbered(each, None) for each in schedule.awaited]),
                author_id=schedule.author_id and self.ids[schedule.author_id],
                leaver_ids=tuple(self.ids[leaver_id] for leaver_id in schedule.leaver_ids),
            )
            # A restored export holds the older group's own, paused.
            if not (moved.paused and (moved.recurrence, moved.terms.title) in earlier):
                await schedules.save(self.tx, moved, self.tx.group.zone)
            await schedules.save(self.young, replace(schedule, next_day=None), self.tx.group.zone)

    async def bills(self) -> list[int]:
        """The open ones. A closed one has moved as its expense."""

        def ours(member_ids: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(self.ids[each] for each in member_ids if each in self.ids)

        moving = await bills.open_ones(self.young)
        for bill_id, bill in moving.items():
            items = (
                replace(each, had_by=ours(each.had_by), named=ours(each.named))
                for each in bill.items
            )
            trip = self._trip(bill.trip_id, self.tx.now)
            moved = replace(
                bill,
                items=tuple(items),
                author_id=self.ids[bill.author_id],
                payers=tuple(replace(payer, who=self.ids[payer.who]) for payer in bill.payers),
                trip_id=trip.id if trip else None,
                answers={},
            )
            await bills.take_over(self.tx, bill_id, moved)
        return list(moving)

    async def settlement(self, moving: Settlement, collection_id: int | None) -> None:
        """The money has really moved, so it counts even where the older nets leave no room."""
        payer_id, recipient_id = self.ids[moving.payer_id], self.ids[moving.recipient_id]
        payment = Payment(payer_id, recipient_id, moving.amount, excess_agreed=True)
        name = f"settlement {moving.id}"
        by_recipient = self._actor(moving.recipient_id, name)
        if payer_id == recipient_id or moving.reversed:
            return
        if moving.state is State.CONFIRMED:
            await payments.receive(self.tx, by_recipient, payment, clarify=_another)
        elif collection_id:
            if moving.state is State.MARKED_PAID or moving.late_receipt is LateReceipt.AWAITED:
                parties, amount = (payer_id, recipient_id), moving.amount
                pair = await Pair.lock(self.tx, *parties, amount.currency, collection_id)
                step = Step(State.MARKED_PAID, pair.payer_id, excess_agreed=True)
                await pair.move(pair.new(amount), step)
        elif moving.state is State.MARKED_PAID or moving.late_receipt is LateReceipt.AWAITED:
            await payments.claim(
                self.tx, self._actor(moving.payer_id, name), payment, clarify=_another
            )
        elif moving.is_open:
            # A request is only a question, and the older nets may show that nothing is owed.
            with suppress(Refusal):
                await payments.request(self.tx, by_recipient, payment)

    def _trip(self, trip_id: int | None, moment: datetime) -> Trip | None:
        if trip_id:
            return self.trips[trip_id]
        return self.earlier_trip if self.trips_from is None or moment < self.trips_from else None

    async def _renumbered(self, terms: Terms, trip: Trip | None) -> Terms:
        """The young group knew only those who had spoken since, and none of their weights."""
        ours = Renumbering(self.ids, {}).terms(terms)
        split, roster = ours.split, self.tx.roster
        sharers = [*split.sharers]
        if split.everyone:
            at_home = trip.stays_home if trip else frozenset()
            left_since = [m.id for m in self.young.roster if m.standing is Standing.LEFT]
            everyone = [member.id for member in roster.active if member.id not in at_home]
            were_in = {*everyone, *(self.ids[each] for each in left_since)}
            sharers = [p for p in sharers if p.who in were_in or not p.is_by_weight]
            sharers += [
                Portion(who)
                for who in everyone
                if not split.is_shared_by(who) and who not in split.excluded
            ]
        if len(sharers) > 1:
            daily = (portion.for_one_day for portion in sharers)
            unweighed = (replace(p, weight=None) if p.weight == 1 else p for p in daily)
            sharers = [*await sharing.weighed(self.tx, unweighed, split.period)]
        can_share = sharers and not all(portion.days == 0 for portion in sharers)
        ours = ours.with_sharers(*sharers) if can_share else ours
        return replace(ours, trip_id=trip.id if trip else None)

    def _actor(self, actor_id: int | None, what: str) -> Actor:
        return Actor(actor_id and self.ids[actor_id], f"{what} of group {self.young.group_id}")


async def _undo(young: GroupTransaction, settlement_id: int) -> None:
    """Close it by the machine's own steps, each taken as the party who may take it."""
    pair, left = await Pair.of_settlement(young, settlement_id)
    if left.state is State.CONFIRMED and left.transfer and not left.reversed:
        await pair.reverse(left, left.transfer, None)
    if left.state is State.MARKED_PAID:
        left = await pair.move(left, Step(State.DISPUTED, pair.recipient_id))
    if left.is_open:
        await pair.move(left, Step(State.CANCELLED, pair.payer_id))


def _another(doubt: PossibleDuplicate) -> Verdict:
    return Verdict.ANOTHER
