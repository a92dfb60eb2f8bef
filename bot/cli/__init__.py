"""The subcommands of `quits`, a file a subject."""

import typer

quits = typer.Typer(
    help="A Telegram bot for friends who share expenses.",
    no_args_is_help=True,
    add_completion=False,
    # Typer's tracebacks print local variables, and one of them is the token.
    pretty_exceptions_enable=False,
)
