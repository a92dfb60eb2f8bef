"""Replies to a card. A correction is applied or answered, and the friends' own talk is ignored."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from bot.chat import routing
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.chat.running import run_again
from bot.features.expenses.handlers import collections
from bot.features.expenses.handlers.bookings import puts_on_trip
from bot.features.expenses.handlers.cards import NOTICES, keep_receipt, replied_expenses
from bot.features.expenses.handlers.choosing import all_or_one_of, one_of, with_number_as_answer
from bot.features.expenses.handlers.corrections import (
    ask_what_is_wrong,
    context_of,
    correct,
)
from bot.features.expenses.handlers.repayments import (
    ask_what_i_paid,
    offer_repayment,
    says_i_paid,
)
from bot.features.expenses.views import corrections as view
from bot.features.people.handlers import undo_setup
from bot.language.commands.requests import read_request, says
from bot.language.corrections.hints import Hint, read_hints
from bot.language.corrections.reading import Candidates, hinted, read_reply, without_title
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import RequestWord
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense
from domain.expenses.model.readings import Correction, CorrectionVerb, ExpenseReading


async def reply_to_card(ctx: MemberContext, _number: int) -> None:
    await reply_to_expense(ctx)


async def reply_to_expense(ctx: MemberContext) -> None:
    incoming, listed = ctx.incoming, await replied_expenses(ctx)
    if numbered := with_number_as_answer(incoming, listed):
        await run_again(ctx, numbered)
    elif listed and incoming.file and not incoming.is_edit:
        await keep_receipt(ctx, all_or_one_of(ctx, listed), incoming.file)
        # The caption runs separately, so that the receipt is kept even if the caption is refused.
        if incoming.typed.text:
            await run_again(ctx, replace(incoming, file=None))
    elif listed and incoming.typed.text:
        await _read(ctx, listed)


async def reply_to_setup_change(ctx: MemberContext, change_id: int) -> None:
    if ctx.says(RequestWord.UNDO):
        await undo_setup.undo_by_button(ctx, change_id)
    elif number := await ctx.replied_subject("schedule"):
        # The change has paused it, and its card below asks who shares it now.
        reply = replace(ctx.incoming, route="reply schedule", arguments=(str(number),))
        await run_again(ctx, reply)
    else:
        refuse_correction(ctx, view.setup_needs_an_edit(ctx.words))


def refuse_correction(ctx: MemberContext, advice: Markup) -> None:
    """For a card that a reply cannot change. Silence would look like agreement."""
    if may_be_correction(ctx):
        raise Rejected(advice)


def may_be_correction(ctx: MemberContext, shown: Collection[Money] = ()) -> bool:
    typed = ctx.incoming.typed
    return reads_as_correction(ctx) or bool(read_hints(typed, ctx.parse_context, shown))


async def runs_undo(ctx: MemberContext) -> bool:
    """Runs /undo, if that is what the reply asks for."""
    if is_undo := ctx.says(RequestWord.UNDO):
        await run_again(ctx, replace(ctx.incoming, route="/undo", typed=Typed("")))
    return is_undo


async def _read(ctx: MemberContext, listed: Sequence[Expense]) -> None:
    incoming = ctx.incoming
    if any([await ctx.replied_subject(kind) for kind in NOTICES]) and await runs_undo(ctx):
        return
    if await puts_on_trip(ctx, listed, incoming.typed):
        return
    if not any(_understood(ctx, each).corrections for each in listed) and await _adds(ctx):
        return
    if not any(_candidates(ctx, each, listed).corrections for each in listed):
        if incoming.names_the_bot:
            await run_again(ctx, replace(incoming, route=routing.UNCLEAR_REQUEST, arguments=()))
        return

    expense = one_of(ctx, listed, incoming.typed)
    found = _candidates(ctx, expense, listed)
    first = next(iter(found.corrections), None)
    if first is None:
        ask_what_is_wrong(ctx, expense)
    elif first.verb is CorrectionVerb.REPAY:
        await offer_repayment(ctx, expense, first)
    elif not says_i_paid(ctx, expense, first):
        await correct(ctx, expense, found)
    elif await ask_what_i_paid(ctx, expense, first.stated.amount):
        await correct(ctx, expense, replace(found, is_sure=True))


def _understood(ctx: MemberContext, expense: Expense) -> Candidates:
    """The expense's title is dropped, so `the pizza was 45` reads as `was 45`."""
    context, typed = context_of(ctx, expense), ctx.incoming.typed
    if found := collections.moved_to_the_pot(ctx, expense, typed):
        return found
    return read_reply(without_title(typed, expense.terms.title, context) or typed, context)


def _candidates(ctx: MemberContext, expense: Expense, listed: Sequence[Expense]) -> Candidates:
    """A reply that only repeats the current amount or a share is not a correction."""
    found, amount = _understood(ctx, expense), expense.terms.amount
    if not found.corrections:
        shown = [m for each in listed for m in (each.terms.amount, *_shares(each).values())]
        return hinted(ctx.incoming.typed, context_of(ctx, expense), amount, shown)
    unchanged = [Correction(stated=ExpenseReading(amount=amount))] + [
        Correction(parts=((ctx.tx.roster.successor(who), share),))
        for who, share in _shares(expense).items()
    ]
    is_talk = len(found.corrections) == 1 and found.corrections[0] in unchanged
    return Candidates() if is_talk else found


def _shares(expense: Expense) -> dict[int, Money]:
    amount, shares = expense.terms.amount, expense.division.shares
    return {who: replace(amount, minor=share.minor) for who, share in shares.items()}


async def _adds(ctx: MemberContext) -> bool:
    """Runs or offers /add, if the reply tells of a new expense or a refund."""
    incoming, language = ctx.incoming, ctx.typed_language
    request = read_request(incoming.typed, (), language)
    if not (request and request.command == "/add" and any(map(str.isdecimal, incoming.typed.text))):
        return False
    has = partial(says, incoming.typed, language, anywhere=True)
    says_got_back = has(RequestWord.GOT) and has(RequestWord.BACK)
    is_plain = says_got_back or has(RequestWord.ADD, RequestWord.REFUND)
    adding = replace(incoming, route="/add", typed=request.typed)
    # `@quits the receipt shows 42` is about this expense, and `@quits 12 beer` is not.
    if incoming.names_the_bot and (is_plain or not has(Hint.MONEY, Hint.FAULT)):
        await run_again(ctx, adding)
    elif is_plain:
        offer = replace(adding, route=routing.MISSPELT_COMMAND, arguments=("/add", ""))
        await run_again(ctx, offer)
    else:
        return False
    return True


def reads_as_correction(ctx: MemberContext) -> bool:
    with suppress(Refusal, Ambiguous):
        found = read_reply(ctx.incoming.typed, ctx.parse_context)
        return any(each.verb is not CorrectionVerb.REPAY for each in found.corrections)
    return True
