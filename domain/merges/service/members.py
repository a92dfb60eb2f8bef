"""Merging a guest into the member they turn out to be."""

from dataclasses import replace

from domain.collections.service import moving
from domain.core.model import rights
from domain.core.model.actors import Actor, Role
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member, Standing
from domain.core.service.idempotency import idempotent
from domain.core.service.posting import LockedAccounts
from domain.core.service.transaction import GroupTransaction, all_or_nothing
from domain.core.service.use_cases import use_case
from domain.core.store import accounts
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.service import saving, sharing
from domain.merges import model
from domain.merges import store as merges
from domain.merges.model import (
    GuestIsSettling,
    MergeAwaits,
    MergeIsClosed,
    MergeProposal,
    MergeProposed,
    NotOnTelegram,
)
from domain.payments.service import wallets
from domain.payments.store import settlements
from domain.people.model.members import NamesakeJoined
from domain.people.model.refusals import NotAGuest
from domain.people.model.residence import Residence
from domain.people.service import members, trips
from domain.people.store import absences, residence, teams
from domain.schedules import service as schedules
from domain.schedules import store as schedule_store
from domain.schedules.model.schedules import ScheduleUpdated


@use_case(rights.PROPOSE_MERGE)
async def propose(tx: GroupTransaction, actor: Actor, guest: Member, member: Member) -> None:
    if not (guest.is_guest and guest.has_joined):
        raise NotAGuest(guest.id)
    if member.id == guest.id or (member.is_guest and not member.username):
        raise NotOnTelegram(member.id)
    tx.events.append(MergeProposed(await merges.save(tx, MergeProposal(guest.id, member.id))))


async def propose_to_namesake(tx: GroupTransaction, event: NamesakeJoined) -> None:
    for guest in event.guests:
        proposal = MergeProposal(guest.id, event.member.id, on_joining=True)
        tx.events.append(MergeProposed(await merges.save(tx, proposal)))


async def find(tx: GroupTransaction, proposal_id: int) -> MergeProposal:
    """The guest may since have been merged or taken over, and so may an unseen @username."""
    proposal = next((each for each in await merges.of_group(tx) if each.id == proposal_id), None)
    if proposal is None:
        raise MergeIsClosed
    guest, member = tx.roster[proposal.guest_id], tx.roster[proposal.member_id]
    if guest.merged_into or member.merged_into or not guest.is_guest:
        raise MergeIsClosed
    return proposal


async def counted_twice(tx: GroupTransaction, proposal: MergeProposal) -> list[int]:
    """The numbers of the expenses in which the guest and the member have a share each."""
    pair = proposal.guest_id, proposal.member_id
    shared = await merges.shared_by_both(tx, *pair)
    return [expense.number for expense in shared if model.counts_twice(expense.terms.split, *pair)]


@use_case(rights.ANSWER_MERGE, exclusive=True)
@idempotent("merge")
async def agree(tx: GroupTransaction, actor: Actor, proposal_id: int) -> bool:
    """Returns whether that has completed the merge."""
    proposal = await find(tx, proposal_id)
    rights.ANSWER_MERGE.require(actor, _roles(tx, actor, proposal), proposal.refusal)
    proposal = proposal.agreed_by(actor.id)
    if not proposal.is_agreed(tx.roster):
        await merges.save(tx, proposal)
        return False
    guest, member = tx.roster[proposal.guest_id], tx.roster[proposal.member_id]
    await _require_nothing_unfinished(tx, guest.id, member.id)
    if guest.wallet_id:
        await wallets.require_nothing_unfinished(tx, tx.roster.wallet_ids(guest.id))
    async with all_or_nothing(tx):
        # An adult can spend for a wallet, so they join it only by an invitation of their own.
        await wallets.take_out(tx, guest.id)
        await _unite_days(tx, tx.roster[guest.id], tx.roster[member.id])
        await moving.unite_lines(tx, guest.id, member.id)
        await _share_once(tx, actor, proposal)
        await _move_nets(tx, actor, proposal)
        await _hand_over(tx, tx.roster[guest.id], member)
        await moving.follow_merge(tx)
        await merges.remove(tx, proposal)
    return True


@use_case(rights.ANSWER_MERGE, exclusive=True)
async def decline(tx: GroupTransaction, actor: Actor, proposal_id: int) -> MergeProposal:
    proposal = await find(tx, proposal_id)
    rights.ANSWER_MERGE.require(actor, _roles(tx, actor, proposal), MergeAwaits(proposal.member_id))
    await merges.remove(tx, proposal)
    if proposal.on_joining:
        tx.events.append(MemberJoined(tx.roster[proposal.member_id]))
    return proposal


def _roles(tx: GroupTransaction, actor: Actor, proposal: MergeProposal) -> set[Role]:
    if actor.id == proposal.member_id:
        return {Role.SELF}
    is_outsider = not tx.roster.share_wallet(actor.id, proposal.member_id)
    return {Role.PARTICIPANT} if is_outsider and tx.roster[actor.id].has_joined else set()


async def _require_nothing_unfinished(tx: GroupTransaction, guest_id: int, member_id: int) -> None:
    """A settlement's parties never change, so the guest must have no step left to take in one."""
    unfinished = await settlements.unfinished(tx)
    is_party = any(guest_id in (each.payer_id, each.recipient_id) for each in unfinished)
    if is_party or await merges.can_undo_payment_between(tx, guest_id, member_id):
        raise GuestIsSettling(guest_id)


async def _unite_days(tx: GroupTransaction, guest: Member, member: Member) -> None:
    """One person was away when either was, and lived there when either did."""
    await absences.hand_over(tx, guest.id, member.id)
    united = Residence(await residence.of_group(tx)).united(guest, member)
    await residence.forget(tx, [guest.id, member.id])
    await residence.add_all(tx, united)
    await members.change(tx, model.united(guest, member))


async def _share_once(tx: GroupTransaction, actor: Actor, proposal: MergeProposal) -> None:
    presence = await sharing.Presence.load(tx)

    def with_one_share(expense: Expense) -> Terms:
        split = model.as_one(expense.terms.split, proposal.guest_id, proposal.member_id)
        recounted = tuple(
            presence.reweighed(p, split.period) if p.who == proposal.member_id else p
            for p in split.sharers
        )
        # Someone has to bear the bill, even if the only sharer was away throughout.
        if split.period and any(portion.days for portion in recounted):
            split = replace(split, sharers=recounted)
        return replace(expense.terms, split=split)

    if doubled := await counted_twice(tx, proposal):
        await saving.revise(tx, actor.member_id, doubled, with_one_share)


async def _move_nets(tx: GroupTransaction, actor: Actor, proposal: MergeProposal) -> None:
    guest_id, member_id = proposal.guest_id, proposal.member_id
    if currencies := dict.fromkeys(account.currency for account in await accounts.load(tx)):
        keys = [(who, currency) for who in (guest_id, member_id) for currency in currencies]
        locked = await LockedAccounts.take(tx, keys)
        emptied = [locked.of(guest_id, currency) for currency in currencies]
        if entry := model.entry_moving(emptied, member_id, tx.today):
            await locked.post([entry], actor.member_id)


async def _hand_over(tx: GroupTransaction, guest: Member, member: Member) -> None:
    """Old expenses keep the guest's id, and are read through `Roster.successor`."""
    member = tx.roster[member.id]
    await members.change(tx, replace(guest, standing=Standing.MERGED, merged_into=member.id))
    await teams.hand_over(tx, guest.id, member.id)

    if (trip := tx.group.trip) and guest.is_active:
        at_home = trip.stays_home - {guest.id, member.id}
        others_travel = any(m.id not in at_home and m != member for m in tx.roster.active)
        if guest.id in trip.stays_home and others_travel:
            at_home |= {member.id}
        await trips.leave_at_home(tx, trip, at_home)

    for schedule in await schedule_store.unended(tx, lock=True):
        split = model.as_one(schedule.terms.split, guest.id, member.id)
        if split != schedule.terms.split:
            renamed = schedule.with_terms(replace(schedule.terms, split=split))
            leaver_ids = [who for who in renamed.leaver_ids if who != member.id]
            if not member.is_active and member.id in renamed.people:
                leaver_ids.append(member.id)
            revised = await schedules.revise(tx, renamed, tuple(leaver_ids))
            tx.events.append(ScheduleUpdated(revised))
