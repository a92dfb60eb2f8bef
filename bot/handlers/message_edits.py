"""Bringing expenses into line with an edit of the message that they came from."""

from dataclasses import replace

from bot.conversation import asking, drafts
from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.expense_terms import corrected_terms, terms_of
from bot.parsing.expense import read_expenses
from bot.parsing.readings import ExpenseReading
from bot.parsing.wordings import newly_said, wording_of
from bot.views import expense_changes as view
from bot.views.refusals.wording import explain
from domain.model.refusals import Refusal
from domain.model.statements import StatedLine, Statement, storable
from domain.service import expenses
from domain.service.expenses import Change
from domain.store import statements
from domain.store.expenses import load


async def follow_edit(turn: Turn, statement: Statement) -> None:
    # Telegram also reports edits that touch no text.
    if storable(turn.said.typed.text) != statement.text:
        try:
            await _correct(turn, statement)
        except Refusal as refusal:
            reason = explain(turn.words, refusal, turn.group)
            raise Rejected(view.edit_not_taken(turn.words, statement.numbers, reason)) from None
    await close_question(turn)


@routes.other("edit of a former command")
async def keep_what_it_added(turn: Turn) -> None:
    """Said once, since Telegram also reports edits that touch no text."""
    statement = await statements.of_message(turn.work, turn.said.origin)
    if statement and statement.text:
        standing = [expense.number for expense in await expenses.disown(turn.work, statement)]
        if standing:
            turn.reply(view.no_longer_a_command(turn.words, standing))
    await close_question(turn)


async def is_waiting_unchanged(turn: Turn) -> bool:
    """Whether this edit says what is already waiting for an answer."""
    said = turn.said
    draft = await drafts.of_origin(turn.connection, turn.group.id, said.origin)
    return draft is not None and not said.answers and draft.said.typed == said.typed


async def close_question(turn: Turn) -> None:
    """An answer to a question about the earlier text would bring that text back."""
    draft = await drafts.of_origin(turn.connection, turn.group.id, turn.said.origin)
    if draft and not turn.said.answers:
        await asking.close(turn, draft, view.settled_by_edit(turn.words))


async def _correct(turn: Turn, statement: Statement) -> None:
    answers = {**statement.answers, **turn.said.answers}
    currency = turn.work.currencies.get(statement.currency or "", turn.group.spending_currency)
    readings = read_expenses(
        turn.said.typed, replace(turn.context, currency=currency, answers=answers)
    )
    wordings = [wording_of(reading) for reading in readings]
    earlier = statement.earlier_lines(wordings)
    standing = {expense.number: expense for expense in await load(turn.work, statement.numbers)}

    corrections: list[Change] = []
    added, lines, left_out = [], [], []
    for reading, wording, was in zip(readings, wordings, earlier, strict=True):
        lines.append(StatedLine(wording, was.number if was else None))
        if not (was and was.number):
            added.append(await terms_of(turn, reading))
            continue
        expense, news = standing.pop(was.number), newly_said(reading, was.wording)
        if expense.void and wording != was.wording:
            raise Rejected(view.edit_of_undone(turn.words, expense))
        if news != ExpenseReading():
            corrections.append((expense, await corrected_terms(turn, expense, news, was.wording)))
        if (was.wording.keys() - wording.keys()) & {"payers", "sharers", "day", "period"}:
            left_out.append(expense)
    corrections += [(removed, None) for removed in standing.values()]

    edited = replace(
        statement, text=storable(turn.said.typed.text), lines=tuple(lines), answers=answers
    )
    outcome = await expenses.correct(turn.work, turn.act, corrections, added, edited)
    if left_out and not outcome.replayed:
        turn.reply(view.left_out_stays(turn.words, left_out[0]))
