"""The entry point of the `quits` command."""

import sys

# Each enters its subcommands when it is imported.
from bot.cli import audit, backup, demo, erase, export, imports, quits, run, status  # noqa: F401
from bot.errors import CannotContinue


def main() -> None:
    try:
        quits()
    except CannotContinue as reason:
        sys.exit(str(reason))
