"""Bringing expenses into line with an edit of the message that they came from."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Change, Expense, Terms
from domain.expenses.model.proposals import Proposal, ProposedLine
from domain.expenses.model.readings import DebtReading, ExpenseReading, LineReading, as_expense
from domain.expenses.model.refusals import ExpenseIsVoid
from domain.expenses.model.source_messages import (
    SourceLine,
    SourceMessage,
    Wording,
    agree_on,
    excepts,
    names_as_sharer,
    newly_said,
    wording_of,
)
from domain.expenses.service import expenses, proposals, terms
from domain.expenses.service.terms import Defaults

# The topics that have a default, so that a line can simply stop mentioning them.
_DEFAULTED = {"payers", "sharers", "day", "period"}


@dataclass(frozen=True, slots=True)
class EditedMessage:
    """What the message said before, and the questions that its author may have to answer."""

    source: SourceMessage
    # By number.
    expenses: Mapping[int, Expense]
    defaults: Defaults
    # Returns these terms, or the same by the days that each lived there.
    ask_days_lived: Callable[[Terms], Awaitable[Terms]]
    # Takes an expense, those who opted out of it, and lines by place. None means that it is gone.
    ask_which_line: Callable[[Expense, Sequence[Member], Mapping[int, LineReading]], int | None]


@dataclass
class _Effect:
    lines: list[SourceLine] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    added: list[Terms] = field(default_factory=list)
    # Expenses that keep something which their line no longer says.
    unchanged_in_part: list[Expense] = field(default_factory=list)
    # Of every line, afterwards.
    terms: list[Terms] = field(default_factory=list)


@use_case(rights.CHANGE_EXPENSE)
async def apply(
    tx: GroupTransaction,
    actor: Actor,
    message: EditedMessage,
    lines: Sequence[LineReading],
    edited: SourceMessage,
) -> list[Expense]:
    """Returns the expenses that keep something which their line no longer says."""
    for expense in message.expenses.values():
        expenses.require_may_change(tx, actor, expense)
    effect = await _effect(tx, actor, message, lines)
    edited = replace(edited, lines=tuple(effect.lines))
    outcome = await expenses.correct(tx, actor, effect.changes, effect.added, edited)
    return [] if outcome.replayed else effect.unchanged_in_part


@use_case(rights.TAKE_PART)
async def preview(
    tx: GroupTransaction, actor: Actor, message: EditedMessage, lines: Sequence[LineReading]
) -> tuple[Proposal, list[Terms]]:
    """Every line as it would be afterwards, and those of them that are new."""
    with proposals.provisional_roster(tx):
        for line in lines:
            proposals.add_named_provisionally(tx, actor, as_expense(line))
        effect = await _effect(tx, actor, message, lines)
        proposal = Proposal(
            tuple(map(ProposedLine, effect.terms)), proposals.provisional_members(tx)
        )
    if fault := proposal.fault:
        raise fault
    return proposal, effect.added


async def _effect(
    tx: GroupTransaction, actor: Actor, message: EditedMessage, lines: Sequence[LineReading]
) -> _Effect:
    effect, removed, defaults = _Effect(), dict(message.expenses), message.defaults
    wordings = [wording_of(line) for line in lines]
    earlier = message.source.earlier_lines(wordings, _asked_places(tx, message, lines))
    for line, wording, was in zip(lines, wordings, earlier, strict=True):
        effect.lines.append(SourceLine(wording, was.number if was else None))
        if not (was and was.number):
            new = await message.ask_days_lived(await terms.of_reading(tx, actor, line, defaults))
            effect.added.append(new)
            effect.terms.append(new)
            continue
        expense = removed.pop(was.number)
        if wording == was.wording:
            effect.terms += [] if expense.void else [expense.terms]
            continue
        if expense.void:
            raise ExpenseIsVoid(expense.number)
        drops_something = bool((was.wording.keys() - wording.keys()) & _DEFAULTED)
        is_rewritten = len(lines) + len(message.source.lines) > 2 and not any(
            agree_on(topic, wording, was.wording) for topic in ("title", "amount")
        )
        if wording.get("kind") != was.wording.get("kind") or (is_rewritten and drops_something):
            restated = _restated(tx, expense, line, was.wording)
            new = await terms.of_reading(tx, actor, restated, defaults)
            new = replace(new, trip_id=expense.terms.trip_id)
        else:
            changed = _changed_part(tx, expense, as_expense(line), was.wording)
            new = await terms.amended(tx, expense.terms, changed, defaults, was.number, was.wording)
            effect.unchanged_in_part += [expense] if drops_something else []
        if new.split.period != expense.terms.split.period:
            new = await message.ask_days_lived(new)
        effect.changes.append((expense, new))
        effect.terms.append(new)
    effect.changes += [(expense, None) for expense in removed.values()]
    return effect


def _asked_places(
    tx: GroupTransaction, message: EditedMessage, lines: Sequence[LineReading]
) -> dict[int, int | None]:
    """A "not me" must not be lost, or go to another line, on a guess from the lines' order."""
    old_places, new_places = message.source.unsure_lines([wording_of(line) for line in lines])
    places: dict[int, int | None] = {}
    for old in old_places:
        was = message.source.lines[old]
        expense = message.expenses.get(was.number or 0)
        free = {new: lines[new] for new in new_places if new not in places.values()}
        if expense and not expense.void and free and (out := _opted_out(tx, expense, was.wording)):
            places[old] = message.ask_which_line(expense, out, free)
    return places


def _changed_part(
    tx: GroupTransaction, expense: Expense, reading: ExpenseReading, was: Wording
) -> ExpenseReading:
    """Only what the line says anew, so that changes made in other ways are kept."""
    new = newly_said(_keeping_opt_outs(tx, expense, reading, was), was)
    was_typed_as_refund = was.get("amount", "").startswith("-")
    is_made_refund = expense.terms.amount.minor < 0
    if new.amount and new.is_refund == was_typed_as_refund != is_made_refund:
        return replace(new, amount=-new.amount, original=new.original and -new.original)
    return new


def _restated(
    tx: GroupTransaction, expense: Expense, line: LineReading, was: Wording
) -> LineReading:
    """A line of another kind, or a rewritten one, keeps nothing of the old but its opt-outs."""
    if isinstance(line, DebtReading):
        return line
    line = _keeping_opt_outs(tx, expense, line, was)
    return replace(line, excluded=(*line.excluded, *_opted_out(tx, expense, was)))


def _keeping_opt_outs(
    tx: GroupTransaction, expense: Expense, reading: ExpenseReading, was: Wording
) -> ExpenseReading:
    """Someone who said "not me" stays out while the line only goes on naming them."""
    out = [each for each in _opted_out(tx, expense, was) if names_as_sharer(was, each)]
    left = tuple(each for each in reading.sharers if not (each.who in out and each.is_by_weight))
    if not left or left == reading.sharers or agree_on("sharers", wording_of(reading), was):
        return reading
    return replace(reading, sharers=left, excluded=(*reading.excluded, *out))


def _opted_out(tx: GroupTransaction, expense: Expense, was: Wording) -> list[Member]:
    excluded = (tx.roster.successor(who) for who in expense.terms.split.excluded)
    return [member for member in excluded if not excepts(was, member)]
