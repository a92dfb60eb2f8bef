"""Asking about a payment or an expense that may be a line, a collection's total or overspending."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.delivery.outbound.screen import Choice
from bot.features.collections.handlers import buttons
from bot.features.collections.views import messages as view
from bot.features.payments.handlers.buttons import answered_attempt, clarifier
from bot.features.payments.handlers.payments import other_party
from bot.language.commands.payment import read_payment
from bot.language.commands.requests import says
from bot.language.sentence.pot import POT
from bot.language.text.typed import Typed
from bot.language.text.unreadable import UnknownPerson
from domain.collections.model.collections import Checklist
from domain.collections.model.refusals import AmountHasChanged
from domain.collections.service import checklists, lines
from domain.core.model.money import Money
from domain.expenses.model.expenses import (
    Expense,
    ExpensesRecorded,
    ExpensesRevised,
    Terms,
    have_a_word_in_common,
)
from domain.payments.model.defaults import Purpose
from domain.payments.service import balances
from domain.payments.service.payments import Payment

# A collection, a payer, and the amount that they may have paid for it.
Offer = tuple[Checklist, int, Money]

# Ends an answer to the guard's question. The amount before it is what the lines leave over.
_AFTER_LINES = "lines"


async def for_a_line(ctx: MemberContext, purpose: Purpose) -> bool:
    """Whether a /paid or /received turns out to be for a line, and has been recorded as that."""
    if _says_lines_are_within(ctx):
        return False
    tx, context, is_payer = ctx.tx, ctx.parse_context, purpose is Purpose.PAY
    try:
        reading = read_payment(ctx.incoming.typed, context)
    except UnknownPerson:
        return False
    other, standing = await other_party(ctx, reading), await balances.current(tx)
    offers: list[Offer] = []
    for checklist in await checklists.unfinished(tx):
        organiser_id, currency = checklist.collection.organiser_id, checklist.spent.currency
        payer, recipient = (ctx.me, other) if is_payer else (other, ctx.me)
        if payer is None or reading.currency not in (None, currency):
            continue
        if recipient and not tx.roster.share_wallet(recipient.id, organiser_id):
            continue
        if not (amounts := lines.amounts_left(tx, checklist, payer.id)):
            continue
        amount = reading.figure.money(currency, context) if reading.figure else amounts[-1]
        # Another amount is a part of the line only if it fits no other debt between the two.
        payable = standing.payable(payer.id, organiser_id)
        fits_another_debt = any(each.currency == currency and amount <= each for each in payable)
        if amount in amounts or (0 < amount.minor < amounts[-1].minor and not fits_another_debt):
            offers.append((checklist, payer.id, amount))
    return await _record_if_meant(ctx, offers, is_payer=is_payer)


async def offer_lines_within(
    ctx: MemberContext, purpose: Purpose, payment: Payment
) -> list[Choice]:
    """For a payment that the guard refuses: one transfer often covers lines and other debts."""
    if not (parts := await _lines_within(ctx, purpose, payment)):
        return []
    rest = _rest(payment, parts)
    answer = f"{rest.currency.code} {rest.minor} {_AFTER_LINES}"
    return [Choice(view.includes_lines(ctx.words, parts), answer)]


async def record_lines_within(ctx: MemberContext, purpose: Purpose, payment: Payment) -> bool:
    """If that offer was taken, or it is the sum of several lists. True if nothing is left over."""
    tx, parts = ctx.tx, await _lines_within(ctx, purpose, payment)
    rest, attempt = _rest(payment, parts), answered_attempt(ctx)
    if attempt and _says_lines_are_within(ctx):
        if attempt.amount != rest:
            raise AmountHasChanged
    elif (
        attempt
        or rest.minor
        or not parts[1:]
        or ctx.choose("lines", *view.ask_if_lines(ctx.words, parts)) == view.NO
    ):
        return False
    for checklist, part in parts:
        # The rest of the payment takes the request's own key.
        collection = checklist.collection
        actor = replace(ctx.actor, key=f"{ctx.actor.key} line {collection.id}")
        if purpose is Purpose.PAY:
            await lines.pay(tx, actor, collection.id, collection.version, part)
        else:
            await lines.receive(tx, actor, collection.id, payment.payer_id, part)
    return not rest.minor


def _says_lines_are_within(ctx: MemberContext) -> bool:
    return ctx.incoming.answers.get("over", "").endswith(_AFTER_LINES)


async def _lines_within(
    ctx: MemberContext, purpose: Purpose, payment: Payment
) -> list[tuple[Checklist, Money]]:
    """The lists that the amount can pay in full, oldest first, each with its part."""
    parts: list[tuple[Checklist, Money]] = []
    for each in await checklists.unfinished(ctx.tx):
        part = lines.left_between(ctx.tx, each, payment, with_claims=purpose is Purpose.RECEIVE)
        if part.minor and part <= _rest(payment, parts):
            parts.append((each, part))
    return parts


def _rest(payment: Payment, parts: Sequence[tuple[Checklist, Money]]) -> Money:
    return replace(payment.amount, minor=payment.amount.minor - sum(p.minor for _, p in parts))


async def expense_pays_a_line(ctx: MemberContext, terms: Terms) -> bool:
    unfinished = await checklists.unfinished(ctx.tx)
    offers = [(each, ctx.me.id, terms.amount) for each in unfinished if _pays(ctx, each, terms)]
    return await _record_if_meant(ctx, offers, is_payer=True)


async def check_expenses(ctx: MemberContext) -> None:
    """Ask about the expenses that this transaction has just added or corrected."""
    changes: list[tuple[Expense | None, Expense]] = []
    for event in ctx.tx.events:
        if isinstance(event, ExpensesRecorded):
            changes += ((None, expense) for expense in event.expenses)
        elif isinstance(event, ExpensesRevised):
            changes += event.changes
    for checklist in await checklists.running(ctx.tx):
        if checklist.collection.is_pot:
            if taken := checklist.overspent_by(changes):
                question = view.ask_if_overspent(ctx.words, ctx.names, checklist, taken)
                ctx.choose(f"overspent {taken.minor}", *question)
        elif total := checklist.repeated_by(changes):
            question = view.ask_if_collected(ctx.words, ctx.names, checklist, total)
            ctx.choose(f"collected {checklist.collection.id} {total.minor}", *question)


def _pays(ctx: MemberContext, checklist: Checklist, terms: Terms) -> bool:
    """`/paid 20 for the shirts` reads as an expense, but names what the speaker's line is for."""
    collection = checklist.collection
    names_it = have_a_word_in_common(replace(terms, title=collection.title), terms) or (
        collection.is_pot and says(Typed(terms.title), ctx.group.language, POT, anywhere=True)
    )
    is_theirs = [payer.who for payer in terms.split.payers] == [ctx.me.id]
    return (
        names_it and is_theirs and terms.amount in lines.amounts_left(ctx.tx, checklist, ctx.me.id)
    )


async def _record_if_meant(ctx: MemberContext, offers: Sequence[Offer], *, is_payer: bool) -> bool:
    if not offers:
        return False
    by_answer = {f"{offer[0].collection.id} {offer[2].minor}": offer for offer in offers}
    answer = ctx.choose(
        "line", *view.ask_if_line(ctx.words, ctx.names, by_answer, is_payer=is_payer)
    )
    if answer == view.NO:
        return False
    checklist, payer_id, amount = by_answer[answer]
    collection = checklist.collection
    if is_payer:
        await buttons.pay(ctx, collection.id, collection.version, amount)
    else:
        await lines.receive(
            ctx.tx, ctx.actor, collection.id, payer_id, amount, clarify=clarifier(ctx)
        )
    return True
