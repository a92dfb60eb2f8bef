"""Who asks for a change, and the roles in which they may ask."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from enum import StrEnum

from domain.core.model.members import Member, Roster
from domain.core.model.refusals import AdminsOnly, NotAllowed, Refusal


class Role(StrEnum):
    # Anyone in the group's chat.
    MEMBER = "member"
    ADMIN = "admin"
    # These depend on what is being changed, so its use case works them out.
    SELF = "self"
    AUTHOR = "author"
    PAYER = "payer"
    RECIPIENT = "recipient"
    SHARER = "sharer"
    # Someone who takes part in the books, unlike one who is only in the chat.
    PARTICIPANT = "participant"
    # A sweep, the command line, or what Telegram reports by itself.
    SYSTEM = "system"


@dataclass(frozen=True, slots=True)
class Actor:
    """Who asks, and the idempotency key of their request. The system has no member id."""

    member_id: int | None
    key: str
    # A function, since finding out may take a call to Telegram. It is called only if it matters.
    is_admin: Callable[[], bool] = lambda: False

    @classmethod
    def system(cls, key: str = "") -> "Actor":
        return cls(None, key)

    @property
    def id(self) -> int:
        """For a use case that the system has no right to."""
        assert self.member_id is not None
        return self.member_id


@dataclass(frozen=True, slots=True)
class UserActor:
    """A Telegram user outside any group, who can change only what is their own."""

    user_id: int


class Right:
    """The roles that may make one kind of change."""

    def __init__(self, *roles: Role) -> None:
        self.roles = frozenset(roles)

    def allows(self, actor: Actor, held: Set[Role] = frozenset()) -> bool:
        """`held` are the actor's roles in the thing that is being changed."""
        if actor.member_id is None:
            return Role.SYSTEM in self.roles
        is_enough = not self.roles.isdisjoint({Role.MEMBER, *held})
        return is_enough or (Role.ADMIN in self.roles and actor.is_admin())

    def require(
        self, actor: Actor, held: Set[Role] = frozenset(), refusal: Refusal | None = None
    ) -> None:
        if not self.allows(actor, held):
            raise refusal or (AdminsOnly() if Role.ADMIN in self.roles else NotAllowed())


def roles_of(
    actor_id: int | None, payer_id: int, recipient_id: int, roster: Roster, *, confirming: bool
) -> set[Role]:
    """The actor's roles in a payment, in person, for their wallet or as a guest's stand-in."""
    if actor_id is None:
        return {Role.SYSTEM}
    actor = roster[actor_id]
    payer, recipient = roster.successor(payer_id), roster.successor(recipient_id)
    roles = set()
    if _acts_for(actor, payer, recipient, roster):
        roles.add(Role.PAYER)
    # Nobody in a wallet answers for someone whom it pays. A payer who settles alone may, but
    # never says yes for someone on Telegram, who can answer in person.
    is_barred = (
        actor != recipient
        and actor in roster.wallet(payer.id)
        and (payer.wallet_id is not None or (confirming and recipient.is_on_telegram))
    )
    if _acts_for(actor, recipient, payer, roster) and not is_barred:
        roles.add(Role.RECIPIENT)
    return roles


def stand_ins(guest: Member, other_party: Member, roster: Roster) -> list[Member]:
    """Any current member in the chat outside the other party's wallet; failing that, that party.

    A guest in a wallet needs none, since its adults answer.
    """
    if not guest.is_guest or _adults_for(guest, other_party, roster):
        return []
    other_side = roster.wallet(other_party.id)
    neutral = [m for m in roster.active if not m.is_guest and m not in other_side]
    return neutral or [roster[roster.adult_id(other_party.id)]]


def _adults_for(party: Member, other_party: Member, roster: Roster) -> list[Member]:
    """Between two members of one wallet, each speaks only for themselves."""
    return [] if roster.share_wallet(party.id, other_party.id) else roster.adults(party.id)


def _acts_for(actor: Member, party: Member, other_party: Member, roster: Roster) -> bool:
    return (
        actor == party
        or actor in _adults_for(party, other_party, roster)
        or actor in stand_ins(party, other_party, roster)
    )
