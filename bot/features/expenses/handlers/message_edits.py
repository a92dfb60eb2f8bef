"""Bringing expenses into line with an edit of the message that they came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Question, Rejected
from bot.delivery.outbound.screen import Choice
from bot.features.expenses.handlers import drafts
from bot.features.expenses.handlers.days_lived import offer_days_lived
from bot.features.expenses.handlers.interpreting import interpret
from bot.features.expenses.handlers.proposals import suppose_people, with_repeats_marked
from bot.features.expenses.handlers.terms import corrected_terms, terms_of
from bot.features.expenses.views import changes as view
from bot.features.expenses.views import drafts as draft_view
from bot.language.sentence.readings import Reading, RepaymentReading
from bot.refusals import explain
from domain.core.model.members import Member
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Change, Expense, Terms
from domain.expenses.model.proposals import Item, Proposal
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.source_messages import (
    SourceMessage,
    StatedLine,
    Wording,
    agree_on,
    storable,
)
from domain.expenses.model.wordings import (
    as_expense,
    excepts,
    names_as_sharer,
    newly_said,
    wording_of,
)
from domain.expenses.service import expenses, proposals
from domain.expenses.store.expenses import load

Lines = Sequence[ExpenseReading | DebtReading]

# What a line can stop saying without saying anything in its place.
_DEFAULTED = {"payers", "sharers", "day", "period"}
_WHICH = "edited reading"


async def follow_edit(ctx: MemberContext, statement: SourceMessage) -> None:
    # An edit of the command's name alone, or of the spacing, changes nothing.
    if storable(ctx.incoming.typed.text) != statement.text:
        try:
            await _correct(ctx, statement)
        except Refusal as refusal:
            reason = explain(ctx.words, refusal, ctx.group)
            raise Rejected(view.edit_not_taken(ctx.words, statement.numbers, reason)) from None


@dataclass
class _Effect:
    """What one reading of the edit would do."""

    lines: list[StatedLine] = field(default_factory=list)
    corrections: list[Change] = field(default_factory=list)
    added: list[Terms] = field(default_factory=list)
    # Expenses that keep something which their line has stopped saying.
    left_out: list[Expense] = field(default_factory=list)
    # Every line, as it would stand.
    terms: list[Terms] = field(default_factory=list)


async def _correct(ctx: MemberContext, statement: SourceMessage) -> None:
    answers = {**statement.answers, **ctx.incoming.answers}
    currency = ctx.tx.currencies.get(statement.currency or "", ctx.group.spending_currency)
    context = replace(ctx.parse_context, currency=currency, answers=answers)
    interpretation, _refunded = await interpret(ctx, ctx.incoming.typed, context)
    readings = [lines for each in interpretation.readings if (lines := _without_repayment(each))]
    if not readings or readings[0] != [*interpretation.readings[0]]:
        reason = view.edit_into_repayment(ctx.words)
        raise Rejected(view.edit_not_taken(ctx.words, statement.numbers, reason))

    standing = {expense.number: expense for expense in await load(ctx.tx, statement.numbers)}
    doubts = tuple((doubt.topic.value, doubt.typed) for doubt in interpretation.doubts)
    lines = readings[0] if interpretation.is_sure else None
    if not lines and _without_figures(doubts) <= _without_figures(statement.doubts):
        lines = _nearest(statement, readings)
    if not lines or any(isinstance(line, DebtReading) for line in lines):
        candidates = [lines] if lines else readings
        lines = await _confirmed(ctx, statement, standing, candidates, () if lines else doubts)

    effect = await _effect(ctx, statement, standing, lines)
    answers.pop(_WHICH, None)
    text = storable(ctx.incoming.typed.text)
    edited = replace(
        statement, text=text, lines=tuple(effect.lines), answers=answers, doubts=doubts
    )
    outcome = await expenses.correct(ctx.tx, ctx.actor, effect.corrections, effect.added, edited)
    if effect.left_out and not outcome.replayed:
        ctx.reply(view.left_out_stays(ctx.words, effect.left_out[0]))


def _without_repayment(reading: Reading) -> Lines | None:
    lines = [item for item in reading if not isinstance(item, RepaymentReading)]
    return lines if len(lines) == len(reading) else None


def _without_figures(doubts: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """A doubt is the same one after the amount beside it is corrected."""
    return {(topic, re.sub(r"\d[\d.,]*", "#", typed)) for topic, typed in doubts}


def _nearest(statement: SourceMessage, readings: Sequence[Lines]) -> Lines | None:
    """The edit raises no new doubt, so the reading that was saved holds, if it can be told."""

    def distance(lines: Lines) -> int:
        wordings = [wording_of(line) for line in lines]
        earlier = (line.wording if line else {} for line in statement.earlier_lines(wordings))
        pairs = zip(earlier, wordings, strict=True)
        return sum(len(was.items() ^ now.items()) for was, now in pairs)

    least = min(map(distance, readings))
    nearest = [lines for lines in readings if distance(lines) == least]
    return nearest[0] if len(nearest) == 1 else None


async def _confirmed(
    ctx: MemberContext,
    statement: SourceMessage,
    standing: Mapping[int, Expense],
    readings: Sequence[Lines],
    doubts: tuple[tuple[str, str], ...],
) -> Lines:
    """Ask if there are doubts, or a new debt may repeat one. An answer names what it was shown."""
    offered: dict[str, tuple[Proposal, Lines]] = {}
    refusals: list[Refusal] = []
    for lines in readings:
        try:
            proposal = replace(await _preview(ctx, statement, standing, lines), doubts=doubts)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            digest = sha256(drafts.stored(proposal).encode()).hexdigest()
            offered.setdefault(digest, (proposal, lines))
    if not offered:
        raise refusals[0]
    best, lines = next(iter(offered.values()))
    if not (doubts or any(item.may_only_repeat for item in best.items)):
        return lines
    if (answer := ctx.incoming.answers.get(_WHICH)) in offered:
        return offered[answer][1]
    words, heading = ctx.words, view.check_the_edit(ctx.words, statement.numbers)
    shown = await drafts.shown(ctx, [proposal for proposal, _lines in offered.values()])
    choices = [Choice(draft_view.edit_is_applied(words), digest) for digest in offered]
    draw = partial(draft_view.screen, words, shown, heading=heading)
    raise Question(_WHICH, heading, choices, draw)


async def _preview(
    ctx: MemberContext, statement: SourceMessage, standing: Mapping[int, Expense], lines: Lines
) -> Proposal:
    with proposals.supposing(ctx.tx):
        for line in lines:
            suppose_people(ctx, as_expense(line))
        effect = await _effect(ctx, statement, standing, lines)
        proposal = Proposal(tuple(map(Item, effect.terms)), proposals.supposed(ctx.tx))
    if fault := proposal.fault:
        raise fault
    marked = await with_repeats_marked(ctx, proposal)
    # A debt that stands is itself a part of what is owed.
    items = (each if each.terms in effect.added else Item(each.terms) for each in marked.items)
    return replace(marked, items=tuple(items))


async def _effect(
    ctx: MemberContext, statement: SourceMessage, standing: Mapping[int, Expense], lines: Lines
) -> _Effect:
    effect, removed = _Effect(), dict(standing)
    wordings = [wording_of(line) for line in lines]
    earlier = statement.earlier_lines(wordings, _ask_which_lines(ctx, statement, standing, lines))
    for line, wording, was in zip(lines, wordings, earlier, strict=True):
        effect.lines.append(StatedLine(wording, was.number if was else None))
        if not (was and was.number):
            effect.added.append(await offer_days_lived(ctx, await terms_of(ctx, line)))
            effect.terms.append(effect.added[-1])
            continue
        expense = removed.pop(was.number)
        if wording == was.wording:
            effect.terms += [] if expense.void else [expense.terms]
            continue
        if expense.void:
            raise Rejected(view.edit_of_undone(ctx.words, expense))
        drops_something = bool((was.wording.keys() - wording.keys()) & _DEFAULTED)
        is_rewritten = len(lines) + len(statement.lines) > 2 and not any(
            agree_on(topic, wording, was.wording) for topic in ("title", "amount")
        )
        if wording.get("kind") != was.wording.get("kind") or (is_rewritten and drops_something):
            terms = await _restated(ctx, expense, line, was.wording)
        else:
            terms = await _amended(ctx, expense, as_expense(line), was.wording)
            effect.left_out += [expense] if drops_something else []
        if terms.split.period != expense.terms.split.period:
            terms = await offer_days_lived(ctx, terms)
        effect.corrections.append((expense, terms))
        effect.terms.append(terms)
    effect.corrections += [(expense, None) for expense in removed.values()]
    return effect


def _ask_which_lines(
    ctx: MemberContext, statement: SourceMessage, standing: Mapping[int, Expense], lines: Lines
) -> dict[int, int | None]:
    """A "not me" must not be lost, or go to another line, on a guess from the lines' order."""
    old_places, new_places = statement.unsure_lines([wording_of(line) for line in lines])
    told: dict[int, int | None] = {}
    for old in old_places:
        was = statement.lines[old]
        expense = standing.get(was.number or 0)
        free = [new for new in new_places if new not in told.values()]
        if expense and not expense.void and free and (out := _opted_out(ctx, expense, was.wording)):
            offered = {new: (lines[new].title, lines[new].amount) for new in free}
            question = view.which_line(ctx.words, ctx.names, expense, out, offered)
            answer = ctx.choose(f"line {expense.number} among {free}", *question)
            told[old] = int(answer) if answer else None
    return told


async def _amended(
    ctx: MemberContext, expense: Expense, reading: ExpenseReading, was: Wording
) -> Terms:
    """Only what the line says anew changes, so that changes made in other ways stand."""
    news = newly_said(_sparing(ctx, expense, reading, was), was)
    was_typed_as_refund = was.get("amount", "").startswith("-")
    is_made_refund = expense.terms.amount.minor < 0
    if news.amount and news.is_refund == was_typed_as_refund != is_made_refund:
        news = replace(news, amount=-news.amount, original=news.original and -news.original)
    return await corrected_terms(ctx, expense, news, was)


async def _restated(
    ctx: MemberContext, expense: Expense, line: ExpenseReading | DebtReading, was: Wording
) -> Terms:
    """A line of another kind, or one with nothing left of the old, means just what it says."""
    if isinstance(line, ExpenseReading):
        line = _sparing(ctx, expense, line, was)
        line = replace(line, excluded=(*line.excluded, *_opted_out(ctx, expense, was)))
    return replace(await terms_of(ctx, line), trip_id=expense.terms.trip_id)


def _sparing(
    ctx: MemberContext, expense: Expense, reading: ExpenseReading, was: Wording
) -> ExpenseReading:
    """Someone who said "not me" stays out while the line only goes on naming them."""
    out = [each for each in _opted_out(ctx, expense, was) if names_as_sharer(was, each)]
    left = tuple(each for each in reading.sharers if not (each.who in out and each.is_a_head))
    if not left or left == reading.sharers or agree_on("sharers", wording_of(reading), was):
        return reading
    return replace(reading, sharers=left, excluded=(*reading.excluded, *out))


def _opted_out(ctx: MemberContext, expense: Expense, was: Wording) -> list[Member]:
    excluded = (ctx.tx.roster.successor(who) for who in expense.terms.split.excluded)
    return [member for member in excluded if not excepts(was, member)]
