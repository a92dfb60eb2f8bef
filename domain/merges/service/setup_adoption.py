"""Moving a young group's members and setup into the older group.

Where the two differ, the young group's choice wins, since it was made later.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial

from domain.core.model.actors import Actor
from domain.core.model.groups import Trip
from domain.core.model.members import Member, Newcomer, Standing
from domain.core.model.money import Money
from domain.core.model.text import folded
from domain.core.service import posting
from domain.core.service.transaction import GroupTransaction
from domain.core.store import accounts
from domain.core.store import groups as group_store
from domain.expenses.model.renumbering import Renumbering
from domain.merges import store as merges
from domain.merges.service import import_adoption
from domain.people.model.refusals import SettingIsForAdmins
from domain.people.model.settings import Setting
from domain.people.service import members, settings
from domain.people.store import absences, residence, setup_changes, teams, trips
from domain.people.store import settings as settings_store

# Whether this Telegram user is an admin of the chat.
IsAdmin = Callable[[int], bool]


async def people(tx: GroupTransaction, young: GroupTransaction) -> dict[int, int]:
    """Each of the young group's members as one of the other's, by id."""
    # Only these chose to join. Adding an expense must not bring back someone who had left.
    joined_ids = {
        who
        for change in await setup_changes.of_group(young)
        for who in change.after.standings
        if who == change.author_id or young.roster[who].is_guest
    }
    # An import's guests join when its rows are moved.
    imported = await import_adoption.known_guests(tx, young)
    known = {}
    for member in young.roster:
        if member.id in imported:
            found = imported[member.id] or await members.identify(tx, _as_newcomer(member))
        else:
            found = await _counterpart(tx, member, joined_ids)
        known[member.id] = found.id
    return {m.id: known[young.roster.successor(m.id).id] for m in young.roster.with_merged}


@dataclass(frozen=True, slots=True)
class SetupMove:
    tx: GroupTransaction
    young: GroupTransaction
    # From the young group's member ids to the older group's.
    ids: Mapping[int, int]

    async def settings(self, is_admin: IsAdmin) -> list[Setting]:
        """Returns those that stay as they were, since only an admin may change them."""
        choosers, refused = await settings_store.choosers(self.young), []
        for setting in Setting:
            value = getattr(self.young.group, setting.field)
            if chooser_id := choosers.get(setting):
                user_id = self.young.roster[chooser_id].user_id or 0
                chooser = Actor(self.ids[chooser_id], "", partial(is_admin, user_id))
                try:
                    await settings.choose(self.tx, chooser, setting, value)
                except SettingIsForAdmins:
                    refused.append(setting)
            elif getattr(self.tx.group, setting.field) is None:
                filled = replace(self.tx.group, **{setting.field: value})
                await settings.change_settings(self.tx, filled)
        return refused

    async def trips(self) -> dict[int, Trip]:
        """By the young group's trip ids. Naming the running trip again does not end it."""
        tx, moved = self.tx, {}
        # A restored export holds the older group's own trips.
        earlier = {(trip.name, trip.started_at): trip for trip in await trips.of_group(tx)}
        for trip in reversed(await trips.of_group(self.young)):
            running, at_home = tx.group.trip, frozenset(self._new.ids(trip.stays_home))
            if (same := earlier.get((trip.name, trip.started_at))) and same.ended_at:
                moved[trip.id] = same
                continue
            if running and folded(running.name) == folded(trip.name):
                ours = replace(
                    running,
                    currency=trip.currency or running.currency,
                    stays_home=running.stays_home | at_home,
                    ended_at=trip.ended_at,
                )
                await trips.save(tx, ours)
            else:
                if running:
                    await trips.save(tx, replace(running, ended_at=trip.started_at))
                ours = await trips.add(tx, replace(trip, stays_home=at_home))
            tx.group = replace(tx.group, trip=None if ours.ended_at else ours)
            moved[trip.id] = ours
        return moved

    async def absences(self) -> None:
        for member_id, period in await absences.of_group(self.young):
            await absences.add(self.tx, self.ids[member_id], period)

    async def days_of_moving(self) -> None:
        """Only the stated ones: joining the young group does not count as moving in."""
        for change in await residence.of_group(self.young):
            if change.is_stated:
                member_id = self.ids[change.member_id]
                await residence.restate(self.tx, replace(change, member_id=member_id))

    async def weights(self) -> None:
        """A weight of 1 counts only if someone set it."""
        changes = await setup_changes.of_group(self.young)
        chosen = {who for change in changes for who in change.weighed_ids}
        for member in self.young.roster:
            if member.weight != 1 or member.id in chosen:
                ours = self.tx.roster[self.ids[member.id]]
                await members.set_weight(self.tx, ours, member.weight)

    async def teams(self) -> None:
        for name, member_ids in (await teams.of_group(self.young)).items():
            await teams.save(self.tx, name, self._new.ids(member_ids))
        self.tx.group, _ = await group_store.load(self.tx)

    async def own_choices(self) -> None:
        tx, young = self.tx, self.young
        preferences = await settings_store.load_preferences(young, list(self.ids))
        for member_id, chosen in preferences.items():
            await settings_store.save_preferences(tx, self.ids[member_id], asdict(chosen))
        for account in await accounts.load(young):
            if account.overpay_minor:
                limit = Money(account.overpay_minor, account.currency)
                await posting.set_overpay_limit(tx, [self.ids[account.member_id]], limit)

    async def merge_proposals(self) -> None:
        """They keep their ids, and so their buttons."""
        for proposal in await merges.of_group(self.young):
            guest_id, member_id = self.ids[proposal.guest_id], self.ids[proposal.member_id]
            if guest_id != member_id:
                moved = replace(proposal, guest_id=guest_id, member_id=member_id)
                witness_id = self.ids.get(proposal.witness_id or 0)
                await merges.save(self.tx, replace(moved, witness_id=witness_id))

    @property
    def _new(self) -> Renumbering:
        return Renumbering(self.ids, {})


def _as_newcomer(guest: Member) -> Newcomer:
    return Newcomer(guest.name, guest.username)


async def _counterpart(tx: GroupTransaction, member: Member, joined_ids: Collection[int]) -> Member:
    if member.user_id:
        found = await members.recognise(tx, member.user_id, member.name, member.username)
    else:
        found = await members.identify(tx, _as_newcomer(member))
    if member.is_active and not found.is_active and member.id in joined_ids:
        return await members.join(tx, found)
    if member.has_joined:
        found = await members.enrol(tx, found)
    if member.standing is Standing.LEFT and found.is_active:
        return await members.leave(tx, found)
    return found
