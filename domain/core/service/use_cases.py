"""Declaring a use case: who may run it, and which lock on the group it needs."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from domain.core.model import rights
from domain.core.model.actors import Actor, Right, Role
from domain.core.service.transaction import GroupTransaction

P = ParamSpec("P")
Value = TypeVar("Value")

UseCase = Callable[Concatenate[GroupTransaction, Actor, P], Coroutine[Any, Any, Value]]

# Every use case with its right, for the test that calls each as each kind of actor.
DECLARED: dict[Callable[..., Awaitable[Any]], Right] = {}

_IN_THE_SUBJECT = set(Role) - {Role.MEMBER, Role.ADMIN, Role.SYSTEM}


def use_case(
    right: Right, *, exclusive: bool = False
) -> Callable[[UseCase[P, Value]], UseCase[P, Value]]:
    """Refuse an actor who cannot have the right, whatever is being changed.

    A right with a role in the subject, such as its author, must also be required by the use case
    itself, once it has loaded the subject. `exclusive` is for a change to the whole group.
    """

    def declare(write: UseCase[P, Value]) -> UseCase[P, Value]:
        @wraps(write)
        async def checked(
            tx: GroupTransaction, actor: Actor, /, *args: P.args, **kwargs: P.kwargs
        ) -> Value:
            right.require(actor, _IN_THE_SUBJECT)
            if exclusive:
                tx.require_exclusive_lock()
            value = await write(tx, actor, *args, **kwargs)
            if right not in rights.UNANNOUNCED:
                tx.changed_by.add(actor.member_id)
            await tx.react()
            return value

        DECLARED[checked] = right
        return checked

    return declare
