"""/edit and /void, and the buttons that undo an expense or bring it back."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.running import run_again
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.cards import post_again
from bot.features.expenses.handlers.correction_terms import applied, with_roles
from bot.features.expenses.handlers.days_lived import offer_days_lived
from bot.features.expenses.handlers.targets import (
    CORRECTION,
    IsNewExpense,
    named_expense,
    replied_expenses,
)
from bot.features.expenses.views import corrections as view
from bot.features.payments.handlers.share_payments import offer_repayment
from bot.language.corrections.reading import Candidates, Correction, Verb, is_filler, read_edit
from bot.language.text.typed import ParseContext
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense, Terms, check, divide
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.refusals import ExpenseIsVoid, NotYourExpense
from domain.expenses.service import expenses


async def edit(ctx: MemberContext) -> None:
    if not (ctx.incoming.typed.text or await replied_expenses(ctx)):
        raise Prompt(view.ask_which_to_edit(ctx.words))
    try:
        expense, typed = await named_expense(ctx, takes_amount=True)
    except IsNewExpense:
        await run_again(ctx, replace(ctx.incoming, route="/add"))
        return None
    if not typed.text:
        return await post_again(ctx, expense)
    return await correct(ctx, expense, read_edit(typed, context_of(ctx, expense)))


async def void(ctx: MemberContext) -> None:
    if not (ctx.incoming.typed.text or await replied_expenses(ctx)):
        raise Prompt(view.ask_which_to_void(ctx.words))
    expense, rest = await named_expense(ctx, takes_amount=False)
    if not is_filler(rest, expense.terms.title, ctx.parse_context):
        raise Rejected(view.void_usage(ctx.words))
    await expenses.void(ctx.tx, ctx.actor, expense.number)


def context_of(ctx: MemberContext, expense: Expense) -> ParseContext:
    """An amount with no currency is in the expense's own, and `60/40` is among its sharers."""
    roster = ctx.tx.roster
    others = (each.id for each in roster if not roster.is_among(each.id, expense.division.shares))
    currency = expense.terms.amount.currency
    return replace(ctx.parse_context, currency=currency, stays_home=frozenset(others))


async def correct(ctx: MemberContext, expense: Expense, found: Candidates) -> None:
    """Apply a correction that is sure, and ask about any other."""
    first, words = found.corrections[0], ctx.words
    if first.verb is Verb.REPAY:
        if not await offer_repayment(ctx, expense, first):
            ask_what_is_wrong(ctx, expense)
        return None
    if first.verb is Verb.COMPLAIN:
        return ask_what_is_wrong(ctx, expense)
    if _only_leaves(ctx, first) and not expenses.may_change(ctx.tx, ctx.actor, expense):
        return await _not_me(ctx, expense, is_sure=found.is_sure)
    expenses.require_may_change(ctx.tx, ctx.actor, expense)

    match first.verb:
        case Verb.VOID:
            if not found.is_sure:
                ctx.choose("void", *view.ask_to_void(words, ctx.names, expense))
            await expenses.void(ctx.tx, ctx.actor, expense.number)
            return None
        case Verb.RESTORE:
            terms = expense.terms
        case _ if expense.void:
            raise ExpenseIsVoid(expense.number)
        case _:
            terms = await _chosen_terms(ctx, expense, with_roles(ctx, expense.terms, found))
    if terms.split.period != expense.terms.split.period:
        terms = await offer_days_lived(ctx, terms)
    if not (await expenses.correct(ctx.tx, ctx.actor, [(expense, terms)])).value:
        ctx.reply(view.already_so(words, expense))
    return None


def ask_what_is_wrong(ctx: MemberContext, expense: Expense) -> None:
    """A reply to this question is read like one to the card."""
    try:
        expenses.require_may_change(ctx.tx, ctx.actor, expense)
        text = view.how_to_correct(ctx.words, expense)
    except NotYourExpense as refusal:
        if expense.void or not ctx.tx.roster.is_among(ctx.me.id, expense.division.shares):
            raise
        reason = ctx.runtime.explain(ctx.words, refusal, ctx.group)
        text = view.what_a_sharer_can_say(ctx.words, reason)
    ctx.reply(text, subject=Subject(CORRECTION, expense.number))


async def _chosen_terms(ctx: MemberContext, expense: Expense, found: Candidates) -> Terms:
    # With the version, so that an answer counts only for the figures that were shown.
    key = f"correction:{expense.version}"
    answer = "0" if found.is_sure else ctx.incoming.answers.get(key)
    corrections = [_signed(ctx, expense, each) for each in found.corrections]
    if answer and int(answer) < len(corrections):
        return await applied(ctx, expense.terms, corrections[int(answer)], expense.number)

    # Asking rolls back whatever these have written, such as a new guest.
    outcomes: dict[Terms, int] = {}
    faults: list[Exception] = []
    for place, correction in enumerate(corrections):
        try:
            check(terms := await applied(ctx, expense.terms, correction, expense.number))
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
        raise Rejected(view.already_so(ctx.words, expense))
    ctx.choose(key, *view.ask_to_change(ctx.words, ctx.names, expense, previews))
    raise AssertionError("there is no answer yet, so it has asked")


def _reads_like(terms: Terms, other: Terms) -> bool:
    return replace(terms, split=other.split) == other and terms.split.period == other.split.period


def _signed(ctx: MemberContext, expense: Expense, correction: Correction) -> Correction:
    amount = correction.stated.amount
    if not (amount and expense.terms.amount.minor < 0 < amount.minor):
        return correction
    answer = ctx.choose("refund", *view.ask_if_still_refund(ctx.words, expense, amount))
    return correction.as_money_back() if answer == view.STILL_REFUND else correction


def _only_leaves(ctx: MemberContext, correction: Correction) -> bool:
    stated = replace(correction.stated, everyone=False)
    return replace(correction, stated=stated) in (
        Correction(removed=(ctx.me,)),
        Correction(stated=ExpenseReading(excluded=(ctx.me,))),
    )


async def _not_me(ctx: MemberContext, expense: Expense, *, is_sure: bool) -> None:
    """Anyone may say that of their own share, as with the card's button."""
    if not is_sure:
        ctx.choose("not me", *view.ask_if_not_me(ctx.words, expense))
    incoming = replace(
        ctx.incoming, route="not_me", arguments=(str(expense.number),), is_edit=False
    )
    await run_again(ctx, incoming)


async def undo(ctx: MemberContext, number: int, version: int) -> None:
    expense = await expenses.find(ctx.tx, number, version)
    await expenses.correct(ctx.tx, ctx.actor, [(expense, None)])


async def bring_back(ctx: MemberContext, number: int, version: int) -> None:
    expense = await expenses.find(ctx.tx, number, version)
    await expenses.correct(ctx.tx, ctx.actor, [(expense, expense.terms)])


async def undo_all(ctx: MemberContext, first_number: int, version_sum: int) -> None:
    if not (batch := await expenses.find_batch(ctx.tx, first_number)):
        raise DeadButton
    await expenses.void_batch(ctx.tx, ctx.actor, batch, version_sum)
