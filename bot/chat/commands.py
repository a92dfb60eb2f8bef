"""What holds for a command whichever handler takes it: its other names, and what it changes."""

from bot.chat.incoming import Incoming

ALIASES = {
    "/spent": "/add",
    "/split": "/add",
    "/delete": "/void",
    "/balances": "/balance",
    "/remind": "/nudge",
}

# They change nothing, so their replies can be skipped in a flood.
READ_ONLY = {
    "/start", "/help", "/balance", "/settle", "/why", "/history", "/members", "/stats", "/export",
    "/settings", "anything else",
}  # fmt: skip

# Running one again leaves nothing behind of its earlier text that would count twice.
REPEATABLE = {
    "/edit", "/join", "/currency", "/timezone", "/language", "/overpay", "/autoconfirm", "/snooze",
    "/mute", "/unmute", "/payto", "/nudge", "/convert", "/import", "/erase", "/forgetme",
}  # fmt: skip


def changes_something(incoming: Incoming) -> bool:
    """Whether a message that its handler accepts has changed anything.

    A command with nothing to go on only lists or asks. Routes with a space in their name are the
    dispatcher's own, and leave any change to a command.
    """
    is_bare = not (
        incoming.typed.text or incoming.answers or incoming.replied or incoming.arguments
    )
    return not (is_bare or " " in incoming.route or incoming.route in READ_ONLY)


def cannot_run_again(incoming: Incoming) -> bool:
    return incoming.is_message and changes_something(incoming) and incoming.route not in REPEATABLE
