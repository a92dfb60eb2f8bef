"""/start, /help, and answers to messages that run no command, such as mistyped ones."""

from dataclasses import replace
from functools import partial

from bot.chat.contexts import ChatContext, MemberContext
from bot.chat.interruptions import Rejected
from bot.chat.membership import WELCOME, welcome_card
from bot.chat.routes import Handle
from bot.chat.running import run_again
from bot.chat.views import error_messages, outdated
from bot.chat.views.help import Text
from bot.features.payments.handlers import pay_details
from bot.features.setup.views import help as view
from bot.language.commands.requests import says
from bot.language.text.vocabulary import Talk


async def start(ctx: MemberContext) -> None:
    bot = ctx.runtime.bot
    # Telegram reports only a change, which may have come before these books began.
    if not (ctx.chat.bot_is_admin or bot.can_read_all_group_messages):
        is_admin = ctx.fetcher.get("own status", partial(bot.is_admin_in, ctx.chat.id))
        await ctx.change_chat(bot_is_admin=is_admin)
    ctx.reply(welcome_card(ctx.words, ctx), subject=WELCOME)


async def show_help(ctx: ChatContext) -> None:
    await turn_page(ctx, 0)


async def turn_page(ctx: ChatContext, number: int) -> None:
    ctx.show(view.page(ctx.words, ctx.runtime.routes.help, number))


async def start_in_private(ctx: ChatContext) -> None:
    """A link's payload arrives as what was typed."""
    payload = ctx.incoming.typed.text
    if payload == pay_details.SET_DETAILS:
        await pay_details.show_own(ctx)
    elif payload.startswith(pay_details.SEE_DETAILS):
        await pay_details.show_to_payer(ctx, payload.removeprefix(pay_details.SEE_DETAILS))
    else:
        ctx.reply(view.private_welcome(ctx.words, ctx.runtime.bot.username))


async def answer_small_talk(ctx: ChatContext) -> None:
    if says(ctx.incoming.typed, ctx.words.language, Talk.THANKS):
        raise Rejected(view.you_are_welcome(ctx.words))
    ctx.reply(view.unclear_in_private(ctx.words, ctx.runtime.bot.username))


async def offer_command(ctx: ChatContext, command: str, otherwise: str) -> None:
    incoming, words = ctx.incoming, ctx.words
    question = view.did_you_mean(words, command)
    routes = ctx.runtime.routes
    here = routes.in_group if isinstance(ctx, MemberContext) else routes.in_private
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


def refusing(reason: Text) -> Handle:
    async def refuse(ctx: ChatContext) -> None:
        raise Rejected(reason(ctx.words))

    return refuse


async def give_examples(ctx: ChatContext) -> None:
    words = ctx.words
    if says(ctx.incoming.typed, words.language, Talk.THANKS):
        raise Rejected(view.you_are_welcome(words))
    raise Rejected(view.unclear(words, ctx.runtime.bot.username))


async def name_the_right_chat(ctx: ChatContext, command: str) -> None:
    if ctx.is_private:
        raise Rejected(error_messages.only_in_a_group(ctx.words, command))
    raise Rejected(error_messages.only_in_private(ctx.words, command, ctx.runtime.bot.username))


async def refuse_edit(ctx: ChatContext, effect: str) -> None:
    raise Rejected(outdated.not_applied(ctx.words, effect))


async def ignore_withdrawn(ctx: ChatContext) -> None:
    """The edit removed a command that had done nothing. Any edit closes its open question."""
