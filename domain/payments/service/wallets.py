"""Joining and leaving a wallet. Both change whom a lock covers, so they run exclusively."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from domain.core.model import limits, rights
from domain.core.model.actors import Actor, Role
from domain.core.model.members import Person, Standing
from domain.core.model.money import Money
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model import wallets as model
from domain.payments.model.wallets import (
    Invitation,
    InvitationAwaits,
    InvitationChanged,
    InvitationIsClosed,
    NobodyToInvite,
    NotInWallet,
    Parting,
    WalletIsSettling,
    WalletLeft,
)
from domain.payments.service import balances
from domain.payments.store import balances as plans
from domain.payments.store import settlements
from domain.payments.store import wallets as invitations
from domain.people.model.refusals import NotIn
from domain.people.service import members


@use_case(rights.INVITE_TO_WALLET, exclusive=True)
async def invite(tx: GroupTransaction, actor: Actor, people: Sequence[Person]) -> None:
    """Naming someone whose invitation waits for the actor answers that one."""
    named_ids = dict.fromkeys(await members.ids_of(tx, people))
    invited_ids = [each for each in named_ids if not tx.roster.share_wallet(actor.id, each)]
    if not invited_ids:
        raise NobodyToInvite
    for earlier in await _current(tx):
        is_answer = earlier.sender_id in invited_ids and actor.id in earlier.awaited_ids(tx.roster)
        if is_answer and {*invited_ids, actor.id} == set(earlier.everyone):
            return await agree(tx, actor, earlier.id)
    for member_id in invited_ids:
        if tx.roster[member_id].standing is Standing.LEFT:
            raise NotIn(member_id)
    model.require_room(tx.roster, actor.id, invited_ids)
    new = Invitation(actor.id, tx.roster.wallet_ids(actor.id), invited_ids)
    invitation = await invitations.add(tx, new)
    await _admit(tx, invitation)
    return tx.events.append(InvitationChanged(invitation, is_new=True))


@use_case(rights.ANSWER_WALLET, exclusive=True)
async def agree(tx: GroupTransaction, actor: Actor, invitation_id: int) -> None:
    invitation = (await _to_answer(tx, actor, invitation_id)).agreed_by(actor.id, tx.roster)
    await invitations.save_answers(tx, invitation)
    await _admit(tx, invitation)
    tx.events.append(InvitationChanged(invitation))


@use_case(rights.ANSWER_WALLET, exclusive=True)
async def decline(tx: GroupTransaction, actor: Actor, invitation_id: int) -> None:
    """An outsider has a say only about a guest."""
    invitation = await _to_answer(tx, actor, invitation_id)
    if actor.id not in invitation.everyone and not invitation.unwitnessed_ids(tx.roster):
        raise InvitationAwaits(invitation.awaited_ids(tx.roster))
    await invitations.remove(tx, invitation)
    tx.events.append(InvitationChanged(invitation, declined_by=actor.id))


async def parting(tx: GroupTransaction, actor: Actor, leaver_id: int) -> Parting:
    """What each would take along. Refused if the actor cannot make this change now."""
    model.require_may_take_out(tx.roster, actor.id, leaver_id)
    wallet_ids = tx.roster.wallet_ids(leaver_id)
    await require_nothing_unfinished(tx, wallet_ids)
    current, staying_ids = await balances.current(tx), model.staying_without(tx.roster, leaver_id)
    staying_nets = (
        Money(sum(positions.own(each).account.net_minor for each in staying_ids), currency)
        for currency, positions in current.positions.items()
    )
    alone = {each: current.own(each) for each in wallet_ids if each not in staying_ids}
    return Parting(alone, staying_ids, [net for net in staying_nets if net.minor])


@use_case(rights.LEAVE_WALLET, exclusive=True)
async def leave(tx: GroupTransaction, actor: Actor, leaver_id: int) -> None:
    held = {Role.SELF} if tx.roster.share_wallet(actor.id, leaver_id) else set()
    rights.LEAVE_WALLET.require(actor, held, NotInWallet(leaver_id))
    tx.events.append(WalletLeft(await parting(tx, actor, leaver_id)))
    await take_out(tx, leaver_id)


async def take_out(tx: GroupTransaction, leaver_id: int) -> None:
    """The caller must hold the group's exclusive lock."""
    if tx.roster[leaver_id].wallet_id:
        staying_ids = model.staying_without(tx.roster, leaver_id)
        wallet_ids = tx.roster.wallet_ids(leaver_id)
        with_merged = [each for member_id in wallet_ids for each in tx.roster.ids_of(member_id)]
        await invitations.add_former(tx, with_merged, tx.now)
        await _set_wallet(tx, wallet_ids, None)
        await _set_wallet(tx, staying_ids, min(staying_ids, default=None))
        # An older card must not bring them back by the answer that they gave then.
        for invitation in await invitations.of_group(tx):
            if leaver_id in invitation.everyone:
                await invitations.remove(tx, invitation)


async def carry_over(tx: GroupTransaction, wallets: Iterable[Collection[int]]) -> None:
    """Wallets that were agreed in other books, without those who share one here already."""
    for member_ids in wallets:
        people = {tx.roster.successor(each) for each in member_ids}
        free = [member for member in people if not (member.wallet_id or member.is_forgotten)]
        if 1 < len(free) <= limits.WALLET_MEMBERS:
            free_ids = [member.id for member in free]
            await _set_wallet(tx, free_ids, min(free_ids))


async def dissolve_all(tx: GroupTransaction) -> list[list[int]]:
    """Returns the members' ids of each wallet that there was."""
    were = [tx.roster.wallet_ids(wallet_id) for wallet_id in tx.roster.wallets]
    for member_ids in were:
        await _set_wallet(tx, member_ids, None)
    return were


async def require_nothing_unfinished(tx: GroupTransaction, member_ids: Collection[int]) -> None:
    """A payment was judged by the wallets of its time, and they decide who may answer it."""
    for each in await settlements.unfinished(tx):
        if each.payer_id in member_ids or each.recipient_id in member_ids:
            raise WalletIsSettling(each.payer_id, each.recipient_id, each.amount)


async def _current(tx: GroupTransaction) -> list[Invitation]:
    found = await invitations.of_group(tx)
    return [each for each in found if each.is_current(tx.roster) and each.yet_to_join(tx.roster)]


async def _to_answer(tx: GroupTransaction, actor: Actor, invitation_id: int) -> Invitation:
    invitation = next((each for each in await _current(tx) if each.id == invitation_id), None)
    if invitation is None:
        raise InvitationIsClosed
    refusal = InvitationAwaits(invitation.awaited_ids(tx.roster))
    rights.ANSWER_WALLET.require(actor, invitation.roles_of(tx.roster[actor.id]), refusal)
    return invitation


async def _admit(tx: GroupTransaction, invitation: Invitation) -> None:
    if not (joining_ids := invitation.ready_ids(tx.roster)):
        return
    model.require_room(tx.roster, invitation.sender_id, joining_ids)
    member_ids = [*tx.roster.wallet_ids(invitation.sender_id), *joining_ids]
    await require_nothing_unfinished(tx, member_ids)
    for member_id in member_ids:
        await members.enrol(tx, tx.roster[member_id])
    await _set_wallet(tx, member_ids, min(member_ids))
    if not invitation.yet_to_join(tx.roster):
        await invitations.remove(tx, invitation)


async def _set_wallet(
    tx: GroupTransaction, member_ids: Iterable[int], wallet_id: int | None
) -> None:
    for member_id in member_ids:
        await members.change(tx, replace(tx.roster[member_id], wallet_id=wallet_id))
    await plans.drop_plans(tx)
