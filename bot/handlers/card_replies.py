"""Replies to a card. A correction is applied or answered, and the friends' own talk is ignored."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from bot.conversation import routing
from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.running import run_again
from bot.conversation.turn import Turn
from bot.handlers.corrections import context_of, correct
from bot.handlers.expense_targets import CORRECTION, one_of, replied_expenses
from bot.handlers.interpreting import prefixed
from bot.handlers.receipts import keep_receipt
from bot.handlers.share_payments import ask_what_i_paid, offer_repayment, says_i_paid
from bot.parsing.ambiguities import Ambiguous
from bot.parsing.corrections import Candidates, Correction, Verb, read_reply
from bot.parsing.readings import ExpenseReading
from bot.parsing.requests import Ask, read_request, says
from bot.parsing.titles import without_title
from bot.parsing.typed import Typed
from bot.views import corrections as view
from domain.model.expenses import Expense
from domain.model.refusals import Refusal
from domain.model.settlements import State
from domain.service.pair import find


@routes.reply_to("expense")
@routes.reply_to("expenses")
@routes.reply_to(CORRECTION)
async def reply_to_card(turn: Turn, _number: int) -> None:
    await reply_to_expense(turn)


@routes.other(routing.REPLY_TO_OWN)
async def reply_to_expense(turn: Turn) -> None:
    said, listed = turn.said, await replied_expenses(turn)
    if listed and said.file and not said.is_edit:
        await keep_receipt(turn, listed, said.file)
        # On its own, so that the receipt is kept even if the caption is refused.
        if said.typed.text:
            await run_again(turn, replace(said, file=None))
    elif listed and said.typed.text:
        await _read(turn, listed)


@routes.reply_to("settlement")
async def reply_to_payment(turn: Turn, settlement_id: int) -> None:
    """Only a button moves a payment, since it is bound to the amount that its card shows."""
    settlement = await find(turn.work, settlement_id)
    is_waiting = (settlement.state, settlement.recipient_id) == (State.MARKED_PAID, turn.me.id)
    if is_waiting and says(turn.said.typed, turn.words.language, Ask.ARRIVED):
        raise Rejected(view.payment_needs_a_button(turn.words))
    refuse_correction(turn, view.payment_needs_a_button(turn.words))


@routes.reply_to("write-off")
async def reply_to_write_off(turn: Turn, _entry_id: int) -> None:
    refuse_correction(turn, view.write_off_needs_undo(turn.words))


def refuse_correction(turn: Turn, advice: Markup) -> None:
    """For a card that words cannot change. Silence would look like agreement."""
    if _is_correction(turn):
        raise Rejected(advice)


@routes.reply_to("schedule")
async def reply_to_schedule(turn: Turn, number: int) -> None:
    """It may mean this month's expense or all that are to come, so the command is only offered."""
    if _is_correction(turn):
        await _offer(turn, "/repeat", prefixed(f"edit {number}", turn.said.typed))


async def _read(turn: Turn, listed: Sequence[Expense]) -> None:
    said, language = turn.said, turn.words.language
    if await turn.replied_subject(CORRECTION) and says(said.typed, language, Ask.UNDO):
        await run_again(turn, replace(said, route="/undo", typed=Typed("")))
        return
    if not any(_candidates(turn, expense).corrections for expense in listed):
        await _not_a_correction(turn)
        return

    expense = one_of(turn, listed, said.typed)
    found = _candidates(turn, expense)
    if not found.corrections:
        raise Rejected(view.how_to_correct(turn.words, expense))
    first = found.corrections[0]
    if first.verb is Verb.REPAY:
        await offer_repayment(turn, expense, first)
    elif not says_i_paid(turn, expense, first):
        await correct(turn, expense, found)
    elif await ask_what_i_paid(turn, expense, first.stated.amount):
        await correct(turn, expense, replace(found, is_sure=True))


def _candidates(turn: Turn, expense: Expense) -> Candidates:
    """`The pizza was 45` is `was 45`. Saying the amount or a share as it stands is just talk."""
    context, typed = context_of(turn, expense), turn.said.typed
    found = read_reply(without_title(typed, expense.terms.title, context) or typed, context)
    roster, amount = turn.work.roster, expense.terms.amount
    as_it_stands = [Correction(stated=ExpenseReading(amount=amount))] + [
        Correction(parts=((roster.successor(who), replace(amount, minor=share.minor)),))
        for who, share in expense.division.shares.items()
    ]
    is_talk = len(found.corrections) == 1 and found.corrections[0] in as_it_stands
    return Candidates() if is_talk else found


async def _not_a_correction(turn: Turn) -> None:
    """It may still be a new expense or a refund, or be owed an answer."""
    said, language = turn.said, turn.words.language
    request = read_request(said.typed, (), language)
    has_figure = any(character.isdecimal() for character in said.typed.text)
    if request and request.command == "/add" and has_figure:
        has = partial(says, said.typed, language, anywhere=True)
        if said.names_the_bot:
            await run_again(turn, replace(said, route="/add", typed=request.typed))
        elif has(Ask.ADD, Ask.REFUND) or (has(Ask.GOT) and has(Ask.BACK)):
            await _offer(turn, "/add", request.typed)
    elif said.names_the_bot:
        await run_again(turn, replace(said, route=routing.UNCLEAR_REQUEST, arguments=()))


async def _offer(turn: Turn, command: str, typed: Typed) -> None:
    said = replace(turn.said, route=routing.NEAR_MISS, typed=typed, arguments=(command, ""))
    await run_again(turn, said)


def _is_correction(turn: Turn) -> bool:
    with suppress(Refusal, Ambiguous):
        found = read_reply(turn.said.typed, turn.context)
        return any(each.verb is not Verb.REPAY for each in found.corrections)
    return True
