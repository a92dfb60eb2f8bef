"""Idempotency keys: a repeated request gets the outcome of the first."""

import json
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, fields, is_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache, wraps
from hashlib import blake2b
from typing import Any, Generic, ParamSpec, TypeVar

from pydantic import TypeAdapter, ValidationError

from domain.core.model.actors import Actor
from domain.core.model.refusals import CODES, KeyReused, Refusal, RefusedBefore
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import UseCase
from domain.core.store import keys

P = ParamSpec("P")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Outcome(Generic[Value]):
    value: Value
    replayed: bool = False


def idempotent(code: str) -> Callable[[UseCase[P, Value]], UseCase[P, Outcome[Value]]]:
    """Run a write unless the actor's key has been used. Its value must be plain JSON.

    The request is known by `code` and the positional arguments, so a key that comes back with
    others is refused. Keyword arguments may differ between deliveries.

    A refusal is stored like any other outcome, and its transaction commits. So the write refuses
    before it changes anything that a refusal should not leave behind.
    """

    def wrap(write: UseCase[P, Value]) -> UseCase[P, Outcome[Value]]:
        @wraps(write)
        async def keyed(
            tx: GroupTransaction, actor: Actor, /, *args: P.args, **kwargs: P.kwargs
        ) -> Outcome[Value]:
            actor_id, digest = actor.member_id or 0, digest_of((code, *args))
            if first := await keys.claim(tx, actor_id, actor.key, digest):
                first_digest, outcome = first
                if first_digest not in (None, digest):
                    raise KeyReused
                if "refusal" in outcome:
                    raise _replayed(outcome["refusal"], outcome["facts"])
                return Outcome(outcome["value"], replayed=True)
            try:
                value = await write(tx, actor, *args, **kwargs)
            except Refusal as refusal:
                if refusal.is_storable:
                    await keys.finish(tx, actor_id, actor.key, _as_outcome(refusal))
                    refusal.stored = True
                raise
            await keys.finish(tx, actor_id, actor.key, {"value": value})
            return Outcome(value)

        return keyed

    return wrap


def _as_outcome(refusal: Refusal) -> dict[str, Any]:
    code = CODES[type(refusal)]
    return {"refusal": code, "facts": _codec(code).dump_python(refusal, mode="json")}


def _replayed(code: str, facts: dict[str, Any]) -> Refusal:
    try:
        refusal = _codec(code).validate_python(facts)
    except ValidationError:  # A later release has changed its facts.
        refusal = RefusedBefore()
    refusal.stored = refusal.replayed = True
    return refusal


@cache
def _codec(code: str) -> TypeAdapter[Refusal]:
    return TypeAdapter(next((kind for kind in CODES if CODES[kind] == code), RefusedBefore))


def digest_of(content: object) -> bytes:
    """Stable across releases: it covers values and their order, but no class or field name."""
    encoded = json.dumps(content, default=_as_json, sort_keys=True, separators=(",", ":"))
    return blake2b(encoded.encode(), digest_size=16).digest()


def _as_json(value: object) -> object:
    if is_dataclass(value):
        given = [(getattr(value, field.name), field.default) for field in fields(value)]
        # Without trailing defaults, so that a new optional field changes no old digest.
        while given and given[-1][0] == given[-1][1]:
            given.pop()
        return [item for item, _ in given]
    match value:
        case Fraction() | Decimal() | date():
            return str(value)
        case Set():
            return sorted(value)
        case Mapping():
            return dict(value)
    raise TypeError(f"{type(value).__name__} has no stable form")
