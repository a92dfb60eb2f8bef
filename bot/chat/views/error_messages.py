"""What the bot says when a command cannot be taken, or a message cannot go as it was meant to."""

from markupsafe import Markup

from bot.delivery.outbound.screen import Choice, plain
from bot.language.catalogs import Words


def file_out_of_reach(_: Words) -> Markup:
    return _(
        "I can’t open that file: my Telegram server doesn’t hand files over. Whoever runs me can "
        "mend that with the setting <code>QUITS_TELEGRAM_DIR</code>."
    )


def messages_were_lost(_: Words) -> Markup:
    return _(
        "For a while I wasn’t allowed to write here, so some of my messages never came. The books "
        "went on: /history shows what was added, and /balance what still waits for a tap."
    )


def flooding(_: Words, name: str) -> Markup:
    return _(
        "{name}, that’s more than I can answer at once, so I’m skipping some replies. "
        "Every expense and payment that I record still gets its card.",
        name=name,
    )


def not_allowed_here(_: Words, chat_id: int) -> Markup:
    return _(
        "Sorry, I’m a private bot. Whoever runs me can let this chat in by its id: "
        "<code>{chat_id}</code>",
        chat_id=chat_id,
    )


def not_allowed_in_private(_: Words) -> Markup:
    return _("Sorry, I’m a private bot. If I’m in a group of yours, say /join there first.")


def who_is_it(_: Words) -> tuple[Markup, Choice]:
    text = _("I can’t see who sent this. Tap below as yourself, and I’ll take it from there.")
    return text, Choice(plain(_("That was me")), "me")


def only_in_a_group(_: Words, command: str) -> Markup:
    return _(
        "<code>{command}</code> works in your group’s chat, where everyone can see it. "
        "Send it there.",
        command=command,
    )


def only_in_private(_: Words, command: str, bot_username: str) -> Markup:
    return _(
        "<code>{command}</code> works in your own chat with me. Send it to @{bot}.",
        command=command,
        bot=bot_username,
    )
