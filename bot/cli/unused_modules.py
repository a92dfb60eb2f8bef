"""Keeps out of `quits run` what its libraries import and the bot never calls, about 11 MB."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

# structlog and httpx load these if they can, for output that the bot never prints.
_OPTIONAL = ("rich", "click")
# SQLAlchemy's asyncio package imports its sessions, and they import the whole ORM.
_ONLY_REEXPORTED = ("sqlalchemy.ext.asyncio.session", "sqlalchemy.ext.asyncio.scoping")


class _EmptyModule(ModuleType):
    def __getattr__(self, name: str) -> None:
        return None


@contextmanager
def without_unused_modules() -> Iterator[None]:
    """An optional module fails to import, and another is empty. One that is loaded stays."""
    stubs: dict[str, Any] = dict.fromkeys(_OPTIONAL)
    stubs |= {name: _EmptyModule(name) for name in _ONLY_REEXPORTED}
    stubs = {name: stub for name, stub in stubs.items() if name not in sys.modules}
    sys.modules.update(stubs)
    try:
        yield
    finally:
        for name in stubs:
            del sys.modules[name]
