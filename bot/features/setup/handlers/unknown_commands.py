"""Messages to the bot that run no command: mistyped, misplaced, forwarded or edited too late."""

from dataclasses import replace

from bot.chat.contexts import ChatContext
from bot.chat.interruptions import Rejected
from bot.chat.running import run_again
from bot.chat.views import error_messages, general, outdated
from bot.features.setup.views import help as view
from bot.language.commands.requests import says
from bot.language.text.vocabulary import Talk


async def offer_command(ctx: ChatContext, command: str, otherwise: str) -> None:
    incoming, words = ctx.incoming, ctx.words
    question = view.did_you_mean(words, command)
    routes = ctx.runtime.routes
    here = routes.in_private if ctx.is_private else routes.in_group
    # A question stores the typed text, which for /payto may hold account details.
    if command not in here or command == "/payto":
        raise Rejected(question)
    # If the text may also be an expense, it still includes the command's name.
    arguments = incoming.typed.first_word()[1] if otherwise else incoming.typed
    offers = view.offers(words, command, arguments.text, otherwise)
    chosen = ctx.choose("command", question, offers)
    typed = arguments if chosen == command else incoming.typed
    # The tap is used up, so a refusal goes to the chat and not into an alert.
    meant = replace(incoming, route=chosen, typed=typed)
    await run_again(replace(ctx, tapped_message_id=None), meant)


async def refuse_unknown_command(ctx: ChatContext) -> None:
    raise Rejected(view.unknown_command(ctx.words))


async def give_examples(ctx: ChatContext) -> None:
    words = ctx.words
    if says(ctx.incoming.typed, words.language, Talk.THANKS):
        raise Rejected(view.you_are_welcome(words))
    raise Rejected(view.unclear(words, ctx.runtime.bot.username))


async def name_the_right_chat(ctx: ChatContext, command: str) -> None:
    if ctx.is_private:
        raise Rejected(error_messages.only_in_a_group(ctx.words, command))
    raise Rejected(error_messages.only_in_private(ctx.words, command, ctx.runtime.bot.username))


async def refuse_forward(ctx: ChatContext) -> None:
    raise Rejected(general.forwarded(ctx.words))


async def refuse_edit(ctx: ChatContext, effect: str) -> None:
    raise Rejected(outdated.not_applied(ctx.words, effect))


async def refuse_unseen_edit(ctx: ChatContext) -> None:
    raise Rejected(outdated.unseen(ctx.words))


async def ignore_withdrawn(ctx: ChatContext) -> None:
    """The edit removed a command that had done nothing. Any edit closes its open question."""


async def refuse_outdated_reply(ctx: ChatContext) -> None:
    raise Rejected(outdated.replied_to_outdated(ctx.words))
