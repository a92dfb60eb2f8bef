"""The people of a group."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

# Of a member's weight. It is stored as a long decimal, from which such a fraction is found again.
LARGEST_DENOMINATOR = 10**6


class Standing(StrEnum):
    ONLOOKER = "onlooker"  # seen in the chat, but has not joined
    ACTIVE = "active"  # part of "everyone"
    LEFT = "left"  # keeps history and debts
    MERGED = "merged"  # a guest who turned out to be another member


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    name: str
    username: str | None = None
    user_id: int | None = None
    standing: Standing = Standing.ACTIVE
    weight: Fraction = Fraction(1)
    merged_into: int | None = None
    # A guest who, by an imported file, is a Telegram user that the chat has not seen yet.
    is_awaited: bool = False
    # They have typed a command or tapped a button in the group's own chat.
    has_spoken: bool = False
    # They asked to be forgotten. Nobody can pay or ask them any more, so they must stay quits.
    is_forgotten: bool = False
    # Members with the same one settle as one. It is the lowest id among them.
    wallet_id: int | None = None

    def __hash__(self) -> int:
        """Members are keys all over the parser, and hashing their weight is slow."""
        return hash(self.id)

    @property
    def is_guest(self) -> bool:
        """A guest has no account in the chat, so others act for them."""
        return self.user_id is None

    @property
    def is_on_telegram(self) -> bool:
        """True also for a guest who has a Telegram account but has not spoken yet."""
        return not self.is_guest or self.username is not None or self.is_awaited

    @property
    def has_joined(self) -> bool:
        return self.standing is not Standing.ONLOOKER

    @property
    def is_active(self) -> bool:
        return self.standing is Standing.ACTIVE

    @property
    def is_insider(self) -> bool:
        """A current member by their own action. Anyone can be named in any group's expense."""
        return self.is_active and self.has_spoken


@dataclass(frozen=True, slots=True)
class Newcomer:
    """Someone who has no member row yet."""

    name: str
    username: str | None = None
    user_id: int | None = None


Person = Member | Newcomer


class Roster:
    """Everyone a group knows, in the order they were first seen."""

    def __init__(self, members: Iterable[Member] = ()) -> None:
        self._by_id = {member.id: member for member in members}

    def __getitem__(self, member_id: int) -> Member:
        return self._by_id[member_id]

    def __contains__(self, member_id: int) -> bool:
        return member_id in self._by_id

    def __iter__(self) -> Iterator[Member]:
        """Merged guests are left out, since only old entries name them."""
        return (member for member in self._by_id.values() if member.merged_into is None)

    @property
    def with_merged(self) -> list[Member]:
        return list(self._by_id.values())

    @property
    def active(self) -> list[Member]:
        return [member for member in self if member.is_active]

    @property
    def forgotten(self) -> list[Member]:
        return [member for member in self._by_id.values() if member.is_forgotten]

    def successor(self, member_id: int) -> Member:
        """The member, or the one they were merged into."""
        member = self[member_id]
        return member if member.merged_into is None else self.successor(member.merged_into)

    def ids_of(self, member_id: int) -> list[int]:
        """The member's id, and those of the guests that they turned out to be."""
        same_id = self.successor(member_id).id
        return [each for each in self._by_id if self.successor(each).id == same_id]

    def is_among(self, member_id: int | None, member_ids: Iterable[int | None]) -> bool:
        """As themselves, or as a guest that they turned out to be."""
        return any(each and self.successor(each).id == member_id for each in member_ids)

    @cached_property
    def wallets(self) -> dict[int, list[Member]]:
        """By wallet id. Each starts with its holder: if possible, a current member on Telegram."""
        found: dict[int, list[Member]] = {}
        shared = ((member.wallet_id, member) for member in self if member.wallet_id)
        for wallet_id, member in shared:
            found.setdefault(wallet_id, []).append(member)
        for members in found.values():
            members.sort(key=lambda m: (not m.is_on_telegram, m.is_guest, not m.is_active, m.id))
        return found

    def wallet(self, member_id: int) -> list[Member]:
        """All who settle as one with the member, who is alone in it if they share no wallet."""
        member = self.successor(member_id)
        return self.wallets[member.wallet_id] if member.wallet_id else [member]

    def wallet_ids(self, member_id: int) -> list[int]:
        return [member.id for member in self.wallet(member_id)]

    def holder_id(self, member_id: int) -> int:
        """The member under whom the wallet's net and its lines of the plan are listed."""
        return self.wallet(member_id)[0].id if self.wallets else member_id

    def share_wallet(self, member_id: int, other_id: int) -> bool:
        return self.successor(other_id) in self.wallet(member_id)

    def adults(self, member_id: int) -> list[Member]:
        """Those of the member's wallet who can pay and confirm for it."""
        return [member for member in self.wallet(member_id) if not member.is_guest]

    def adult_id(self, member_id: int, actor_id: int | None = None) -> int:
        """Who pays or is paid for the member: the actor if of that wallet, and never its guest."""
        adult_ids = [adult.id for adult in self.adults(member_id)] if self.wallets else []
        preferred = (each for each in (actor_id, member_id) if each and each in adult_ids)
        return next(preferred, self.holder_id(member_id))

    def with_user_id(self, user_id: int) -> Member | None:
        return next((member for member in self if member.user_id == user_id), None)

    def with_username(self, username: str) -> Member | None:
        wanted = username.lower()
        return next((m for m in self if m.username and m.username.lower() == wanted), None)

    def including(self, *members: Member) -> "Roster":
        return Roster([*self._by_id.values(), *members])
