"""/add, /owe and /lent: a sure reading is recorded at once, and any other is shown as a draft."""

from dataclasses import replace

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.routing import NEAR_MISS
from bot.chat.running import run_again
from bot.features.expenses.handlers import drafts
from bot.features.expenses.handlers.awaiting_currency import keep_until_currency
from bot.features.expenses.handlers.drafts import READING
from bot.features.expenses.handlers.everyone import ask_after_quiet_spell
from bot.features.expenses.handlers.interpreting import interpret
from bot.features.expenses.handlers.message_edits import follow_edit
from bot.features.expenses.handlers.proposals import proposals_for, with_repeats_marked
from bot.features.expenses.handlers.receipts import keep_with
from bot.features.expenses.views import card as view
from bot.features.payments.handlers import repayments
from bot.features.payments.handlers.paid_expenses import with_payment_readings
from bot.features.people.handlers.headcount import count_heads
from bot.language.commands.requests import Ask, Request, read_request, says
from bot.language.sentence.readings import Interpretation, RepaymentReading
from bot.language.text.typed import Typed, prefixed
from bot.language.text.unreadable import NoAmount, NoCurrency
from domain.core.model.actors import Actor
from domain.expenses.model.expenses import Expense
from domain.expenses.model.proposals import Proposal
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.source_messages import SourceMessage, StatedLine, storable
from domain.expenses.service import expenses, proposals
from domain.expenses.store import source_messages
from domain.people.service import members

# Keys of `Said.answers`: the reply that gives the amount, and the message that a reply completes.
AMOUNT = "amount"
COMPLETES = "completes"


async def add(ctx: MemberContext) -> None:
    completes = ctx.incoming.answers.get(COMPLETES)
    if completes and await source_messages.of_message(ctx.tx, completes):
        raise Rejected(view.already_added(ctx.words))
    await _add(ctx, completes or ctx.incoming.origin)


async def edit_message(ctx: MemberContext) -> None:
    if statement := await source_messages.of_message(ctx.tx, ctx.incoming.origin):
        await follow_edit(ctx, statement)
    elif ctx.incoming.typed.text:
        await _add(ctx, ctx.incoming.origin)


async def _add(ctx: MemberContext, origin: str) -> None:
    if proposal := drafts.chosen(ctx):
        return await _save_as_shown(ctx, proposal, origin)
    if not ctx.incoming.answers and await _obeys(ctx):
        return None
    await count_heads(ctx)
    try:
        interpretation, refunded = await _read(ctx)
    except NoCurrency:
        return await keep_until_currency(ctx)
    except NoAmount:
        if ctx.incoming.is_edit or COMPLETES in ctx.incoming.answers:
            raise
        ctx.incoming = ctx.incoming.answering(COMPLETES, origin)
        if not (text := ctx.incoming.typed.text):
            raise Prompt(view.ask_for_text(ctx.words, ctx.incoming.route)) from None
        raise Prompt(view.ask_amount(ctx.words, text), AMOUNT) from None

    interpretation = repayments.only_alone(ctx, await with_payment_readings(ctx, interpretation))
    if repayment := repayments.needs_no_draft(ctx, interpretation):
        return await repayments.report(ctx, repayment)
    offered = await proposals_for(ctx, interpretation, refunded)
    if interpretation.is_sure and not any(item.needs_a_look for item in offered[0].items):
        return await _save(ctx, offered[0], origin)
    return await drafts.show(ctx, offered)


async def _obeys(ctx: MemberContext) -> bool:
    """`/add help` gets help, and `/add undo` or `/add delete 1` is offered as that command."""
    incoming, language = ctx.incoming, ctx.words.language
    if incoming.is_edit or not incoming.typed.text:
        return False
    request = read_request(incoming.typed, (), language)
    if says(incoming.typed, language, Ask.UNDO, Ask.VOID):
        request = Request("/undo", Typed(""))
    if request and request.command in ("/undo", "/void"):
        offer = replace(
            incoming, route=NEAR_MISS, typed=request.typed, arguments=(request.command, "")
        )
        await run_again(ctx, offer)
    elif says(incoming.typed, language, "topic.help"):
        await run_again(ctx, replace(incoming, route="/help", typed=Typed("")))
    else:
        return False
    return True


async def _read(ctx: MemberContext) -> tuple[Interpretation, Expense | None]:
    typed = _completed(ctx.incoming.typed, ctx.incoming.answers.get(AMOUNT))
    interpretation, refunded = await interpret(ctx, typed)
    trip = ctx.group.trip
    if not refunded and any(map(_is_for_everyone, interpretation.readings[0])):
        await ask_after_quiet_spell(ctx)
    # A trip has just ended or begun, so a bare amount or a price each means something else.
    if ctx.group.trip != trip:
        return await interpret(ctx, typed)
    return interpretation, refunded


def _is_for_everyone(item: object) -> bool:
    return isinstance(item, ExpenseReading) and (item.everyone or not item.sharers)


def _completed(typed: Typed, amount: str | None) -> Typed:
    if amount is None:
        return typed
    # Some repeat the title beside the amount.
    if not typed.picks and typed.text.casefold() in amount.casefold():
        return Typed(amount)
    return prefixed(amount, typed)


async def _save_as_shown(ctx: MemberContext, proposal: Proposal, origin: str) -> None:
    """A debt that may only repeat what is owed is saved only from a draft that said so."""
    marked = await with_repeats_marked(ctx, proposal)
    pairs = zip(proposal.items, marked.items, strict=True)
    is_news = any(now.may_only_repeat and not then.may_only_repeat for then, now in pairs)
    if is_news or proposal.fault:
        return await drafts.show(ctx, [marked])
    return await _save(ctx, proposal, origin)


async def _save(ctx: MemberContext, proposal: Proposal, origin: str) -> None:
    incoming, tx = ctx.incoming, ctx.tx
    if proposal.items[0].is_repayment:
        (terms,) = await proposals.realise(tx, proposal)
        payer, recipient = (tx.roster[member_id] for member_id in terms.split.parties)
        reading = RepaymentReading(payer, recipient, terms.amount, names_currency=True)
        return await repayments.report(ctx, reading)

    await members.enrol(tx, ctx.me)
    stated = await proposals.realise(tx, proposal)
    answers = {
        key: answer for key, answer in incoming.answers.items() if key not in (AMOUNT, READING)
    }
    statement = SourceMessage(
        origin=origin,
        text=storable(incoming.typed.text),
        lines=tuple(StatedLine(item.wording) for item in proposal.items),
        currency=proposal.currency,
        answers=answers,
        reply_origin=incoming.origin if incoming.origin != origin else None,
        doubts=proposal.doubts,
    )
    # Whether it goes through at once, from a draft or by an edit, a message counts once.
    outcome = await expenses.record(tx, Actor(ctx.me.id, origin), stated, origin, statement)
    if incoming.file:
        await keep_with(ctx, outcome.value, incoming.file)
    return None
