"""Idempotency: a key's first outcome is its only one."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from domain.model.refusals import Refusal, kinds_of
from domain.model.refusals.ledger import KeyReused
from domain.service.work import Work
from domain.store import keys

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Act:
    """Who writes, and under which idempotency key. A null actor is the system."""

    actor_id: int | None
    key: str


@dataclass(frozen=True, slots=True)
class Outcome(Generic[Value]):
    value: Value
    replayed: bool = False


async def once(
    work: Work, act: Act, content: object, write: Callable[[], Awaitable[Value]]
) -> Outcome[Value]:
    """Run `write` unless the key has been used. Its value must be plain JSON.

    A refusal is stored like any other outcome, and its transaction commits. So `write` refuses
    before it changes anything that a refusal should not leave behind.
    """
    actor_id = act.actor_id or 0
    digest = blake2b(repr(content).encode(), digest_size=16).digest()
    if first := await keys.claim(work, actor_id, act.key, digest):
        first_digest, outcome = first
        if first_digest != digest:
            raise KeyReused
        if "refusal" in outcome:
            raise _replayed(outcome["refusal"], outcome["facts"])
        return Outcome(outcome["value"], replayed=True)

    try:
        value = await write()
    except Refusal as refusal:
        name = _name_of(type(refusal))
        facts = _codec(name).dump_python(refusal, mode="json")
        await keys.finish(work, actor_id, act.key, {"refusal": name, "facts": facts})
        refusal.stored = True
        raise
    await keys.finish(work, actor_id, act.key, {"value": value})
    return Outcome(value)


def _replayed(name: str, facts: dict[str, Any]) -> Refusal:
    refusal = _codec(name).validate_python(facts)
    refusal.stored = refusal.replayed = True
    return refusal


@cache
def _codec(name: str) -> TypeAdapter[Refusal]:
    return TypeAdapter(next(kind for kind in kinds_of() if _name_of(kind) == name))


def _name_of(kind: type[Refusal]) -> str:
    return f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}"
