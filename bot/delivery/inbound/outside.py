"""Slow work that a handler needs, done outside its transaction.

A handler asks for a value by name. The first time, its transaction is rolled back, the value is
fetched, and the handler runs again from the start, now with the value at hand.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


@dataclass(eq=False)
class NeedsFetching(Exception):
    name: str
    fetch: Callable[[], Awaitable[Any]]


@dataclass
class Fetcher:
    results: dict[str, Any] = field(default_factory=dict)

    def get(self, name: str, fetch: Callable[[], Awaitable[Value]]) -> Value:
        if name not in self.results:
            raise NeedsFetching(name, fetch)
        return cast(Value, self.results[name])
