"""/add, /owe and /lent: a sure reading is recorded at once, and any other is shown as a draft."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate

from bot.chat.contexts import MemberContext
from bot.chat.headcount import count_heads
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.routing import MISSPELT_COMMAND
from bot.chat.running import run_again
from bot.features.expenses.handlers import collections, drafts, pictures, repayments
from bot.features.expenses.handlers.interpreting import (
    OPENING,
    ask_who_everyone_is,
    defaults_of,
    interpret,
)
from bot.features.expenses.views import adding as view
from bot.features.expenses.views.drafts import READING
from bot.features.people.handlers.settings import keep_until_currency
from bot.language.commands.captions import lacks_amount
from bot.language.commands.requests import Request, read_request, says
from bot.language.sentence.readings import Interpretation, Reading, RepaymentReading
from bot.language.text.typed import Typed, prefixed
from bot.language.text.unreadable import NoAmount, NoCurrency
from bot.language.text.vocabulary import RequestWord
from domain.core.model import limits
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense, Receipt
from domain.expenses.model.proposals import Proposal
from domain.expenses.model.readings import ExpenseReading, LineReading, as_expense
from domain.expenses.model.source_messages import SourceLine, SourceMessage, storable
from domain.expenses.service import expenses, proposals
from domain.expenses.service.proposals import Refund
from domain.payments.model.refusals import NothingToPay
from domain.payments.service import debts

# Keys of `Incoming.answers`: the reply that gives the amount, and the message that it completes.
AMOUNT = "amount"
COMPLETES = "completes"

# What a draft shows beside its best reading.
_MOST_OTHER_READINGS = 8
_MOST_OTHER_LINES = limits.EXPENSES_PER_MESSAGE


async def add(ctx: MemberContext) -> None:
    completes = ctx.incoming.answers.get(COMPLETES)
    if completes and await expenses.of_message(ctx.tx, completes):
        raise Rejected(view.already_added(ctx.words))
    await add_from(ctx, completes or ctx.incoming.origin)


async def add_from(ctx: MemberContext, origin: str) -> None:
    if proposal := drafts.chosen(ctx):
        return await _save_as_shown(ctx, proposal, origin)
    if not ctx.incoming.answers and await _runs_other_command(ctx):
        return None
    if await _reads_picture(ctx, origin):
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

    if ctx.incoming.answers.get(OPENING) == "/paid":
        interpretation = await repayments.with_payment_readings(ctx, interpretation)
    if any(isinstance(line, RepaymentReading) for each in interpretation.readings for line in each):
        interpretation = repayments.only_alone(ctx, interpretation)
        if repayment := repayments.needs_no_draft(ctx, interpretation):
            return await repayments.report(ctx, repayment)
    offered = await _offered(ctx, interpretation, refunded)
    if await collections.pays_a_line(ctx, [item.terms for item in offered[0].items]):
        return None
    if interpretation.is_sure and not any(item.needs_review for item in offered[0].items):
        return await _save(ctx, offered[0], origin)
    return await drafts.show(ctx, offered)


async def _runs_other_command(ctx: MemberContext) -> bool:
    """`/add help` gets help, and `/add undo` or `/add delete 1` is offered as that command."""
    incoming, language = ctx.incoming, ctx.typed_language
    if incoming.is_edit or not incoming.typed.text:
        return False
    request = read_request(incoming.typed, (), language)
    if says(incoming.typed, language, RequestWord.UNDO, RequestWord.VOID):
        request = Request("/undo", Typed(""))
    if request and request.command in ("/undo", "/void"):
        offer = replace(
            incoming, route=MISSPELT_COMMAND, typed=request.typed, arguments=(request.command, "")
        )
        await run_again(ctx, offer)
    elif says(incoming.typed, language, "topic.help"):
        await run_again(ctx, replace(incoming, route="/help", typed=Typed("")))
    else:
        return False
    return True


async def _reads_picture(ctx: MemberContext, origin: str) -> bool:
    """Only for /add itself, and only if the text gives no amount."""
    answers, picture = dict(ctx.incoming.answers), pictures.unread(ctx.incoming)
    if not picture or answers.get(OPENING, ctx.incoming.route) != "/add":
        return False
    caption = completed(ctx.incoming.typed, answers.pop(AMOUNT, None) or None)
    if is_read := lacks_amount(caption, ctx.parse_context):
        await pictures.read(ctx, picture, caption, {**answers, COMPLETES: origin})
    return is_read


async def _read(ctx: MemberContext) -> tuple[Interpretation, Expense | None]:
    typed = completed(ctx.incoming.typed, ctx.incoming.answers.get(AMOUNT))
    interpretation, refunded = await interpret(ctx, typed)
    trip, best = ctx.group.trip, interpretation.readings[0]
    if not refunded and any(isinstance(e, ExpenseReading) and e.is_for_everyone for e in best):
        await ask_who_everyone_is(ctx)
    # A trip has just ended or begun, so a bare amount or a price per head needs reading again.
    if ctx.group.trip != trip:
        return await interpret(ctx, typed)
    return interpretation, refunded


def completed(typed: Typed, amount: str | None) -> Typed:
    if amount is None:
        return typed
    # Some people repeat the title beside the amount.
    if not typed.picks and typed.text.casefold() in amount.casefold():
        return Typed(amount)
    return prefixed(amount, typed)


async def _offered(
    ctx: MemberContext, interpretation: Interpretation, refunded: Expense | None
) -> list[Proposal]:
    """The likeliest first, no two alike. If none can be recorded, this raises the first refusal."""
    currency = refunded.terms.amount.currency if refunded else ctx.group.spending_currency
    code = currency.code if currency else None
    doubts = tuple((doubt.topic.value, doubt.typed) for doubt in interpretation.doubts)
    readings = interpretation.readings[:1] if interpretation.is_sure else interpretation.readings
    found: dict[Hashable, Proposal] = {}
    refusals: list[Refusal] = []
    for reading in readings:
        try:
            for each in await _proposals(ctx, reading, refunded):
                if fault := each.fault:
                    raise fault
                marked = await debts.mark_repeats(ctx.tx, ctx.actor, each)
                found.setdefault(each.outcome, replace(marked, currency=code, doubts=doubts))
        except Refusal as refusal:
            # "Nothing is owed" is a better answer than a draft of an unlikely reading.
            if isinstance(refusal, NothingToPay) and not found:
                raise
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    best, *others = found.values()
    shown = accumulate(sum(item not in best.items for item in each.items) for each in others)
    fitting = sum(lines <= _MOST_OTHER_LINES for lines in shown)
    return [best, *others[: min(fitting, _MOST_OTHER_READINGS)]]


async def _proposals(
    ctx: MemberContext, reading: Reading, refunded: Expense | None
) -> list[Proposal]:
    if isinstance(reading[0], RepaymentReading):
        return [await repayments.proposal_of(ctx, reading[0])]
    lines = [line for line in reading if not isinstance(line, RepaymentReading)]
    refund = Refund(refunded, _refund_recipient(ctx, refunded, lines)) if refunded else None
    return await proposals.of_reading(ctx.tx, ctx.actor, lines, defaults_of(ctx), refund)


def _refund_recipient(ctx: MemberContext, refunded: Expense, lines: Sequence[LineReading]) -> int:
    """Someone who did not pay the expense is asked, unless they have said who got the money."""
    payers = [ctx.tx.roster.successor(payer).id for payer in refunded.division.paid]
    is_open = any(each.is_refund and not each.payers for each in map(as_expense, lines))
    if ctx.me.id in payers or not is_open:
        return ctx.me.id
    question = view.ask_who_got_refund(ctx.words, ctx.names, [ctx.me.id, *payers])
    return int(ctx.choose("refund", *question))


async def _save_as_shown(ctx: MemberContext, proposal: Proposal, origin: str) -> None:
    """A debt that may only repeat what is owed is saved only from a draft that said so."""
    marked = await debts.mark_repeats(ctx.tx, ctx.actor, proposal)
    pairs = zip(proposal.items, marked.items, strict=True)
    has_new_warning = any(now.may_only_repeat and not then.may_only_repeat for then, now in pairs)
    if has_new_warning or proposal.fault:
        return await drafts.show(ctx, [marked])
    return await _save(ctx, proposal, origin)


async def _save(ctx: MemberContext, proposal: Proposal, origin: str) -> None:
    incoming, tx, first = ctx.incoming, ctx.tx, proposal.items[0]
    if first.is_repayment:
        payer, recipient = (proposal.person(who, tx.roster) for who in first.terms.split.parties)
        reading = RepaymentReading(payer, recipient, first.terms.amount, names_currency=True)
        await repayments.report(ctx, reading)
        return
    answers = {key: each for key, each in incoming.answers.items() if key not in (AMOUNT, READING)}
    source = SourceMessage(
        origin=origin,
        text=storable(incoming.typed.text),
        lines=tuple(SourceLine(item.wording) for item in proposal.items),
        currency=proposal.currency,
        answers=answers,
        reply_origin=incoming.origin if incoming.origin != origin else None,
        doubts=proposal.doubts,
    )
    numbers = (await proposals.record(tx, ctx.actor, proposal, source)).value
    await collections.check_written(ctx)
    await repayments.check_debts(ctx, numbers, proposal)
    if file := incoming.file:
        await expenses.attach_receipt(tx, ctx.actor, numbers, Receipt(file.id, file.kind))
