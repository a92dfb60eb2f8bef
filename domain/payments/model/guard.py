"""The guard: how much one member may pay another, judged by nets and never by a plan."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from domain.core.model.ledger import Account
from domain.core.model.members import Roster
from domain.core.model.money import Currency, Money
from domain.payments.model.refusals import OverGuard


@dataclass(frozen=True, slots=True)
class Position:
    """An account, with the live holds on money that it sends and receives."""

    account: Account
    outgoing_minor: int = 0
    incoming_minor: int = 0

    @property
    def owes_minor(self) -> int:
        return -self.account.free_minor - self.outgoing_minor

    @property
    def is_owed_minor(self) -> int:
        return self.account.free_minor - self.incoming_minor

    @property
    def net_after_holds_minor(self) -> int:
        return self.account.free_minor + self.outgoing_minor - self.incoming_minor

    def plus(self, partner: "Position") -> "Position":
        """Overpay limits do not add up, or a limit set for everyone would grow with a family."""
        account = replace(
            self.account,
            net_minor=self.account.net_minor + partner.account.net_minor,
            set_aside_minor=self.account.set_aside_minor + partner.account.set_aside_minor,
            overpay_minor=max(self.account.overpay_minor, partner.account.overpay_minor),
        )
        return Position(
            account,
            self.outgoing_minor + partner.outgoing_minor,
            self.incoming_minor + partner.incoming_minor,
        )


class Positions:
    """A group's positions in one currency. Any member's id gives that of their whole wallet."""

    def __init__(
        self, currency: Currency, positions: Iterable[Position] = (), roster: Roster | None = None
    ) -> None:
        self.currency = currency
        self.roster = roster or Roster()
        self.by_member = {position.account.member_id: position for position in positions}
        # By holder. A member who shares no wallet is their own.
        self.by_wallet = dict(self.by_member)
        for holder, *partners in self.roster.wallets.values():
            total = self.own(holder.id)
            for partner in partners:
                total = total.plus(self.own(partner.id))
                self.by_wallet.pop(partner.id, None)
            self.by_wallet[holder.id] = total

    def __getitem__(self, member_id: int) -> Position:
        return self.by_wallet.get(self.roster.holder_id(member_id)) or self.own(member_id)

    def own(self, member_id: int) -> Position:
        """The member's personal position, apart from their wallet."""
        return self.by_member.get(member_id) or Position(Account(member_id, self.currency))

    def with_hold(self, payer_id: int, recipient_id: int, minor: int) -> "Positions":
        payer, recipient = self.own(payer_id), self.own(recipient_id)
        changed = (
            replace(payer, outgoing_minor=payer.outgoing_minor + minor),
            replace(recipient, incoming_minor=recipient.incoming_minor + minor),
        )
        return Positions(self.currency, [*self.by_member.values(), *changed], self.roster)

    def room_minor(self, payer_id: int, recipient_id: int) -> int:
        """Negative where an expense has since shrunk the debt below what is on hold."""
        payer, recipient = self[payer_id], self[recipient_id]
        return min(
            payer.owes_minor + payer.account.overpay_minor,
            recipient.is_owed_minor + recipient.account.overpay_minor,
        )

    def payable(self, payer_id: int, recipient_id: int) -> Money:
        """The most that these two can settle with nobody overpaying."""
        minor = min(self[payer_id].owes_minor, self[recipient_id].is_owed_minor)
        return Money(max(minor, 0), self.currency)

    def refusal(
        self, payer_id: int, recipient_id: int, amount: Money, replaced_minor: int = 0
    ) -> OverGuard | None:
        """None if the amount fits. `replaced_minor` is a hold that it would replace."""
        fits_minor = max(self.room_minor(payer_id, recipient_id) + replaced_minor, 0)
        if amount.minor <= fits_minor:
            return None
        rest_minor = self[payer_id].owes_minor + replaced_minor - fits_minor
        others = tuple(
            (member_id, Money(min(rest_minor, position.is_owed_minor), self.currency))
            for member_id, position in self.by_wallet.items()
            if member_id != self.roster.holder_id(recipient_id)
            and min(rest_minor, position.is_owed_minor) > 0
        )
        return OverGuard(
            payer_id,
            recipient_id,
            amount,
            Money(fits_minor, self.currency),
            tuple(sorted(others, key=lambda other: -other[1].minor)),
            Money(self[payer_id].outgoing_minor - replaced_minor, self.currency),
        )
