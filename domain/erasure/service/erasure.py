"""Asking for a group's books to be erased, and the seven days in which that can be stopped."""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model import rights
from domain.core.model.actors import Actor, Role
from domain.core.model.events import Event
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.erasure.model.erasure import (
    LAST_REMINDER,
    WAIT,
    ErasurePending,
    ErasureRequest,
    ErasureStopped,
    NoErasureWaiting,
    NotYoursToStop,
    stakeholders,
)
from domain.erasure.store import erasure as requests
from domain.files.store import archive
from domain.payments.service import balances
from domain.schedules import store as schedules


class AtStake(NamedTuple):
    member_ids: list[int]
    expense_count: int
    has_schedules: bool


async def at_stake(tx: GroupTransaction) -> AtStake:
    member_ids = stakeholders(await balances.current(tx))
    return AtStake(member_ids, await archive.expense_count(tx), bool(await schedules.unended(tx)))


def require_may_request(actor: Actor) -> None:
    rights.REQUEST_ERASURE.require(actor)


@use_case(rights.REQUEST_ERASURE, exclusive=True)
async def request(tx: GroupTransaction, actor: Actor) -> None:
    """It takes the exclusive lock, so that an export in the same transaction misses nothing."""
    if not await _unless_outdated(tx):
        tx.events.append(ErasurePending(await requests.create(tx, actor.id, tx.now, tx.now + WAIT)))


@use_case(rights.KEEP_RECORDS)
async def waiting(tx: GroupTransaction, actor: Actor) -> ErasureRequest | None:
    """The group's request. If it is outdated, this stops it and returns None."""
    return await _unless_outdated(tx)


@use_case(rights.STOP_ERASURE)
async def stop(tx: GroupTransaction, actor: Actor, request_id: int | None = None) -> None:
    """A tap gives the id of the request that it was made on."""
    found = await requests.find(tx)
    if found is None or request_id not in (None, found.id):
        raise NoErasureWaiting
    held = {Role.AUTHOR} if actor.id == found.requested_by else set()
    if tx.roster[actor.id].is_active or actor.id in stakeholders(await balances.current(tx)):
        held.add(Role.PARTICIPANT)
    rights.STOP_ERASURE.require(actor, held, NotYoursToStop())
    await _stop(tx, ErasureStopped(found, actor.id))


@use_case(rights.ACT_WHEN_DUE)
async def review(tx: GroupTransaction, actor: Actor) -> None:
    """Stop an outdated request, or remind everyone of it once, on its last day."""
    found = await _unless_outdated(tx)
    is_last_day = found and found.due_at - LAST_REMINDER <= tx.now < found.due_at
    if found and is_last_day and await requests.mark_reminded(tx):
        tx.events.append(ErasurePending(replace(found, reminded=True)))


@use_case(rights.JOIN_BOOKS)
async def withdraw(tx: GroupTransaction, actor: Actor) -> int | None:
    """Drop the request of a group that is being adopted, and return who made it."""
    found = await _unless_outdated(tx)
    await requests.remove(tx)
    return found.requested_by if found else None


async def stop_on_new_expense(tx: GroupTransaction, event: Event) -> None:
    """The sweep notices every other kind of entry."""
    if tx.group.may_be_erased:
        await _unless_outdated(tx)


async def groups_waiting(connection: AsyncConnection, *, only_due: bool = False) -> list[int]:
    return await requests.group_ids(connection, only_due=only_due)


async def postpone_all(connection: AsyncConnection, actor: Actor, outage: timedelta) -> None:
    rights.ACT_WHEN_DUE.require(actor)
    await requests.postpone_all(connection, outage)


async def _unless_outdated(tx: GroupTransaction) -> ErasureRequest | None:
    if (found := await requests.find(tx)) is None:
        return None
    # Someone may have stopped it in the time that a restore lost.
    recorded, restored = await requests.changes_since(tx, found)
    if recorded or restored:
        await _stop(tx, ErasureStopped(found, None, by_restore=restored))
        return None
    return found


async def _stop(tx: GroupTransaction, event: ErasureStopped) -> None:
    if await requests.remove(tx):
        tx.events.append(event)
