"""Where a group stands: nets, holds and unfinished settlements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from domain.core.model.members import Roster
from domain.core.model.money import Currency, Money
from domain.payments.model.guard import Positions
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.settlements import Settlement, State


@dataclass(frozen=True)
class Balances:
    positions: Mapping[Currency, Positions]
    unfinished: Sequence[Settlement]
    now: datetime
    roster: Roster
    # Of collections and the pot. Their unfinished payments are not in `unfinished`.
    lines: Sequence[UnpaidLine]
    line_payments: Sequence[Settlement]

    @cached_property
    def nets(self) -> dict[Currency, dict[int, Money]]:
        """By currency and wallet's holder, without the zeros."""
        nets = {
            currency: {
                member_id: position.account.net
                for member_id, position in positions.by_wallet.items()
                if position.account.net_minor
            }
            for currency, positions in self.positions.items()
        }
        return {currency: members for currency, members in nets.items() if members}

    @property
    def sets_aside(self) -> bool:
        """Whether the nets include anything that the plan leaves out."""
        wallets = (p for each in self.positions.values() for p in each.by_wallet.values())
        return any(position.account.set_aside_minor for position in wallets)

    @property
    def free_currencies(self) -> list[Currency]:
        """Those in which something is owed that is not set aside."""
        return [
            currency
            for currency, positions in self.positions.items()
            if any(position.account.free_minor for position in positions.by_wallet.values())
        ]

    @property
    def all_unfinished(self) -> list[Settlement]:
        return [*self.unfinished, *self.line_payments]

    @property
    def line_claims(self) -> list[Settlement]:
        """Unanswered, whether or not their hold has ended."""
        return [s for s in self.line_payments if s.state is not State.DISPUTED]

    @cached_property
    def lines_to_pay(self) -> list[UnpaidLine]:
        """Without those that are said to be paid."""
        claimed = {(claim.collection_id, claim.payer_id) for claim in self.line_claims}
        return [line for line in self.lines if (line.collection_id, line.payer_id) not in claimed]

    @property
    def on_hold(self) -> list[Settlement]:
        return [s for s in self.unfinished if s.transfer and not s.transfer.is_overdue(self.now)]

    @cached_property
    def unconfirmed(self) -> list[Settlement]:
        """Unanswered claims whose hold has ended, even if no sweep has expired them yet."""
        return [
            claim
            for claim in self.unfinished
            if (claim.transfer.is_overdue(self.now) if claim.transfer else not claim.is_open)
        ]

    @property
    def claims(self) -> list[Settlement]:
        return [*self.on_hold, *self.unconfirmed]

    @cached_property
    def outstanding(self) -> Mapping[Currency, Positions]:
        """What is left to pay once all that is said to be paid is taken off.

        Every amount that someone is asked to pay comes from here. An unconfirmed claim counts as
        a hold, even beyond its payer's debt, so that others are not asked to pay the same money.
        """
        outstanding = dict(self.positions)
        for claim in self.unconfirmed:
            positions = outstanding[claim.amount.currency]
            outstanding[claim.amount.currency] = positions.with_hold(
                claim.payer_id, claim.recipient_id, claim.amount.minor
            )
        return outstanding

    def own(self, member_id: int) -> list[Money]:
        """The member's personal nets, which they would take out of a wallet."""
        accounts = (positions.own(member_id).account for positions in self.positions.values())
        return [account.net for account in accounts if account.net_minor]

    def of(self, member_id: int) -> list[Money]:
        """The nets of the member's wallet."""
        accounts = (positions[member_id].account for positions in self.positions.values())
        return [account.net for account in accounts if account.net_minor]

    def in_pot(self, member_id: int, currency: Currency) -> Money:
        """The part of the wallet's net that the open pot sets aside. Collections set the rest."""
        wallet_ids = self.roster.wallet_ids(member_id)
        in_collections_minor = sum(
            line.left.minor * ((line.recipient_id in wallet_ids) - (line.payer_id in wallet_ids))
            for line in self.lines
            if not line.is_pot and line.left.currency == currency
        )
        account = self.positions[currency][member_id].account
        return Money(account.set_aside_minor - in_collections_minor, currency)

    def between(self, payer_id: int, recipient_id: int) -> list[Settlement]:
        """From anyone in the payer's wallet to anyone in the recipient's."""
        holder = self.roster.holder_id
        pair = holder(payer_id), holder(recipient_id)
        return [s for s in self.unfinished if (holder(s.payer_id), holder(s.recipient_id)) == pair]

    def claimed_between(self, payer_id: int, recipient_id: int) -> list[Settlement]:
        """The unanswered or disputed claims from one wallet to another, also for lines."""
        share_wallet = self.roster.share_wallet
        return [
            claim
            for claim in self.all_unfinished
            if claim.state is not State.REQUESTED
            and share_wallet(claim.payer_id, payer_id)
            and share_wallet(claim.recipient_id, recipient_id)
        ]

    def unconfirmed_between(self, payer_id: int, recipient_id: int) -> list[Settlement]:
        return [s for s in self.between(payer_id, recipient_id) if s in self.unconfirmed]

    def waiting_claim(
        self, payer_id: int, recipient_id: int, currency: Currency
    ) -> Settlement | None:
        claims = (s for s in self.between(payer_id, recipient_id) if s in self.on_hold)
        return next((claim for claim in claims if claim.amount.currency == currency), None)

    def payable(self, payer_id: int, recipient_id: int) -> list[Money]:
        """The most that these two can settle, in each currency where it is above zero."""
        return _payable(self.positions, payer_id, recipient_id)

    def left_to_pay(self, payer_id: int, recipient_id: int) -> list[Money]:
        """What is payable, less what is said to be paid."""
        return _payable(self.outstanding, payer_id, recipient_id)

    def left_in_all(self, payer_id: int, currency: Currency) -> Money:
        return Money(max(self.outstanding[currency][payer_id].owes_minor, 0), currency)


def _payable(
    positions: Mapping[Currency, Positions], payer_id: int, recipient_id: int
) -> list[Money]:
    amounts = (each.payable(payer_id, recipient_id) for each in positions.values())
    return [amount for amount in amounts if amount.minor]
