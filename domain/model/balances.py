"""Where a group stands: nets, holds and unfinished settlements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.model.guard import Positions
from domain.model.money import Currency, Money
from domain.model.settlements import Settlement


@dataclass(frozen=True, slots=True)
class Balances:
    positions: Mapping[Currency, Positions]
    unfinished: Sequence[Settlement]
    now: datetime

    @property
    def nets(self) -> dict[Currency, dict[int, Money]]:
        """By currency and member, without the zeros."""
        nets = {
            currency: {
                member_id: position.account.net
                for member_id, position in positions.by_member.items()
                if position.account.net_minor
            }
            for currency, positions in self.positions.items()
        }
        return {currency: members for currency, members in nets.items() if members}

    @property
    def on_hold(self) -> list[Settlement]:
        return [s for s in self.unfinished if s.transfer and not s.transfer.is_overdue(self.now)]

    @property
    def unconfirmed(self) -> list[Settlement]:
        """Claims whose hold has ended, swept or not, while their debt stands."""
        return [
            claim
            for claim in self.unfinished
            if (claim.transfer.is_overdue(self.now) if claim.transfer else not claim.is_open)
            and self.positions[claim.amount.currency].has_debt(claim.payer_id, claim.recipient_id)
        ]

    def of(self, member_id: int) -> list[Money]:
        return [members[member_id] for members in self.nets.values() if member_id in members]

    def between(self, payer_id: int, recipient_id: int) -> list[Settlement]:
        pair = (payer_id, recipient_id)
        return [s for s in self.unfinished if (s.payer_id, s.recipient_id) == pair]

    def payable(self, payer_id: int, recipient_id: int) -> list[Money]:
        """The most that these two can settle, in each currency where that is anything."""
        amounts = (each.payable(payer_id, recipient_id) for each in self.positions.values())
        return [amount for amount in amounts if amount.minor]

    def left_to_pay_minor(self, payer_id: int, currency: Currency) -> int:
        """What a member owes, less what they say is paid already."""
        claims = self._unconfirmed_from(payer_id, currency)
        return self.positions[currency][payer_id].owes_minor - sum(c.amount.minor for c in claims)

    def worth_a_reminder(self, payer_id: int, recipient_id: int) -> list[Money]:
        """What is payable, less what the payer says is paid already."""
        amounts = []
        for currency in (amount.currency for amount in self.payable(payer_id, recipient_id)):
            claims = self._unconfirmed_from(payer_id, currency)
            to_them = sum(c.amount.minor for c in claims if c.recipient_id == recipient_id)
            minor = min(
                self.left_to_pay_minor(payer_id, currency),
                self.positions[currency][recipient_id].is_owed_minor - to_them,
            )
            if minor > 0:
                amounts.append(Money(minor, currency))
        return amounts

    def _unconfirmed_from(self, payer_id: int, currency: Currency) -> list[Settlement]:
        return [
            claim
            for claim in self.unconfirmed
            if claim.payer_id == payer_id and claim.amount.currency == currency
        ]
