"""/add, /owe and /lent: a sure reading is recorded at once, and any other is shown as a draft."""

from dataclasses import replace

from bot.chat.contexts import Turn
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.routes import routes
from bot.chat.routing import NEAR_MISS
from bot.chat.running import run_again
from bot.features.expenses.handlers import drafts
from bot.features.expenses.handlers.awaiting_currency import keep_until_currency
from bot.features.expenses.handlers.drafts import READING
from bot.features.expenses.handlers.everyone import ask_after_quiet_spell
from bot.features.expenses.handlers.interpreting import interpret, prefixed
from bot.features.expenses.handlers.message_edits import follow_edit
from bot.features.expenses.handlers.proposals import proposals_for, with_repeats_marked
from bot.features.expenses.handlers.receipts import keep_with
from bot.features.expenses.views import card as view
from bot.features.payments.handlers import repayments
from bot.features.payments.handlers.paid_expenses import with_payment_readings
from bot.features.people.handlers.headcount import count_heads
from bot.language.commands.requests import Ask, Request, read_request, says
from bot.language.sentence.readings import ExpenseReading, Interpretation, RepaymentReading
from bot.language.text.typed import Typed
from bot.language.text.unreadable import NoAmount, NoCurrency
from domain.core.service.idempotency import Act
from domain.expenses.model.expenses import Expense
from domain.expenses.model.proposals import Proposal
from domain.expenses.model.source_messages import StatedLine, Statement, storable
from domain.expenses.service import expenses, proposals
from domain.expenses.store import source_messages
from domain.people.service import members

# Keys of `Said.answers`: the reply that gives the amount, and the message that a reply completes.
AMOUNT = "amount"
COMPLETES = "completes"


@routes.command("add", "owe", "lent")
async def add(turn: Turn) -> None:
    completes = turn.said.answers.get(COMPLETES)
    if completes and await source_messages.of_message(turn.work, completes):
        raise Rejected(view.already_added(turn.words))
    await _add(turn, completes or turn.said.origin)


@routes.edit("add", "owe", "lent")
async def edit_message(turn: Turn) -> None:
    if statement := await source_messages.of_message(turn.work, turn.said.origin):
        await follow_edit(turn, statement)
    elif turn.said.typed.text:
        await _add(turn, turn.said.origin)


async def _add(turn: Turn, origin: str) -> None:
    if proposal := drafts.chosen(turn):
        return await _save_as_shown(turn, proposal, origin)
    if not turn.said.answers and await _obeys(turn):
        return None
    await count_heads(turn)
    try:
        interpretation, refunded = await _read(turn)
    except NoCurrency:
        return await keep_until_currency(turn)
    except NoAmount:
        if turn.said.is_edit or COMPLETES in turn.said.answers:
            raise
        turn.said = turn.said.answering(COMPLETES, origin)
        if not (text := turn.said.typed.text):
            raise Prompt(view.ask_for_text(turn.words, turn.said.route)) from None
        raise Prompt(view.ask_amount(turn.words, text), AMOUNT) from None

    interpretation = repayments.only_alone(turn, await with_payment_readings(turn, interpretation))
    if repayment := repayments.needs_no_draft(turn, interpretation):
        return await repayments.report(turn, repayment)
    offered = await proposals_for(turn, interpretation, refunded)
    if interpretation.is_sure and not any(item.needs_a_look for item in offered[0].items):
        return await _save(turn, offered[0], origin)
    return await drafts.show(turn, offered)


async def _obeys(turn: Turn) -> bool:
    """`/add help` gets help, and `/add undo` or `/add delete 1` is offered as that command."""
    said, language = turn.said, turn.words.language
    if said.is_edit or not said.typed.text:
        return False
    request = read_request(said.typed, (), language)
    if says(said.typed, language, Ask.UNDO, Ask.VOID):
        request = Request("/undo", Typed(""))
    if request and request.command in ("/undo", "/void"):
        offer = replace(said, route=NEAR_MISS, typed=request.typed, arguments=(request.command, ""))
        await run_again(turn, offer)
    elif says(said.typed, language, "topic.help"):
        await run_again(turn, replace(said, route="/help", typed=Typed("")))
    else:
        return False
    return True


async def _read(turn: Turn) -> tuple[Interpretation, Expense | None]:
    typed = _completed(turn.said.typed, turn.said.answers.get(AMOUNT))
    interpretation, refunded = await interpret(turn, typed)
    trip = turn.group.trip
    if not refunded and any(map(_is_for_everyone, interpretation.readings[0])):
        await ask_after_quiet_spell(turn)
    # A trip has just ended or begun, so a bare amount or a price each means something else.
    if turn.group.trip != trip:
        return await interpret(turn, typed)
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


async def _save_as_shown(turn: Turn, proposal: Proposal, origin: str) -> None:
    """A debt that may only repeat what is owed is saved only from a draft that said so."""
    marked = await with_repeats_marked(turn, proposal)
    pairs = zip(proposal.items, marked.items, strict=True)
    is_news = any(now.may_only_repeat and not then.may_only_repeat for then, now in pairs)
    if is_news or proposal.fault:
        return await drafts.show(turn, [marked])
    return await _save(turn, proposal, origin)


async def _save(turn: Turn, proposal: Proposal, origin: str) -> None:
    said, work = turn.said, turn.work
    if proposal.items[0].is_repayment:
        (terms,) = await proposals.realise(work, proposal)
        payer, recipient = (work.roster[member_id] for member_id in terms.split.parties)
        reading = RepaymentReading(payer, recipient, terms.amount, names_currency=True)
        return await repayments.report(turn, reading)

    await members.enrol(work, turn.me)
    stated = await proposals.realise(work, proposal)
    answers = {key: answer for key, answer in said.answers.items() if key not in (AMOUNT, READING)}
    statement = Statement(
        origin=origin,
        text=storable(said.typed.text),
        lines=tuple(StatedLine(item.wording) for item in proposal.items),
        currency=proposal.currency,
        answers=answers,
        reply_origin=said.origin if said.origin != origin else None,
        doubts=proposal.doubts,
    )
    # Whether it goes through at once, from a draft or by an edit, a message counts once.
    outcome = await expenses.record(work, Act(turn.me.id, origin), stated, origin, statement)
    if said.file:
        await keep_with(turn, outcome.value, said.file)
    return None
