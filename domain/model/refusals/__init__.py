"""The closed list of reasons to say no, a module a topic."""

from dataclasses import dataclass
from typing import dataclass_transform


@dataclass_transform(eq_default=False)
class Refusal(Exception):
    """A request that the rules turn down. A subclass's fields are the facts its wording needs."""

    # Stored under an idempotency key, so its transaction must commit.
    stored = False
    # An earlier request with the same key got it first.
    replayed = False

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)

    def __str__(self) -> str:
        return repr(self)


def kinds_of(base: type[Refusal] = Refusal) -> list[type[Refusal]]:
    """The refusals below `base` that can be raised, leaving out the classes that group them."""
    below = base.__subclasses__()
    return [kind for subclass in below for kind in kinds_of(subclass)] if below else [base]
