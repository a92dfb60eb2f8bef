"""Commands that are ours but cannot be run: mistyped, in the wrong kind of chat, or forwarded."""

from difflib import get_close_matches

from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Exchange
from bot.views import general, mishaps


@routes.other("a slip")
@routes.other("a slip", private=True)
async def explain_slip(exchange: Exchange, command: str) -> None:
    words = exchange.words
    if command in routes.in_group:
        raise Rejected(mishaps.only_in_a_group(words, command))
    if command in routes.in_private:
        raise Rejected(mishaps.only_in_private(words, command, exchange.runtime.bot.username))
    known = [name for name in {*routes.in_group, *routes.in_private} if name.startswith("/")]
    nearest = get_close_matches(command, known, n=1, cutoff=0.7)
    raise Rejected(mishaps.unknown_command(words, nearest[0] if nearest else None))


@routes.other("a forward")
@routes.other("a forward", private=True)
async def refuse_forward(exchange: Exchange) -> None:
    raise Rejected(general.forwarded(exchange.words))
