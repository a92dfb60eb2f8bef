"""/edit and /void: which expense is meant and what changes. Also the Undo and restore buttons."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.running import run_again
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Asked
from bot.features.expenses.handlers import collections
from bot.features.expenses.handlers.bookings import puts_on_trip
from bot.features.expenses.handlers.cards import CORRECTION, post_again, replied_expenses
from bot.features.expenses.handlers.choosing import (
    MARKED_NUMBER,
    IsNewExpense,
    chosen,
    one_of,
    titled,
)
from bot.features.expenses.handlers.interpreting import ask_days_lived, defaults_of
from bot.features.expenses.handlers.repayments import offer_repayment
from bot.features.expenses.views import corrections as view
from bot.language.corrections.reading import (
    Candidates,
    blanked,
    is_filler,
    read_edit,
    without_title,
)
from bot.language.text.typed import ParseContext, Typed
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense, Terms, check, divide
from domain.expenses.model.readings import Correction, CorrectionVerb
from domain.expenses.model.refusals import ExpenseIsVoid, NotYourExpense
from domain.expenses.service import expenses
from domain.expenses.service.terms import corrected, swaps_resolved

_LEADING_NUMBER = re.compile(r"(?P<sign>[#№])?\s*(?P<number>\d{1,9})[:,]?(?:\s|$)")
_MOST_SEARCHED = 50
_MOST_OFFERED = 4


async def edit(ctx: MemberContext) -> None:
    if not (ctx.incoming.typed.text or await replied_expenses(ctx)):
        raise Prompt(view.ask_which_to_edit(ctx.words))
    try:
        expense, typed = await _named_expense(ctx, takes_amount=True)
    except IsNewExpense:
        await run_again(ctx, replace(ctx.incoming, route="/add"))
        return None
    if not typed.text:
        return await post_again(ctx, expense)
    if await puts_on_trip(ctx, [expense], typed):
        return None
    found = collections.moved_to_the_pot(ctx, expense, typed)
    return await correct(ctx, expense, found or read_edit(typed, context_of(ctx, expense)))


async def void(ctx: MemberContext) -> None:
    if not (ctx.incoming.typed.text or await replied_expenses(ctx)):
        raise Prompt(view.ask_which_to_void(ctx.words))
    expense, rest = await _named_expense(ctx, takes_amount=False)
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
    if first.verb is CorrectionVerb.REPAY:
        if not await offer_repayment(ctx, expense, first):
            ask_what_is_wrong(ctx, expense)
        return None
    if first.verb is CorrectionVerb.COMPLAIN:
        return ask_what_is_wrong(ctx, expense)
    if first.only_removes(ctx.me) and not expenses.may_change(ctx.tx, ctx.actor, expense):
        return await _not_me(ctx, expense, is_sure=found.is_sure)
    expenses.require_may_change(ctx.tx, ctx.actor, expense)

    match first.verb:
        case CorrectionVerb.VOID:
            if not found.is_sure:
                ctx.choose("void", *view.ask_to_void(words, ctx.names, expense))
            await expenses.void(ctx.tx, ctx.actor, expense.number)
            return None
        case CorrectionVerb.RESTORE:
            terms = expense.terms
        case _ if expense.void:
            raise ExpenseIsVoid(expense.number)
        case _:
            terms = await _new_terms(ctx, expense, found)
    if terms.split.period != expense.terms.split.period:
        terms = await ask_days_lived(ctx, terms)
    changed = (await expenses.correct(ctx.tx, ctx.actor, [(expense, terms)])).value
    await collections.check_written(ctx)
    if not changed:
        ctx.reply(view.already_so(words, expense), is_aside=True)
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


async def chosen_terms(
    ctx: MemberContext,
    key: str,
    old: Terms,
    found: Candidates,
    apply: Callable[[Correction], Awaitable[Terms]],
    ask: Callable[[Mapping[str, Terms]], Asked],
    require_valid: Callable[[Terms], None] = check,
) -> Terms:
    """The terms after a correction. Unless it is sure, `ask` shows the outcomes, by answer."""
    corrections = swaps_resolved(ctx.tx.roster, old, found.corrections)
    answer = "0" if found.is_sure and len(corrections) == 1 else ctx.incoming.answers.get(key)
    if not answer or int(answer) >= len(corrections):
        # Asking rolls back whatever these have written, such as a new guest.
        answers: dict[Terms, str] = {}
        faults: list[Exception] = []
        for place, correction in enumerate(corrections):
            try:
                require_valid(terms := await apply(correction))
                answers.setdefault(terms, str(place))
            except (Refusal, Rejected) as fault:
                faults.append(fault)
        if not answers:
            raise faults[0]
        answer = ctx.choose(key, *ask({each: terms for terms, each in answers.items()}))
    return await apply(corrections[int(answer)])


async def _new_terms(ctx: MemberContext, expense: Expense, found: Candidates) -> Terms:
    old = expense.terms

    async def apply(correction: Correction) -> Terms:
        signed = _signed(ctx, expense, correction)
        return await corrected(ctx.tx, ctx.actor, old, signed, defaults_of(ctx), expense.number)

    def ask(outcomes: Mapping[str, Terms]) -> Asked:
        previews = {
            answer: replace(expense, terms=terms, division=divide(terms, {}))
            for answer, terms in outcomes.items()
            if not terms.is_equivalent_to(old)
        }
        if not previews:
            raise Rejected(view.already_so(ctx.words, expense))
        return view.ask_to_change(ctx.words, ctx.names, expense, previews)

    # The key holds the version, so that an answer counts only for the figures that were shown.
    return await chosen_terms(ctx, f"correction:{expense.version}", old, found, apply, ask)


def _signed(ctx: MemberContext, expense: Expense, correction: Correction) -> Correction:
    amount = correction.stated.amount
    if not (amount and expense.terms.amount.minor < 0 < amount.minor):
        return correction
    answer = ctx.choose("refund", *view.ask_if_still_refund(ctx.words, expense, amount))
    return correction.as_money_back() if answer == view.STILL_REFUND else correction


async def _not_me(ctx: MemberContext, expense: Expense, *, is_sure: bool) -> None:
    """Anyone may leave their own share, so this runs the card's Not me button."""
    if not is_sure:
        ctx.choose("not me", *view.ask_if_not_me(ctx.words, expense))
    arguments = (str(expense.number),)
    await run_again(ctx, replace(ctx.incoming, route="not_me", arguments=arguments, is_edit=False))


async def undo(ctx: MemberContext, number: int, version: int) -> None:
    expense = await expenses.find(ctx.tx, number, version)
    await expenses.correct(ctx.tx, ctx.actor, [(expense, None)])


async def bring_back(ctx: MemberContext, number: int, version: int) -> None:
    expense = await expenses.find(ctx.tx, number, version)
    await expenses.correct(ctx.tx, ctx.actor, [(expense, expense.terms)])
    await collections.check_written(ctx)


async def undo_all(ctx: MemberContext, first_number: int, version_sum: int) -> None:
    if not (batch := await expenses.find_batch(ctx.tx, first_number)):
        raise DeadButton
    await expenses.void_batch(ctx.tx, ctx.actor, batch, version_sum)


async def _named_expense(ctx: MemberContext, *, takes_amount: bool) -> tuple[Expense, Typed]:
    """The expense of a command, and the rest of its text."""
    typed, replied = ctx.incoming.typed, await replied_expenses(ctx)
    leading = _LEADING_NUMBER.match(typed.text)
    if leading and replied and takes_amount and not leading["sign"]:
        leading = leading if _is_its_number(ctx, int(leading["number"]), replied) else None
    if leading:
        return await expenses.find(ctx.tx, int(leading["number"])), typed.cut(leading.end())
    if not replied and (marked := MARKED_NUMBER.search(typed.text)):
        rest = blanked(typed, *marked.span())
        return await expenses.find(ctx.tx, int(marked["number"])), rest
    if len(replied) == 1:
        return replied[0], typed
    expense = one_of(ctx, replied, typed) if replied else await _among_the_latest(ctx, typed)
    return expense, without_title(typed, expense.terms.title, ctx.parse_context) or typed


async def _among_the_latest(ctx: MemberContext, typed: Typed) -> Expense:
    """This asks even if only one fits, since an older expense may be meant."""
    incoming, recent = ctx.incoming, await expenses.latest(ctx.tx, _MOST_SEARCHED)
    mine = [each for each in recent if ctx.tx.roster.is_among(ctx.me.id, [each.author_id])]
    offered = (titled(ctx, recent, typed) or mine)[:_MOST_OFFERED]
    # `@quits it was 45 for the taxi` names no command.
    has_figure = any(map(str.isdecimal, typed.text))
    may_be_new = incoming.names_the_bot and incoming.route == "/edit" and has_figure
    if offered:
        return chosen(ctx, offered, may_be_new=may_be_new)
    if may_be_new:
        raise IsNewExpense
    raise Rejected(view.name_the_expense(ctx.words, incoming.route))


def _is_its_number(ctx: MemberContext, number: int, replied: Sequence[Expense]) -> bool:
    """In reply to a card a bare number is the new amount, unless it may be the card's own."""
    if all(each.number != number for each in replied):
        return False
    if len(replied) > 1:
        return True
    return ctx.choose("number", *view.ask_if_number(ctx.words, number)) == view.ITS_NUMBER
