"""/edit and /void, and the buttons that undo an expense or bring it back."""

from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.routes import routes
from bot.chat.running import run_again
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.cards import post_again
from bot.features.expenses.handlers.correction_terms import applied, with_roles
from bot.features.expenses.handlers.days_lived import offer_days_lived
from bot.features.expenses.handlers.owners import find_to_change, may_change, require_may_change
from bot.features.expenses.handlers.targets import (
    CORRECTION,
    IsNewExpense,
    named_expense,
    replied_expenses,
)
from bot.features.expenses.views import corrections as view
from bot.features.payments.handlers.share_payments import offer_repayment
from bot.language.corrections.reading import Candidates, Correction, Verb, is_filler, read_edit
from bot.language.sentence.readings import ExpenseReading
from bot.language.text.typed import Context
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense, Terms, check, divide
from domain.expenses.model.refusals import ExpenseChanged, ExpenseIsVoid
from domain.expenses.service import expenses
from domain.expenses.store import batches


@routes.command("edit")
async def edit(turn: Turn) -> None:
    if not (turn.said.typed.text or await replied_expenses(turn)):
        raise Prompt(view.ask_which_to_edit(turn.words))
    try:
        expense, typed = await named_expense(turn, takes_amount=True)
    except IsNewExpense:
        await run_again(turn, replace(turn.said, route="/add"))
        return None
    if not typed.text:
        return await post_again(turn, expense)
    return await correct(turn, expense, read_edit(typed, context_of(turn, expense)))


@routes.command("void")
async def void(turn: Turn) -> None:
    if not (turn.said.typed.text or await replied_expenses(turn)):
        raise Prompt(view.ask_which_to_void(turn.words))
    expense, rest = await named_expense(turn, takes_amount=False)
    if not is_filler(rest, expense.terms.title, turn.context):
        raise Rejected(view.void_usage(turn.words))
    require_may_change(turn, expense)
    await expenses.void(turn.work, turn.act, expense.number)


def context_of(turn: Turn, expense: Expense) -> Context:
    """An amount with no currency is in the expense's own, and `60/40` is among its sharers."""
    roster = turn.work.roster
    others = (each.id for each in roster if not roster.is_among(each.id, expense.division.shares))
    currency = expense.terms.amount.currency
    return replace(turn.context, currency=currency, stays_home=frozenset(others))


async def correct(turn: Turn, expense: Expense, found: Candidates) -> None:
    """Apply a correction that is sure, and ask about any other."""
    first, words = found.corrections[0], turn.words
    if first.verb is Verb.REPAY:
        if not await offer_repayment(turn, expense, first):
            ask_what_is_wrong(turn, expense)
        return None
    if first.verb is Verb.COMPLAIN:
        return ask_what_is_wrong(turn, expense)
    if _only_leaves(turn, first) and not may_change(turn, expense):
        return await _not_me(turn, expense, is_sure=found.is_sure)
    require_may_change(turn, expense)

    match first.verb:
        case Verb.VOID:
            if not found.is_sure:
                turn.choose("void", *view.ask_to_void(words, turn.names, expense))
            await expenses.void(turn.work, turn.act, expense.number)
            return None
        case Verb.RESTORE:
            terms = expense.terms
        case _ if expense.void:
            raise ExpenseIsVoid(expense.number)
        case _:
            terms = await _chosen_terms(turn, expense, with_roles(turn, expense.terms, found))
    if terms.split.period != expense.terms.split.period:
        terms = await offer_days_lived(turn, terms)
    if not (await expenses.correct(turn.work, turn.act, [(expense, terms)])).value:
        turn.reply(view.already_so(words, expense))
    return None


def ask_what_is_wrong(turn: Turn, expense: Expense) -> None:
    """A reply to this question is read like one to the card."""
    shares = turn.work.roster.is_among(turn.me.id, expense.division.shares)
    if may_change(turn, expense) or not shares or expense.void:
        require_may_change(turn, expense)
        text = view.how_to_correct(turn.words, expense)
    else:
        text = view.what_a_sharer_can_say(turn.words, expense)
    turn.reply(text, subject=Subject(CORRECTION, expense.number))


async def _chosen_terms(turn: Turn, expense: Expense, found: Candidates) -> Terms:
    # With the version, so that an answer counts only for the figures that were shown.
    key = f"correction:{expense.version}"
    answer = "0" if found.is_sure else turn.said.answers.get(key)
    corrections = [_signed(turn, expense, each) for each in found.corrections]
    if answer and int(answer) < len(corrections):
        return await applied(turn, expense.terms, corrections[int(answer)], expense.number)

    # Asking rolls back whatever these have written, such as a new guest.
    outcomes: dict[Terms, int] = {}
    faults: list[Exception] = []
    for place, correction in enumerate(corrections):
        try:
            check(terms := await applied(turn, expense.terms, correction, expense.number))
            outcomes.setdefault(terms, place)
        except (Refusal, Rejected) as fault:
            faults.append(fault)
    if not outcomes:
        raise faults[0]
    previews = {
        str(place): replace(expense, terms=terms, division=divide(terms, {}))
        for terms, place in outcomes.items()
        if not (terms.divides_like(expense.terms) and _reads_like(terms, expense.terms))
    }
    if not previews:
        raise Rejected(view.already_so(turn.words, expense))
    turn.choose(key, *view.ask_to_change(turn.words, turn.names, expense, previews))
    raise AssertionError("there is no answer yet, so it has asked")


def _reads_like(terms: Terms, other: Terms) -> bool:
    return replace(terms, split=other.split) == other and terms.split.period == other.split.period


def _signed(turn: Turn, expense: Expense, correction: Correction) -> Correction:
    amount = correction.stated.amount
    if not (amount and expense.terms.amount.minor < 0 < amount.minor):
        return correction
    answer = turn.choose("refund", *view.ask_if_still_refund(turn.words, expense, amount))
    return correction.as_money_back() if answer == view.STILL_REFUND else correction


def _only_leaves(turn: Turn, correction: Correction) -> bool:
    stated = replace(correction.stated, everyone=False)
    return replace(correction, stated=stated) in (
        Correction(removed=(turn.me,)),
        Correction(stated=ExpenseReading(excluded=(turn.me,))),
    )


async def _not_me(turn: Turn, expense: Expense, *, is_sure: bool) -> None:
    """Anyone may say that of their own share, as with the card's button."""
    if not is_sure:
        turn.choose("not me", *view.ask_if_not_me(turn.words, expense))
    said = replace(turn.said, route="not_me", arguments=(str(expense.number),), is_edit=False)
    await run_again(turn, said)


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
