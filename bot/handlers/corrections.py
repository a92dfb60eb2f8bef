"""/edit and /void, and the buttons that undo an expense or bring it back."""

import re
from dataclasses import replace

from bot.conversation.interruptions import DeadButton, Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.expense_cards import post_again
from bot.handlers.expense_owners import find_to_change, require_may_change
from bot.handlers.expense_terms import corrected_terms
from bot.parsing.expense import read_correction
from bot.parsing.typed import Typed
from bot.views import expense_changes as view
from domain.model.expenses import Expense
from domain.model.refusals.expenses import ExpenseChanged, ExpenseIsVoid
from domain.service import expenses
from domain.store import batches

_NUMBER = re.compile(r"([#№])?\s*(\d{1,9})[:,]?(?:\s|$)")


@routes.command("edit")
async def edit(turn: Turn) -> None:
    number, typed = await _number_and_rest(turn)
    expense = await expenses.find(turn.work, number)
    if typed.text:
        await _correct(turn, expense, typed)
    else:
        await post_again(turn, expense)


async def _number_and_rest(turn: Turn) -> tuple[int, Typed]:
    replied = await turn.replied_subject("expense")
    typed = turn.said.typed
    found = _NUMBER.match(typed.text)
    if found and (found[1] or not replied or _repeats_number(turn, found, replied)):
        return int(found[2]), typed.cut(found.end())
    if replied:
        return replied, typed
    if typed.text:
        raise Rejected(view.edit_usage(turn.words))
    raise Prompt(view.ask_which_to_edit(turn.words))


def _repeats_number(turn: Turn, found: re.Match[str], replied: int) -> bool:
    """In reply to a card a bare number is the new amount, unless it may be the card's own."""
    if int(found[2]) != replied:
        return False
    return turn.choose("number", *view.ask_if_number(turn.words, replied)) == view.ITS_NUMBER


async def _correct(turn: Turn, expense: Expense, typed: Typed) -> None:
    require_may_change(turn, expense)
    if expense.void:
        raise ExpenseIsVoid(expense.number)
    amount = expense.terms.amount
    reading = read_correction(typed, replace(turn.context, currency=amount.currency))
    if reading.amount and amount.minor < 0 < reading.amount.minor:
        question = view.ask_if_still_refund(turn.words, expense, reading.amount)
        if turn.choose("refund", *question) == view.STILL_REFUND:
            original = reading.original and -reading.original
            reading = replace(reading, amount=-reading.amount, original=original)
    terms = await corrected_terms(turn, expense, reading)
    outcome = await expenses.correct(turn.work, turn.act, [(expense, terms)])
    if not outcome.value:
        turn.reply(view.already_so(turn.words, expense))


@routes.command("void")
async def void(turn: Turn) -> None:
    text = turn.said.typed.text
    if typed := _NUMBER.fullmatch(text):
        number = int(typed[2])
    elif text:
        raise Rejected(view.void_usage(turn.words))
    elif replied := await turn.replied_subject("expense"):
        number = replied
    else:
        raise Prompt(view.ask_which_to_void(turn.words))
    await find_to_change(turn, number)
    await expenses.void(turn.work, turn.act, number)


@routes.tap("void")
async def undo(turn: Turn, number: int, version: int) -> None:
    expense = await find_to_change(turn, number, version)
    await expenses.correct(turn.work, turn.act, [(expense, None)])


@routes.tap("restore")
async def bring_back(turn: Turn, number: int, version: int) -> None:
    expense = await find_to_change(turn, number, version)
    await expenses.correct(turn.work, turn.act, [(expense, expense.terms)])


@routes.tap("void_all")
async def undo_all(turn: Turn, first_number: int, versions: int) -> None:
    """`versions` is the sum of those that the tapper saw."""
    await expenses.find(turn.work, first_number)
    batch = next(iter(await batches.holding(turn.work, [first_number])), None)
    if batch is None:
        raise DeadButton
    if versions != sum(expense.version for expense in batch):
        raise ExpenseChanged(max(batch, key=lambda expense: expense.changed_at).number)
    standing = [expense for expense in batch if not expense.void]
    for expense in standing:
        require_may_change(turn, expense)
    await expenses.correct(turn.work, turn.act, [(expense, None) for expense in standing])
