"""What holds for a command whichever handler takes it: its other names, and what it changes."""

from bot.chat.incoming import Said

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


def changes_something(said: Said) -> bool:
    """Whether a message that its handler accepts has changed anything.

    A command with nothing to go on only lists or asks. Routes with a space in their name are the
    dispatcher's own, and leave any change to a command.
    """
    is_bare = not (said.typed.text or said.answers or said.replied or said.arguments)
    return not (is_bare or " " in said.route or said.route in READ_ONLY)


def cannot_run_again(said: Said) -> bool:
    return said.is_message and changes_something(said) and said.route not in REPEATABLE
