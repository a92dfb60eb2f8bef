"""Who may join a wallet, whose word it takes, and who stays in it when someone leaves."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from domain.core.model import limits
from domain.core.model.actors import Role
from domain.core.model.events import Event
from domain.core.model.members import Member, Roster, Standing
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal


class WalletRefusal(Refusal):
    pass


class NobodyToInvite(WalletRefusal, code="wallets.nobody_to_invite"):
    pass


class WalletTooLarge(WalletRefusal, code="wallets.too_large"):
    pass


class InAnotherWallet(WalletRefusal, code="wallets.in_another_wallet"):
    member_id: int


class HasNoWallet(WalletRefusal, code="wallets.has_no_wallet"):
    pass


class NotInWallet(WalletRefusal, code="wallets.not_in_wallet"):
    member_id: int


class OnlyTheyCanLeave(WalletRefusal, code="wallets.only_they_can_leave"):
    member_id: int


class InvitationIsClosed(WalletRefusal, code="wallets.invitation_is_closed"):
    pass


class InvitationAwaits(WalletRefusal, code="wallets.invitation_awaits"):
    """These members must answer in person or, with none, someone outside the wallet."""

    member_ids: tuple[int, ...]


class WalletIsSettling(WalletRefusal, code="wallets.is_settling"):
    payer_id: int
    recipient_id: int
    amount: Money


@dataclass(frozen=True, slots=True)
class Invitation:
    """Those on Telegram join together, once all have agreed. A guest also needs an outsider.

    The wallet could gain by taking in a guest's balance, so its own word is not enough.
    """

    sender_id: int
    # The sender's wallet when it was sent.
    member_ids: Sequence[int]
    invited_ids: Sequence[int]
    agreed_ids: Sequence[int] = ()
    id: int = 0

    @property
    def everyone(self) -> list[int]:
        return [*self.member_ids, *self.invited_ids]

    def yet_to_join(self, roster: Roster) -> list[int]:
        return [each for each in self.invited_ids if not roster.share_wallet(self.sender_id, each)]

    def awaited_ids(self, roster: Roster) -> tuple[int, ...]:
        """Those who have yet to answer in person."""
        return tuple(each for each in self._unagreed(roster) if roster[each].is_on_telegram)

    def unwitnessed_ids(self, roster: Roster) -> list[int]:
        """The guests who wait for an outsider. None does if there is no outsider on Telegram."""
        outsiders = (member for member in roster.active if member.id not in self.everyone)
        if not any(member.is_on_telegram for member in outsiders):
            return []
        return [each for each in self._unagreed(roster) if not roster[each].is_on_telegram]

    def ready_ids(self, roster: Roster) -> list[int]:
        """Those who can join now."""
        held_back = self.unwitnessed_ids(roster)
        joining = [each for each in self.yet_to_join(roster) if each not in held_back]
        return [] if self.awaited_ids(roster) else joining

    def is_current(self, roster: Roster) -> bool:
        """Nobody may be drawn into a wallet with other people than its card names."""
        wallet_ids = set(roster.wallet_ids(self.sender_id))
        named = [roster[each] for each in self.everyone]
        return (
            set(self.member_ids) <= wallet_ids
            and {adult.id for adult in roster.adults(self.sender_id)} <= set(self.everyone)
            and not any(member.merged_into or member.is_forgotten for member in named)
        )

    def roles_of(self, member: Member) -> set[Role]:
        if member.id in self.everyone:
            return {Role.SELF}
        return {Role.PARTICIPANT} if member.has_joined else set()

    def agreed_by(self, actor_id: int, roster: Roster) -> "Invitation":
        """A tap that adds nothing is refused, unless all is agreed and only the joining is left."""
        awaited_ids = self.awaited_ids(roster)
        if actor_id in awaited_ids:
            agreed_ids = [actor_id]
        else:
            agreed_ids = [] if actor_id in self.everyone else self.unwitnessed_ids(roster)
        if not agreed_ids and not self.ready_ids(roster):
            raise InvitationAwaits(awaited_ids)
        return replace(self, agreed_ids=[*self.agreed_ids, *agreed_ids])

    def _unagreed(self, roster: Roster) -> list[int]:
        return [each for each in self.yet_to_join(roster) if each not in self.agreed_ids]


@dataclass(frozen=True, slots=True)
class Parting:
    """What leaving a wallet comes to."""

    # The personal nets of each one who will settle alone.
    alone: Mapping[int, Sequence[Money]]
    staying_ids: Sequence[int]
    staying_nets: Sequence[Money]


@dataclass(frozen=True, slots=True)
class FormerWallet:
    """A wallet as it was until someone left it. Any of them may still report its payments."""

    member_ids: Sequence[int]
    ended_at: datetime


class InvitationChanged(Event):
    invitation: Invitation
    is_new: bool = False
    declined_by: int | None = None


class WalletLeft(Event):
    parting: Parting


def require_room(roster: Roster, sender_id: int, joining_ids: Collection[int]) -> None:
    if len(roster.wallet(sender_id)) + len(joining_ids) > limits.WALLET_MEMBERS:
        raise WalletTooLarge
    for member_id in joining_ids:
        if roster[member_id].wallet_id:
            raise InAnotherWallet(member_id)


def require_may_take_out(roster: Roster, actor_id: int, leaver_id: int) -> None:
    """Oneself, or a partner who cannot ask in the chat: a guest, or one who has left the group."""
    leaver = roster[leaver_id]
    if not roster[actor_id].wallet_id:
        raise HasNoWallet
    if not roster.share_wallet(actor_id, leaver_id):
        raise NotInWallet(leaver_id)
    if leaver_id != actor_id and not (leaver.is_guest or leaver.standing is Standing.LEFT):
        raise OnlyTheyCanLeave(leaver_id)


def staying_without(roster: Roster, leaver_id: int) -> list[int]:
    """A wallet ends when only one is left in it, or only guests."""
    rest = [member for member in roster.wallet(leaver_id) if member.id != leaver_id]
    goes_on = len(rest) > 1 and any(member.is_on_telegram for member in rest)
    return [member.id for member in rest] if goes_on else []
