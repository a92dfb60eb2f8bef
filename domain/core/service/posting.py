"""The one path by which entries reach the ledger."""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

from domain.core.model import limits
from domain.core.model.ledger import Account, AccountKey, Entry, net_changes
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import MemberIsForgotten, NetTooLarge
from domain.core.service.transaction import GroupTransaction
from domain.core.store import accounts as account_store
from domain.core.store import ledger, locks


@dataclass
class LockedAccounts:
    """Accounts that this transaction has locked. A merged guest's account is their successor's."""

    tx: GroupTransaction
    accounts: dict[AccountKey, Account]

    @classmethod
    async def take(cls, tx: GroupTransaction, keys: Iterable[AccountKey]) -> Self:
        """Without the exclusive lock, take all accounts in one call, so as not to deadlock.

        Each member's whole wallet is locked, since the guard reads the sum of its accounts.
        """
        wallet_ids = tx.roster.wallet_ids
        wanted = {
            (each, currency) for member_id, currency in keys for each in wallet_ids(member_id)
        }
        accounts, tx.now = await locks.accounts(tx, wanted)
        return cls(tx, accounts)

    def of(self, member_id: int, currency: Currency) -> Account:
        return self.accounts[self.tx.roster.successor(member_id).id, currency]

    def free_net(self, member_id: int, currency: Currency) -> Money:
        """Of the member's whole wallet, without what is set aside."""
        accounts = (self.of(each, currency) for each in self.tx.roster.wallet_ids(member_id))
        return Money(sum(account.free_minor for account in accounts), currency)

    async def post(self, entries: Sequence[Entry], actor_id: int | None) -> list[int]:
        entries = [self._redirected(entry) for entry in entries]
        self.accounts |= self.after(entries, actor_id)
        return await ledger.append(self.tx, entries, actor_id, self.tx.now)

    def after(self, entries: Iterable[Entry], actor_id: int | None) -> dict[AccountKey, Account]:
        """The accounts that these entries would move, as they would stand; or a refusal."""
        moved = {
            key: replace(self.accounts[key], net_minor=self.accounts[key].net_minor + change_minor)
            for key, change_minor in net_changes(entries).items()
        }
        if any(abs(account.net_minor) > limits.NET_MINOR for account in moved.values()):
            raise NetTooLarge
        # With no actor, books are being moved or a schedule is posting, and neither may be refused.
        if actor_id is not None and not self.tx.is_posting_in_batches:
            _require_forgotten_stay_quits(self.tx, moved.values())
        return moved

    def _redirected(self, entry: Entry) -> Entry:
        roster = self.tx.roster
        if not any(roster[posting.member_id].merged_into for posting in entry.postings):
            return entry
        postings = (replace(p, member_id=roster.successor(p.member_id).id) for p in entry.postings)
        return replace(entry, postings=tuple(postings))


async def lock_and_post(
    tx: GroupTransaction, entries: Sequence[Entry], actor_id: int | None
) -> list[int]:
    """The caller must hold the group's exclusive lock, since it may take accounts repeatedly."""
    locked = await LockedAccounts.take(tx, {key for entry in entries for key in entry.accounts})
    return await locked.post(entries, actor_id)


async def set_overpay_limit(
    tx: GroupTransaction, member_ids: Collection[int], limit: Money
) -> None:
    await LockedAccounts.take(tx, [(member_id, limit.currency) for member_id in member_ids])
    await account_store.save_overpay_limit(tx, member_ids, limit)


@asynccontextmanager
async def posting_in_batches(tx: GroupTransaction) -> AsyncIterator[None]:
    """Check forgotten members' nets once, at the end. The caller rolls back after a refusal."""
    tx.is_posting_in_batches = True
    try:
        yield
    finally:
        tx.is_posting_in_batches = False
    if tx.roster.forgotten:
        _require_forgotten_stay_quits(tx, await account_store.load(tx))


def _require_forgotten_stay_quits(tx: GroupTransaction, accounts: Iterable[Account]) -> None:
    for account in accounts:
        if account.net_minor and tx.roster[account.member_id].is_forgotten:
            raise MemberIsForgotten(account.member_id)
