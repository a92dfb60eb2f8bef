"""Not me, and the payer's answer where it needs one."""

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.routes import routes
from bot.features.expenses.views import not_me as view
from domain.expenses.service import expenses, objections
from domain.expenses.store import batches


@routes.tap("not_me")
async def not_me(turn: Turn, number: int) -> None:
    expense = await expenses.find(turn.work, number)
    if await objections.opt_out(turn.work, turn.act, expense):
        turn.toast = view.you_are_out(turn.words, expense)
    else:
        turn.tell(view.ask_payer(turn.group_words, turn.names, expense, turn.me.id))
        turn.toast = view.payer_is_asked(turn.words)


@routes.tap("not_my_debt")
async def not_my_debt(turn: Turn, first_number: int) -> None:
    """On a card of several. With two debts of theirs, a double tap must not void both."""
    await expenses.find(turn.work, first_number)
    theirs = [
        expense.number
        for batch in await batches.holding(turn.work, [first_number])
        for expense in batch
        if expense.terms.split.debt
        and turn.work.roster.is_among(turn.me.id, expense.division.shares)
    ]
    if len(theirs) != 1:
        raise Rejected(view.open_its_card(turn.words))
    await not_me(turn, theirs[0])


@routes.tap("objection")
async def answer(turn: Turn, number: int, member_id: int, agrees: int) -> None:
    if member_id not in turn.work.roster:
        raise DeadButton
    expense = await expenses.find(turn.work, number)
    await objections.answer(turn.work, turn.act, expense, member_id, agrees=bool(agrees))
    facts = (turn.words, turn.names, expense, member_id, turn.me.id)
    if agrees:
        turn.show(view.agreed(*facts))
    else:
        turn.show(view.declined(*facts))
        turn.tell(view.still_yours(*facts))
