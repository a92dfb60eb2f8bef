"""The entry point of the `quits` command."""

import sys
from importlib import import_module
from pkgutil import iter_modules

from bot import commands
from bot.errors import CannotContinue


def main() -> None:
    for module in iter_modules(commands.__path__, "bot.commands."):
        import_module(module.name)
    try:
        commands.quits()
    except CannotContinue as reason:
        sys.exit(str(reason))
