"""An edit of an /add message: which reading it has now, asking where that is in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Question, Rejected
from bot.delivery.outbound.screen import Choice
from bot.features.expenses.handlers import collections, drafts, pictures
from bot.features.expenses.handlers.adding import add_from
from bot.features.expenses.handlers.interpreting import ask_days_lived, defaults_of, interpret
from bot.features.expenses.views import changes as view
from bot.features.expenses.views import drafts as draft_view
from bot.language.sentence.readings import Reading, RepaymentReading
from domain.core.model.members import Member
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense
from domain.expenses.model.proposals import Proposal
from domain.expenses.model.readings import DebtReading, LineReading
from domain.expenses.model.refusals import ExpenseIsVoid
from domain.expenses.model.source_messages import SourceMessage, storable, wording_of
from domain.expenses.service import expenses, message_edits
from domain.expenses.service.message_edits import EditedMessage
from domain.payments.service import debts

Lines = Sequence[LineReading]

_WHICH = "edited reading"


async def edit_message(ctx: MemberContext) -> None:
    found = await expenses.of_message(ctx.tx, ctx.incoming.origin)
    if found is None:
        if ctx.incoming.typed.text or pictures.unread(ctx.incoming):
            await add_from(ctx, ctx.incoming.origin)
        return
    source, added = found
    # An edit of the command's name alone, or of the spacing, changes nothing.
    if storable(ctx.incoming.typed.text) == source.text:
        return
    by_number = {expense.number: expense for expense in added}
    questions = partial(ask_days_lived, ctx), partial(_ask_which_line, ctx)
    try:
        await _apply(ctx, EditedMessage(source, by_number, defaults_of(ctx), *questions))
    except ExpenseIsVoid as void:
        raise Rejected(view.edit_of_undone(ctx.words, by_number[void.number])) from None
    except Refusal as refusal:
        reason = ctx.runtime.explain(ctx.words, refusal, ctx.group)
        raise Rejected(view.edit_not_taken(ctx.words, source.numbers, reason)) from None


async def _apply(ctx: MemberContext, message: EditedMessage) -> None:
    source, typed = message.source, ctx.incoming.typed
    answers = {**source.answers, **ctx.incoming.answers}
    currency = ctx.tx.currencies.get(source.currency or "", ctx.group.spending_currency)
    context = replace(ctx.parse_context, currency=currency, answers=answers)
    interpretation, _refunded = await interpret(ctx, typed, context)
    if not _without_repayment(interpretation.readings[0]):
        reason = view.edit_into_repayment(ctx.words)
        raise Rejected(view.edit_not_taken(ctx.words, source.numbers, reason))

    readings = [lines for each in interpretation.readings if (lines := _without_repayment(each))]
    doubts = tuple((doubt.topic.value, doubt.typed) for doubt in interpretation.doubts)
    lines = readings[0] if interpretation.is_sure else None
    if not lines and source.has_settled(doubts):
        lines = _nearest(source, readings)
    if not lines:
        lines = await _confirmed(ctx, message, readings, doubts)
    elif any(isinstance(line, DebtReading) for line in lines):
        await _confirmed(ctx, message, [lines], ())

    answers.pop(_WHICH, None)
    edited = replace(source, text=storable(typed.text), answers=answers, doubts=doubts)
    if unchanged_in_part := await message_edits.apply(ctx.tx, ctx.actor, message, lines, edited):
        ctx.reply(view.left_out_stays(ctx.words, unchanged_in_part[0]))
    await collections.check_written(ctx)


def _without_repayment(reading: Reading) -> Lines | None:
    lines = [item for item in reading if not isinstance(item, RepaymentReading)]
    return lines if len(lines) == len(reading) else None


def _nearest(source: SourceMessage, readings: Sequence[Lines]) -> Lines | None:
    """The reading that is most like the saved one, or None if there is a tie."""
    distances = [source.distance_to([*map(wording_of, lines)]) for lines in readings]
    least = min(distances)
    return readings[distances.index(least)] if distances.count(least) == 1 else None


async def _confirmed(
    ctx: MemberContext,
    message: EditedMessage,
    readings: Sequence[Lines],
    doubts: tuple[tuple[str, str], ...],
) -> Lines:
    """Ask if there are doubts, or a new debt may repeat one. An answer is a digest of its draft."""
    tx, actor = ctx.tx, ctx.actor
    offered: dict[str, tuple[Proposal, Lines]] = {}
    refusals: list[Refusal] = []
    for lines in readings:
        try:
            proposal, added = await message_edits.preview(tx, actor, message, lines)
        except ExpenseIsVoid:
            raise
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        # A recorded debt is itself a part of what is owed, so only new ones can be repeats.
        proposal = replace(await debts.mark_repeats(tx, actor, proposal, added), doubts=doubts)
        offered.setdefault(sha256(drafts.stored(proposal).encode()).hexdigest(), (proposal, lines))
    if not offered:
        raise refusals[0]
    best, lines = next(iter(offered.values()))
    if not (doubts or any(item.may_only_repeat for item in best.items)):
        return lines
    if (answer := ctx.incoming.answers.get(_WHICH)) in offered:
        return offered[answer][1]
    words, heading = ctx.words, view.check_the_edit(ctx.words, message.source.numbers)
    shown = await drafts.texts_of(ctx, [proposal for proposal, _lines in offered.values()])
    choices = [Choice(draft_view.edit_is_applied(words), digest) for digest in offered]
    draw = partial(draft_view.screen, shown, heading=heading)
    raise Question(_WHICH, heading, choices, draw)


def _ask_which_line(
    ctx: MemberContext, expense: Expense, out: Sequence[Member], lines: Mapping[int, LineReading]
) -> int | None:
    question = view.which_line(ctx.words, ctx.names, expense, out, lines)
    answer = ctx.choose(f"line {expense.number} among {[*lines]}", *question)
    return int(answer) if answer else None
