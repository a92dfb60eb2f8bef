"""How long work tells its caller where it is."""

from collections.abc import Awaitable, Callable

# Takes how much is done, and of how much.
Progress = Callable[[int, int], Awaitable[None]]
