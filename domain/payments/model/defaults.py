"""What a payment command means when it leaves out the person, the currency or the amount."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.payments.model.balances import Balances
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.plan import Plan
from domain.payments.model.refusals import InsideWallet, NothingToPay, PaymentToSelf
from domain.payments.model.settlements import OPEN_STATES, State


class Purpose(Enum):
    PAY = auto()
    RECEIVE = auto()
    REQUEST = auto()
    FORGIVE = auto()


@dataclass(frozen=True)
class PaymentDefaults:
    member_id: int
    purpose: Purpose
    group: Group
    balances: Balances
    plan: Plan

    def parties(self, other_id: int) -> tuple[int, int]:
        """The payer and the recipient."""
        if other_id == self.member_id:
            raise PaymentToSelf
        is_payer = self.purpose is Purpose.PAY
        parties = (self.member_id, other_id) if is_payer else (other_id, self.member_id)
        if self.group.roster.share_wallet(*parties):
            raise InsideWallet(*parties)
        return parties

    def counterparties(self) -> Iterator[tuple[int, Currency]]:
        """Each wallet, by its holder, and currency in which something is owed or open."""
        roster = self.group.roster
        holder_ids = dict.fromkeys(roster.holder_id(member.id) for member in roster)
        others = (each for each in holder_ids if each != roster.holder_id(self.member_id))
        return ((other, currency) for other in others for currency in self._owed_in(other))

    def currencies(self, other_id: int, *, has_amount: bool) -> list[Currency]:
        """Those that are owed. A stated amount may otherwise be in any that the group uses."""
        owed = self._owed_in(other_id)
        if not owed and not has_amount:
            raise NothingToPay(*self.parties(other_id))
        return owed or sorted({*self.balances.positions, *filter(None, [self.group.currency])})

    def amount(self, other_id: int, currency: Currency) -> Money | None:
        """What is open, else what the plan says, else the most that fits."""
        pair, balances = self.parties(other_id), self.balances
        # A new request is for what is owed now, unless a claim is waiting.
        states = (State.MARKED_PAID,) if self.purpose is Purpose.REQUEST else OPEN_STATES
        known = [s.amount for s in balances.between(*pair) if s.state in states]
        expired = [s.amount for s in reversed(balances.unconfirmed_between(*pair))]
        holders = tuple(map(self.group.roster.holder_id, pair))
        lines = (
            each for each in self.plan.get(currency, ()) if (each.payer, each.recipient) == holders
        )
        left = [*(Money(line.minor, currency) for line in lines), *balances.left_to_pay(*pair)]
        amounts = {
            Purpose.PAY: [*known, *left, *expired],
            Purpose.RECEIVE: [*known, *expired, *left],
            Purpose.REQUEST: [*known, *left],
            Purpose.FORGIVE: [*left, *balances.payable(*pair)],
        }[self.purpose]
        return next((amount for amount in amounts if amount.currency == currency), None)

    def amounts(self, other_id: int, currency: Currency) -> list[Money]:
        """The default amount and, for a payer, those of their expired claims."""
        amounts = [self.amount(other_id, currency)]
        if self.purpose is Purpose.PAY:
            claims = self.balances.unconfirmed_between(*self.parties(other_id))
            amounts += (claim.amount for claim in claims if claim.amount.currency == currency)
        return list(dict.fromkeys(filter(None, amounts)))

    def only_line(self, other_id: int) -> UnpaidLine | None:
        """An unpaid line between the two, if they have nothing else to settle."""
        holder = self.group.roster.holder_id
        holders = tuple(map(holder, self.parties(other_id)))
        theirs = (
            line
            for line in self.balances.lines_to_pay
            if (holder(line.payer_id), holder(line.recipient_id)) == holders
        )
        return None if self._owed_in(other_id) else next(theirs, None)

    def _owed_in(self, other_id: int) -> list[Currency]:
        pair = self.parties(other_id)
        amounts = [*self.balances.payable(*pair), *(s.amount for s in self.balances.between(*pair))]
        return sorted({amount.currency for amount in amounts})
