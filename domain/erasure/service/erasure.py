"""Asking for a group's books to be erased, and the seven days in which that can be stopped."""

from collections.abc import Callable

from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction
from domain.erasure.model.erasure import (
    WAIT,
    ErasureRequest,
    ErasureStopped,
    NoErasureWaiting,
    NotYoursToStop,
    OnlyAdminsErase,
    stakeholders,
)
from domain.erasure.store import erasure
from domain.payments.service import balances


def require_may_request(*, is_admin: bool) -> None:
    if not is_admin:
        raise OnlyAdminsErase


async def request(tx: GroupTransaction, actor: Member, *, is_admin: bool) -> ErasureRequest:
    """The work must hold the group's exclusive lock, so that the export misses nothing."""
    require_may_request(is_admin=is_admin)
    return await waiting(tx) or await erasure.create(tx, actor.id, tx.now, tx.now + WAIT)


async def waiting(tx: GroupTransaction) -> ErasureRequest | None:
    """The request, unless something has been recorded since, which stops it."""
    found = await erasure.find(tx)
    # Someone may have stopped it in the time that the restore lost.
    if found and await erasure.predates_restore(tx, found):
        await _stop(tx, found, None, by_restore=True)
        return None
    if found and await erasure.is_outdated(tx, found):
        await _stop(tx, found, None)
        return None
    return found


async def stop(
    tx: GroupTransaction, actor: Member, request_id: int | None, is_admin: Callable[[], bool]
) -> None:
    """A tap gives the id of the request that it was made on."""
    found = await erasure.find(tx)
    if found is None or request_id not in (None, found.id):
        raise NoErasureWaiting
    has_a_say = actor.is_active or actor.id in stakeholders(await balances.current(tx))
    if not (has_a_say or actor.id == found.requested_by or is_admin()):
        raise NotYoursToStop
    await _stop(tx, found, actor.id)


async def take_reminder(tx: GroupTransaction, found: ErasureRequest) -> bool:
    """True once, on its last day."""
    return found.needs_reminder(tx.now) and await erasure.mark_reminded(tx)


async def _stop(
    tx: GroupTransaction, found: ErasureRequest, actor_id: int | None, *, by_restore: bool = False
) -> None:
    if await erasure.remove(tx):
        tx.events.append(ErasureStopped(found, actor_id, by_restore))
