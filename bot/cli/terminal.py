"""Showing long work to whoever watches the terminal. Standard output stays clean."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bar

from domain.files.model.imports import Progress


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    console = Console(stderr=True)
    with Bar(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)

        async def show(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)

        yield show
