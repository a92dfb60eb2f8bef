"""/add, and an edit of its message."""

from contextlib import suppress
from dataclasses import replace

from bot.conversation import asking, drafts
from bot.conversation.interruptions import Prompt, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.awaiting_currency import keep_until_currency
from bot.handlers.expense_terms import refund_terms, terms_of
from bot.handlers.headcount import count_heads
from bot.handlers.message_edits import close_question, follow_edit, is_waiting_unchanged
from bot.handlers.receipts import keep_with
from bot.parsing.expense import read_expenses
from bot.parsing.readings import ExpenseReading
from bot.parsing.typed import Typed
from bot.parsing.unreadable import NoAmount, NoCurrency
from bot.parsing.wordings import wording_of
from bot.views import expenses as view
from domain.model.expenses import Expense, Terms
from domain.model.refusals.money import MoneyRefusal
from domain.model.statements import StatedLine, Statement, storable
from domain.service import expenses, members
from domain.service.once import Act
from domain.store import statements

# Keys of `Said.answers`: the reply that gives the amount, and the /add that a reply completes.
AMOUNT = "amount"
COMPLETES = "completes"


@routes.command("add")
async def add(turn: Turn) -> None:
    completes = turn.said.answers.get(COMPLETES)
    if completes and await statements.of_message(turn.work, completes):
        raise Rejected(view.already_added(turn.words))
    await _record(turn, completes or turn.said.origin)


@routes.edit("add")
async def edit_message(turn: Turn) -> None:
    said = turn.said
    if statement := await statements.of_message(turn.work, said.origin):
        await follow_edit(turn, statement)
    elif said.typed.text and not await is_waiting_unchanged(turn):
        await _record(turn, said.origin)


@routes.other("edit reply draft")
async def edit_reply(turn: Turn, draft_id: int) -> None:
    if statement := await statements.of_message(turn.work, turn.said.origin):
        await follow_edit(turn, statement)


async def _record(turn: Turn, origin: str) -> None:
    said = turn.said
    typed = _completed(said.typed, said.answers.get(AMOUNT))
    currency = turn.group.spending_currency
    try:
        readings, refunded = await _read(turn, typed)
    except NoCurrency:
        return await keep_until_currency(turn)
    except NoAmount:
        if said.is_edit or COMPLETES in said.answers:
            raise
        turn.said = said.answering(COMPLETES, origin)
        if not typed.text:
            raise Prompt(view.ask_expense(turn.words)) from None
        raise Prompt(view.ask_amount(turn.words, typed.text), AMOUNT) from None

    await count_heads(turn)
    if not turn.me.is_active:
        await members.join(turn.work, turn.me)
    stated = await _terms(turn, readings, refunded)
    # A trip has just ended or begun, and a bare amount means something else.
    if turn.group.spending_currency != currency:
        readings, refunded = await _read(turn, typed)
        stated = await _terms(turn, readings, refunded)

    currency = refunded.terms.amount.currency if refunded else turn.group.spending_currency
    statement = Statement(
        origin=origin,
        text=storable(said.typed.text),
        lines=tuple(StatedLine(wording_of(reading)) for reading in readings),
        currency=currency.code if currency else None,
        answers={key: answer for key, answer in said.answers.items() if key != AMOUNT},
        reply_origin=said.origin if said.origin != origin else None,
    )
    # Whether it goes through at once, after a question or by an edit, a message counts once.
    outcome = await expenses.record(turn.work, Act(turn.me.id, origin), stated, origin, statement)
    if said.file:
        await keep_with(turn, outcome.value, said.file)
    if said.is_edit:
        await close_question(turn)
        if prompt := await drafts.of_origin(turn.connection, turn.group.id, asking.REPLY + origin):
            await drafts.use_up(turn.connection, prompt)
    return None


def _completed(typed: Typed, amount: str | None) -> Typed:
    if amount is None:
        return typed
    # Some repeat the title beside the amount.
    if not typed.picks and typed.text.casefold() in amount.casefold():
        return Typed(amount)
    shift = len(amount) + 1
    picks = (replace(pick, start=pick.start + shift, end=pick.end + shift) for pick in typed.picks)
    return Typed(f"{amount} {typed.text}", tuple(picks))


async def _read(turn: Turn, typed: Typed) -> tuple[list[ExpenseReading], Expense | None]:
    """The lines and, if they are money back in reply to a card, that card's expense."""
    if number := await turn.replied_subject("expense"):
        replied = await expenses.find(turn.work, number)
        with suppress(MoneyRefusal):
            context = replace(turn.context, currency=replied.terms.amount.currency)
            readings = read_expenses(typed, context)
            if all(reading.amount and reading.amount.minor < 0 for reading in readings):
                return readings, replied
    return read_expenses(typed, turn.context), None


async def _terms(
    turn: Turn, readings: list[ExpenseReading], refunded: Expense | None
) -> list[Terms]:
    if refunded:
        return [await refund_terms(turn, reading, refunded) for reading in readings]
    return [await terms_of(turn, reading) for reading in readings]
