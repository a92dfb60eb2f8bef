"""Messages to the bot that run no command: mistyped, misplaced, forwarded or edited too late."""

from dataclasses import replace

from bot.chat import edits, routing
from bot.chat.contexts import Exchange
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.chat.running import run_again
from bot.chat.views import edits as edits_view
from bot.chat.views import error_messages, general
from bot.features.setup.views import unknown_commands as view
from bot.language.commands.requests import says
from bot.language.text.phrases import Talk


@routes.other(routing.NEAR_MISS)
@routes.other(routing.NEAR_MISS, private=True)
async def offer_command(exchange: Exchange, command: str, otherwise: str) -> None:
    said, words = exchange.said, exchange.words
    question = view.did_you_mean(words, command)
    here = routes.in_private if exchange.is_private else routes.in_group
    # A question keeps its text, and account details are never kept that way.
    if command not in here or command == "/payto":
        raise Rejected(question)
    # Where the text may be something else, it still starts with the command's name.
    arguments = said.typed.first_word()[1] if otherwise else said.typed
    offers = view.offers(words, command, arguments.text, otherwise)
    chosen = exchange.choose("command", question, offers)
    typed = arguments if chosen == command else said.typed
    # The tap has been taken, so what the command says of it goes to the chat.
    meant = replace(said, route=chosen, typed=typed)
    await run_again(replace(exchange, tapped_message_id=None), meant)


@routes.other(routing.UNKNOWN_COMMAND)
@routes.other(routing.UNKNOWN_COMMAND, private=True)
async def refuse_unknown_command(exchange: Exchange) -> None:
    raise Rejected(view.unknown_command(exchange.words))


@routes.other(routing.UNCLEAR_REQUEST)
@routes.other(routing.UNCLEAR_REQUEST, private=True)
async def give_examples(exchange: Exchange) -> None:
    words = exchange.words
    if says(exchange.said.typed, words.language, Talk.THANKS):
        raise Rejected(view.you_are_welcome(words))
    raise Rejected(view.unclear(words, exchange.runtime.bot.username))


@routes.other(routing.WRONG_CHAT)
@routes.other(routing.WRONG_CHAT, private=True)
async def name_the_right_chat(exchange: Exchange, command: str) -> None:
    if exchange.is_private:
        raise Rejected(error_messages.only_in_a_group(exchange.words, command))
    raise Rejected(
        error_messages.only_in_private(exchange.words, command, exchange.runtime.bot.username)
    )


@routes.other(routing.FORWARD)
@routes.other(routing.FORWARD, private=True)
async def refuse_forward(exchange: Exchange) -> None:
    raise Rejected(general.forwarded(exchange.words))


@routes.other(routing.EDIT_NOT_APPLIED)
@routes.other(routing.EDIT_NOT_APPLIED, private=True)
async def refuse_edit(exchange: Exchange, effect: str) -> None:
    raise Rejected(edits_view.not_applied(exchange.words, effect))


@routes.other(edits.UNSEEN_EDIT)
@routes.other(edits.UNSEEN_EDIT, private=True)
async def refuse_unseen_edit(exchange: Exchange) -> None:
    raise Rejected(edits_view.unseen(exchange.words))


@routes.other(edits.WITHDRAWN)
@routes.other(edits.WITHDRAWN, private=True)
async def let_go(exchange: Exchange) -> None:
    """It had done nothing, so there is only its question to close, as after any edit."""
