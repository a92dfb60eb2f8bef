"""All that happens between a payer and a recipient in one currency, under their locks.

A pair covers both wallets, so it knows the payments of each party's partners too. A settlement
still names two people, and its postings are theirs.

The pair of a collection's line knows only that line's payments, and its guard is the line's amount.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from domain.core.model.ledger import Entry, Kind, movement
from domain.core.model.members import Roster
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import Refusal
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction
from domain.core.store import ledger, locks
from domain.payments.model.guard import Positions
from domain.payments.model.matching import CountedPayment
from domain.payments.model.refusals import InsideWallet, OverLine, PaymentToSelf
from domain.payments.model.settlements import (
    Effect,
    LateReceipt,
    Settlement,
    SettlementChanged,
    State,
    Step,
    StepContext,
    advance,
)
from domain.payments.model.transfers import FailureReason, Transfer, TransferState
from domain.payments.store import balances as accounts
from domain.payments.store import history, lines, settlements, transfers
from domain.payments.store.settlements import Sides

_RESERVING = (Effect.RESERVE, Effect.REPLACE, Effect.RESERVE_AND_CAPTURE)
_FAILURE_ON = {
    State.DISPUTED: FailureReason.DISPUTED,
    State.CANCELLED: FailureReason.CANCELLED,
    State.MARKED_PAID: FailureReason.REPLACED,
}


def sides_of(roster: Roster, payer_id: int, recipient_id: int) -> Sides:
    """The ids in each party's wallet, with those of the guests that were merged into them."""
    payer_ids, recipient_ids = (
        [each for member_id in roster.wallet_ids(party) for each in roster.ids_of(member_id)]
        for party in (payer_id, recipient_id)
    )
    return payer_ids, recipient_ids


async def lock_pairs(tx: GroupTransaction, *pairs: tuple[int, int]) -> None:
    """One lock covers all members of two wallets."""
    wallet_ids = tx.roster.wallet_ids
    await locks.pairs(tx, *((min(wallet_ids(one)), min(wallet_ids(other))) for one, other in pairs))


@dataclass
class Pair:
    tx: GroupTransaction
    payer_id: int
    recipient_id: int
    currency: Currency
    accounts: LockedAccounts
    # The two wallets' open settlements and awaited claims, by id.
    unfinished: dict[int, Settlement]
    collection_id: int | None = None
    # What was left of the line when the locks were taken, less what has been captured since.
    line_minor: int = 0

    @classmethod
    async def lock(
        cls,
        tx: GroupTransaction,
        payer_id: int,
        recipient_id: int,
        currency: Currency,
        collection_id: int | None = None,
    ) -> Self:
        """Take the locks, then read the clock, and expire the pair's overdue holds."""
        payer_id = tx.roster.successor(payer_id).id
        recipient_id = tx.roster.successor(recipient_id).id
        if payer_id == recipient_id:
            raise PaymentToSelf
        await lock_pairs(tx, (payer_id, recipient_id))
        locked = await LockedAccounts.take(tx, [(payer_id, currency), (recipient_id, currency)])
        sides = sides_of(tx.roster, payer_id, recipient_id)
        line_minor = 0
        if collection_id:
            sides = tx.roster.ids_of(payer_id), sides[1]
            line_minor = await lines.left_minor(tx, collection_id, payer_id)
        found = await settlements.unfinished_between(tx, sides, currency, collection_id)
        by_id = {s.id: s for s in found}
        pair = cls(tx, payer_id, recipient_id, currency, locked, by_id, collection_id, line_minor)
        for claim in found:
            if claim.transfer and claim.transfer.is_overdue(tx.now):
                await pair.move(claim, Step(State.EXPIRED, None))
        return pair

    @classmethod
    async def of_settlement(
        cls, tx: GroupTransaction, settlement_id: int
    ) -> tuple[Self, Settlement]:
        """The pair of a settlement, and the settlement as it stands under the locks."""
        # Its two wallets and its currency never change, so they can be read before the locks.
        seen = await settlements.find(tx, settlement_id)
        pair = await cls.lock(tx, *seen.parties, seen.amount.currency, seen.collection_id)
        return pair, pair.unfinished.get(seen.id) or await settlements.find(tx, seen.id)

    @property
    def open(self) -> Settlement | None:
        """That of these two people, or else one of their partners'."""
        return self.own or next((s for s in self.unfinished.values() if s.is_open), None)

    @property
    def own(self) -> Settlement | None:
        """The open settlement of these very two people."""
        parties = self.payer_id, self.recipient_id
        opened = (s for s in self.unfinished.values() if s.is_open)
        return next((s for s in opened if s.parties == parties), None)

    @property
    def waiting(self) -> list[Settlement]:
        return [s for s in self.unfinished.values() if s.state is State.MARKED_PAID]

    @property
    def sides(self) -> Sides:
        return sides_of(self.tx.roster, self.payer_id, self.recipient_id)

    @property
    def awaited(self) -> list[Settlement]:
        return [s for s in self.unfinished.values() if not s.is_open]

    @property
    def claims(self) -> list[Settlement]:
        """What the payer says is paid: waiting, disputed or awaited."""
        return [s for s in self.unfinished.values() if s.state is not State.REQUESTED]

    @property
    def open_claims(self) -> list[Settlement]:
        """Waiting or disputed. Only partners in a wallet can have more than one."""
        return [s for s in self.claims if s.is_open]

    @property
    def has_debt(self) -> bool:
        """Whether the nets, holds aside, leave anything to pay."""
        if self.collection_id:
            return self.line_minor > 0
        return self._net(self.payer_id).minor < 0 < self._net(self.recipient_id).minor

    def require_two_wallets(self) -> None:
        if self.tx.roster.share_wallet(self.payer_id, self.recipient_id):
            raise InsideWallet(self.payer_id, self.recipient_id)

    def new(self, amount: Money) -> Settlement:
        parties, now = (self.payer_id, self.recipient_id), self.tx.now
        return Settlement(*parties, amount, now, now, collection_id=self.collection_id)

    async def positions(self) -> Positions:
        return (await accounts.positions(self.tx, self.tx.now, self.tx.roster))[self.currency]

    async def payable(self) -> Money:
        if self.collection_id:
            return Money(self.line_minor, self.currency)
        return (await self.positions()).payable(self.payer_id, self.recipient_id)

    async def counted_since(self, since: datetime) -> list[CountedPayment]:
        return await history.counted_since(self.tx, *self.sides, self.currency, since)

    async def is_contested(self, amount: Money) -> bool:
        return await history.is_contested(self.tx, *self.sides, amount)

    async def predecessors(self, successor: Settlement, status: LateReceipt) -> list[Settlement]:
        """The expired claims with this status that it replaced."""
        found = await settlements.predecessors(self.tx, successor.id)
        return [expired for expired in found if expired.late_receipt is status]

    async def move(self, before: Settlement, step: Step) -> Settlement:
        """Take one step of the settlement machine, and the transfer's steps that go with it."""
        tx = self.tx
        context = StepContext(tx.now, tx.timings, tx.roster, self.has_debt)
        after, effect = advance(before, step, context)
        excess_minor = 0
        if effect is Effect.MUST_FIT or effect in _RESERVING:
            excess_minor = await self.guard(before, after.amount, step)
        elif effect is Effect.CAPTURE:
            self._require_postable(after, after.amount, step)

        # Nothing below may refuse: a refusal's transaction commits.
        after = await settlements.save(tx, after)
        transfer = before.transfer
        if transfer and effect in (Effect.RELEASE, Effect.REPLACE):
            await self._release(transfer, step)
            transfer = None
        if effect in _RESERVING:
            transfer = await self._reserve(after, excess_minor, step)
        if transfer and step.to is State.CONFIRMED:
            transfer = await self._capture(transfer, after, step)
            self.line_minor = max(self.line_minor - after.amount.minor, 0)
        if step.to is State.DISPUTED and not self.has_debt:
            await settlements.queue_debt_check(tx, after.id)
        return self._changed(before, replace(after, transfer=transfer), step.cause)

    async def guard(self, settlement: Settlement, amount: Money, step: Step) -> int:
        """Returns the agreed excess. A refused payment leaves a failed transfer behind."""
        self.require_two_wallets()
        self._require_postable(settlement, amount, step)
        room_minor, refusal = await self._room(settlement, amount, step)
        if refusal is None:
            return 0
        if step.to is State.REQUESTED:
            raise refusal
        if step.excess_agreed:
            return amount.minor - room_minor
        tried = await transfers.initiate(self.tx, settlement, amount, 0, step.actor_id, self.tx.now)
        await self._move_transfer(
            tried, TransferState.FAILED, step.actor_id, failure=FailureReason.REFUSED
        )
        raise refusal

    async def settle_if_due(self, settlement: Settlement) -> Settlement:
        transfer = settlement.transfer
        if transfer and transfer.state is TransferState.POSTED and transfer.is_overdue(self.tx.now):
            transfer = await self._move_transfer(transfer, TransferState.SETTLED, None)
        return replace(settlement, transfer=transfer)

    async def reverse(self, before: Settlement, transfer: Transfer, actor_id: int | None) -> None:
        """Post the compensating entry. The settlement stays confirmed, and shows as reversed."""
        assert transfer.entry_id is not None
        entry = (await ledger.load(self.tx, [transfer.entry_id]))[transfer.entry_id]
        await self.accounts.post([entry.reversal(transfer.entry_id)], actor_id)
        transfer = await self._move_transfer(transfer, TransferState.REVERSED, actor_id)
        await self.amend(
            before,
            reversed=True,
            version=before.version + 1,
            transfer=transfer,
            changed_by=actor_id,
            changed_at=self.tx.now,
        )

    async def amend(self, before: Settlement, **changes: Any) -> Settlement:
        """Change fields other than the state and the amount, which only `move` changes."""
        return self._changed(before, await settlements.save(self.tx, replace(before, **changes)))

    async def close_expired(self, expired: Settlement, counted_id: int | None) -> None:
        """Record that an expired claim was counted as the settlement `counted_id`."""
        await self.amend(expired, late_receipt=LateReceipt.USED, successor_id=counted_id)

    async def withdraw(self, claim: Settlement) -> None:
        """Take back a claim that has ended, and all the expired ones that it replaced."""
        if claim.state is State.EXPIRED:
            await self.amend(claim, late_receipt=LateReceipt.WITHDRAWN)
        for expired in await self.predecessors(claim, LateReceipt.OFFERED):
            await self.withdraw(expired)

    async def _room(
        self, settlement: Settlement, amount: Money, step: Step
    ) -> tuple[int, Refusal | None]:
        """The most that this settlement may come to, and the refusal if the amount is more."""
        if self.collection_id:
            held_minor = sum(s.amount.minor for s in self.waiting if s.id != settlement.id)
            room_minor = self.line_minor - held_minor
            over = OverLine(self.payer_id, Money(max(room_minor, 0), self.currency))
            return room_minor, over if amount.minor > room_minor else None
        positions, parties = await self.positions(), (self.payer_id, self.recipient_id)
        replaced_minor = settlement.transfer.amount.minor if settlement.transfer else 0
        if refusal := positions.refusal(*parties, amount, replaced_minor):
            refusal.added = step.added
        return positions.room_minor(*parties) + replaced_minor, refusal

    async def _reserve(self, settlement: Settlement, excess_minor: int, step: Step) -> Transfer:
        tx, amount = self.tx, settlement.amount
        new = await transfers.initiate(tx, settlement, amount, excess_minor, step.actor_id, tx.now)
        return await self._move_transfer(
            new, TransferState.FUNDS_RESERVED, step.actor_id, expires_at=tx.now + tx.timings.hold
        )

    async def _release(self, hold: Transfer, step: Step) -> None:
        if step.to is State.EXPIRED:
            await self._move_transfer(hold, TransferState.EXPIRED, None)
        else:
            failure = _FAILURE_ON[step.to]
            await self._move_transfer(hold, TransferState.FAILED, step.actor_id, failure=failure)

    async def _capture(self, hold: Transfer, settlement: Settlement, step: Step) -> Transfer:
        """No guard here: the money has really moved, even if the debt has shrunk since."""
        tx, amount = self.tx, settlement.amount
        [entry_id] = await self.accounts.post([self._payment(settlement, amount)], step.actor_id)
        time_to_undo = tx.timings.hold if step.automatic else tx.timings.cancel_window
        return await self._move_transfer(
            hold,
            TransferState.POSTED,
            step.actor_id,
            captured_minor=amount.minor,
            entry_id=entry_id,
            automatic=step.automatic,
            settles_at=tx.now + time_to_undo,
        )

    def _require_postable(self, settlement: Settlement, amount: Money, step: Step) -> None:
        self.accounts.after([self._payment(settlement, amount)], step.actor_id)

    def _payment(self, settlement: Settlement, amount: Money) -> Entry:
        payer_id, recipient_id = (self.tx.roster.successor(each).id for each in settlement.parties)
        return movement(Kind.PAYMENT, self.tx.today, payer_id, recipient_id, amount)

    async def _move_transfer(
        self, transfer: Transfer, state: TransferState, actor_id: int | None, **changes: Any
    ) -> Transfer:
        transfer.require_edge_to(state)
        moved = replace(transfer, state=state, **changes)
        await transfers.save(self.tx, moved, actor_id, self.tx.now)
        return moved

    def _changed(
        self, before: Settlement, after: Settlement, cause: Kind | None = None
    ) -> Settlement:
        self.unfinished.pop(after.id, None)
        if after.is_open or after.late_receipt is LateReceipt.AWAITED:
            self.unfinished[after.id] = after
        nets = self._net(self.payer_id), self._net(self.recipient_id)
        self.tx.events.append(SettlementChanged(before, after, *nets, cause))
        return after

    def _net(self, member_id: int) -> Money:
        return self.accounts.free_net(member_id, self.currency)
