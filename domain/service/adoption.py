"""Moving a young group's books into those of the group that it turns out to be.

A ledger is never rewritten, so each thing is recorded afresh in the one and undone in the other.
Both works must hold their group's exclusive lock.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from domain.model.doubts import Doubt, Verdict
from domain.model.expenses import Expense, Terms
from domain.model.imports import Stage
from domain.model.ledger import Kind
from domain.model.members import Member, Newcomer, Standing
from domain.model.refusals import Refusal
from domain.model.renumbering import Renumbering
from domain.model.schedules import ORIGIN as SCHEDULE_ORIGIN
from domain.model.settlements import LateReceipt, Settlement, State, Step
from domain.model.splits import Portion
from domain.service import expenses, groups, members, payments, sharing
from domain.service.imports import writing
from domain.service.once import Act
from domain.service.pair import Pair
from domain.service.payments import Payment
from domain.service.posting import lock_and_post
from domain.service.work import Work
from domain.store import due, imports, ledger, schedules, settlements, statements
from domain.store import expenses as expense_rows

# Payments move as settlements, and a merged guest is already counted as their successor.
_MOVED_OTHERWISE = (Kind.PAYMENT, Kind.MERGE)


async def undo_imports(young: Work) -> bool:
    """A file may hold what the older books do, and only a fresh import can tell which rows."""
    done = await imports.at_stage(young, Stage.DONE)
    for each in done:
        await writing.undo(young, Act(None, f"adopted import {each.id}"), each, _unwatched)
    return bool(done)


async def adopt(work: Work, young: Work) -> None:
    """Afterwards the young group's nets are zero, nothing in it falls due, and nobody is in it."""
    group, other = work.group, young.group
    await groups.change_settings(
        work,
        replace(
            group,
            currency=group.currency or other.currency,
            timezone=group.timezone or other.timezone,
        ),
    )
    known = {member.id: (await _counterpart(work, member)).id for member in young.roster}
    ids = {m.id: known[young.roster.successor(m.id).id] for m in young.roster.with_merged}
    move = _Move(work, young, ids)
    await move.expenses()
    await move.other_entries()
    await move.schedules()
    for settlement in await settlements.load_where(young):
        await move.settlement(settlement)
        await _undo(young, settlement.id)
    await due.drop_debt_checks(young)
    for member in list(young.roster):
        await members.change(young, replace(member, user_id=None, standing=Standing.LEFT))


@dataclass(frozen=True, slots=True)
class _Move:
    work: Work
    young: Work
    # From the young group's member ids to the others.
    ids: dict[int, int]

    async def expenses(self) -> None:
        standing = [each for each in await expense_rows.load_where(self.young) if not each.void]
        for _, together in groupby(standing, lambda each: each.origin or each.number):
            await self._record(list(together))
        numbers = [expense.number for expense in standing]
        await expenses.revise(self.young, Act(None, "adopted"), numbers, lambda _: None, "adopted")

    async def _record(self, together: list[Expense]) -> None:
        """With what their message said, so that an edit of it still finds them."""
        first = together[0]
        origin = None if (first.origin or "").startswith(SCHEDULE_ORIGIN) else first.origin
        said = await statements.of_message(self.young, origin) if origin else None
        if said and [line.number for line in said.lines] == [each.number for each in together]:
            said = replace(said, lines=tuple(replace(line, number=None) for line in said.lines))
        else:
            said = None
        stated = [await self._among_everyone(self._translated(each.terms)) for each in together]
        act = self._act(first.author_id, f"expense {first.number}")
        await expenses.record(self.work, act, stated, origin, said)

    async def other_entries(self) -> None:
        entries = await ledger.besides_expenses(self.young)
        reversed_ids = {entry.reverses_id for entry in entries.values()}
        for entry_id, entry in entries.items():
            if not (
                entry.kind in _MOVED_OTHERWISE or entry.reverses_id or entry_id in reversed_ids
            ):
                postings = (replace(p, member_id=self.ids[p.member_id]) for p in entry.postings)
                await lock_and_post(self.work, [replace(entry, postings=tuple(postings))], None)
                await lock_and_post(self.young, [entry.reversal(entry_id)], None)

    async def schedules(self) -> None:
        for schedule in await schedules.unended(self.young, lock=True):
            moved = replace(
                schedule,
                number=await schedules.last_number(self.work) + 1,
                terms=await self._among_everyone(self._translated(schedule.terms)),
                author_id=schedule.author_id and self.ids[schedule.author_id],
                leaver_ids=tuple(self.ids[leaver_id] for leaver_id in schedule.leaver_ids),
            )
            await schedules.save(self.work, moved, self.work.group.zone)
            await schedules.save(self.young, replace(schedule, next_day=None), self.work.group.zone)

    async def settlement(self, moving: Settlement) -> None:
        """The money has really moved, so it counts even where the older nets leave no room."""
        payer_id, recipient_id = self.ids[moving.payer_id], self.ids[moving.recipient_id]
        payment = Payment(payer_id, recipient_id, moving.amount, excess_agreed=True)
        name = f"settlement {moving.id}"
        by_recipient = self._act(moving.recipient_id, name)
        if payer_id == recipient_id or moving.reversed:
            return
        if moving.state is State.CONFIRMED:
            await payments.receive(self.work, by_recipient, payment, _another)
        elif moving.state is State.MARKED_PAID or moving.late_receipt is LateReceipt.AWAITED:
            await payments.claim(self.work, self._act(moving.payer_id, name), payment, _another)
        elif moving.is_open:
            # A request is only a question, and the older nets may show that nothing is owed.
            with suppress(Refusal):
                await payments.request(self.work, by_recipient, payment)

    def _translated(self, terms: Terms) -> Terms:
        trip = self.work.group.trip
        return replace(Renumbering(self.ids, {}).terms(terms), trip_id=trip.id if trip else None)

    async def _among_everyone(self, terms: Terms) -> Terms:
        """In the young group, "everyone" was only those who had spoken since the upgrade."""
        split = terms.split
        if not split.everyone:
            return terms
        missing = [
            Portion(member.id)
            for member in self.work.group.everyone
            if not split.is_shared_by(member.id) and member.id not in split.excluded
        ]
        weighted = [portion for portion in split.sharers if portion.weight is not None]
        plain = [portion for portion in split.sharers if portion.weight is None]
        return terms.with_sharers(
            *weighted, *await sharing.weighed(self.work, [*plain, *missing], split.period)
        )

    def _act(self, actor_id: int | None, what: str) -> Act:
        return Act(actor_id and self.ids[actor_id], f"{what} of group {self.young.group_id}")


async def _counterpart(work: Work, member: Member) -> Member:
    if member.user_id:
        found = await members.recognise(work, member.user_id, member.name, member.username)
    else:
        found = await members.identify(work, Newcomer(member.name, member.username))
    return await members.enrol(work, found) if member.is_active else found


async def _undo(young: Work, settlement_id: int) -> None:
    """By the machine's own edges, each in the name of the party whose step it is."""
    pair, left = await Pair.around(young, settlement_id)
    if left.state is State.CONFIRMED and left.transfer and not left.reversed:
        await pair.reverse(left, left.transfer, None)
    if left.state is State.MARKED_PAID:
        left = await pair.move(left, Step(State.DISPUTED, pair.recipient_id))
    if left.is_open:
        await pair.move(left, Step(State.CANCELLED, pair.payer_id))


async def _unwatched(done: int, total: int) -> None:
    pass


def _another(doubt: Doubt) -> Verdict:
    return Verdict.ANOTHER
