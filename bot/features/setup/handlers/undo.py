"""/undo: taking back the speaker's last change.

Each change is logged with the steps that take it back, most of them the card's own Undo or Cancel
button. So /undo has the same rights, time limits and notices as those buttons.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from markupsafe import Markup

from bot.chat import commands, recent_changes
from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.chat.recent_changes import RecentChange
from bot.chat.routes import routes
from bot.chat.running import route_for, run_again
from bot.chat.views.screen import Screen
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.mail import Posted
from bot.features.expenses.handlers.targets import CORRECTION, replied_expenses
from bot.features.setup.views import undo as view
from bot.language.commands.requests import Ask, says
from bot.language.text.typed import Typed
from domain.core.model.events import Event, ExpensesRecorded, ExpensesRevised, SettlementChanged
from domain.expenses.model.expenses import Expense
from domain.expenses.model.refusals import ExpenseChanged
from domain.expenses.service import reverts
from domain.payments.model.settlements import State
from domain.payments.service import pair
from domain.schedules.model.schedules import CaughtUp

# After this long, whoever says /undo may have forgotten what their last change was.
FRESH_FOR = timedelta(hours=1)

# The buttons that take back the change whose card they are on.
UNDO_ACTIONS = {
    "undo_change",
    "unaway",
    "unforgive",
    "convert_undo",
    "import_undo",
    "keep_books",
    "bill_drop",
}
# Taps that make such a card.
_CONFIRMING = {"convert_confirm", "import"}
# Commands that change something only if they emit an event, or by a later tap.
_INDIRECT = {"/edit", "/void", "/import", "/convert"}
_REVERT = "revert expenses"


@routes.command("undo", exclusive=True)
async def undo(turn: Turn) -> None:
    said, replied = turn.said, await _replied_card(turn)
    is_about_correction = replied is not None and replied.kind == CORRECTION
    names_one = said.typed.text and not says(said.typed, turn.words.language, Ask.LAST)
    if names_one or (not is_about_correction and await replied_expenses(turn)):
        await run_again(turn, replace(said, route="/void"))
        return

    subject = Subject("expense", replied.id) if replied and is_about_correction else replied
    latest = await recent_changes.latest(turn)
    # Any /undo in a message can be tapped by accident, so a bare one only asks.
    may_act = subject or said.typed.text or said.names_the_bot
    if may_act and not await recent_changes.record(turn):
        return
    change = await recent_changes.latest_to_undo(turn, subject)
    if change is None:
        raise Rejected(view.nothing_to_undo(turn.words, is_reply=subject is not None))
    if subject or (may_act and change == latest and turn.work.now - change.made_at < FRESH_FOR):
        await _take_back(turn, change)
    else:
        day, what = turn.group.day_of(change.made_at), await _described(turn, change)
        question = view.ask(turn.words, change.id, day, turn.work.today, what)
        turn.reply(question, beside=change.subject)


@routes.tap("take_back", exclusive=True)
async def undo_by_button(turn: Turn, change_id: int) -> None:
    if (change := await recent_changes.find(turn, change_id)) is None:
        raise Rejected(view.not_yours(turn.words))
    await recent_changes.record(turn)
    await _take_back(replace(turn, tapped_message_id=None), change)
    turn.show(view.asked(turn.words))


@routes.other(_REVERT)
async def revert_expenses(turn: Turn, versions: str) -> None:
    try:
        outcome = await reverts.revert(turn.work, turn.act, _parsed(versions))
    except ExpenseChanged as changed:
        raise Rejected(view.changed_since(turn.words, changed.number)) from None
    if not outcome.value:
        raise Rejected(view.already_undone(turn.words))


@routes.observes
async def log_change(turn: Turn, events: Sequence[Event], posts: Sequence[Posted]) -> None:
    """A change with no way back is logged too, so that /undo asks before it goes past it."""
    said = turn.said
    is_command = said.is_message and commands.changes_something(said)
    if (is_command and said.route not in _INDIRECT) or said.route in _CONFIRMING:
        shown = [(post.subject, post.screen) for post in posts]
        if said.route in _CONFIRMING:
            shown += [(subject, draw(turn.words)) for subject, draw in turn.mail.redraws.items()]
        if buttons := {data: subject for subject, screen in shown for data in _undoing(screen)}:
            await recent_changes.record(turn, [*buttons], next(iter(buttons.values())))
            return
    elif not events:
        return
    steps, subject = _for_payments(events) or _for_expenses(turn, events) or ([], None)
    await recent_changes.record(turn, steps, subject)


async def log_schedule(turn: Turn, created: CaughtUp) -> None:
    """A new repeating expense is taken back by stopping it, and voiding what it has added."""
    schedule = created.schedule
    steps = [_reverting(created.posted)] if created.posted else []
    if schedule.next_day:
        steps.append(f"repeat_switch:{schedule.number}:{schedule.version}:stop")
    await recent_changes.record(turn, steps, Subject("schedule", schedule.number))


async def _take_back(turn: Turn, change: RecentChange) -> None:
    """It is used up even if a step is refused, so that the next /undo can go further back."""
    await recent_changes.use_up(turn, change)
    posted = len(turn.mail.posted)
    for place, step in enumerate(reversed(change.steps)):
        route, *arguments = step.split(":")
        key = f"{turn.said.key}:{place}" if place else turn.said.key
        said = replace(turn.said, route=route, arguments=tuple(arguments), key=key, answers={})
        await recent_changes.record(replace(turn, said=said))
        await run_again(turn, replace(said, typed=Typed(""), is_edit=False))
    if len(turn.mail.posted) == posted:
        turn.reply(view.done(turn.words), beside=change.subject)


async def _replied_card(turn: Turn) -> Subject | None:
    replied = turn.said.replied
    card = replied and await cards.at_message(turn.connection, turn.here.id, replied.message_id)
    return card[1] if card else None


async def _described(turn: Turn, change: RecentChange) -> Markup:
    """The card that the question replies to may be far up, or deleted."""
    (route, _, made), subject = change.steps[0].partition(":"), change.subject
    if route == _REVERT:
        versions = await reverts.versions_of(turn.work, _parsed(made))
        changed = [(versions.get((n, v - 1)), versions[n, v]) for n, v in _parsed(made).items()]
        is_stopped_too = len(change.steps) > 1
        return view.expenses(turn.words, turn.names, changed, is_stopped_too)
    if subject and subject.kind == "settlement":
        return view.payment(turn.words, turn.names, await pair.find(turn.work, subject.id))
    return view.kind_of(turn.words, route)


def _undoing(screen: Screen) -> Iterator[str]:
    for button in (button for row in screen.buttons for button in row):
        if str(button.callback_data).partition(":")[0] in UNDO_ACTIONS:
            yield str(button.callback_data)


def _for_payments(events: Sequence[Event]) -> tuple[list[str], Subject] | None:
    """A new claim or request is cancelled, and a confirmation is reversed."""
    changes = [event for event in events if isinstance(event, SettlementChanged)]
    began_as = {change.after.id: change.before.state for change in reversed(changes)}
    steps = {}
    for now in {change.after.id: change.after for change in changes}.values():
        if now.state is began_as[now.id]:
            continue
        if now.state is State.CONFIRMED:
            steps[now.id] = f"undo:{now.id}:{now.version}"
        elif now.state in (State.MARKED_PAID, State.REQUESTED):
            steps[now.id] = f"cancel:{now.id}:{now.version}"
    return ([*steps.values()], Subject("settlement", min(steps))) if steps else None


def _for_expenses(turn: Turn, events: Sequence[Event]) -> tuple[list[str], Subject] | None:
    route = route_for(turn.said, in_group=True)
    # A merge or an import changes more than its expenses.
    if route is None or route.exclusive:
        return None
    made = [each for e in events if isinstance(e, ExpensesRecorded) for each in e.expenses]
    for before, after in (c for e in events if isinstance(e, ExpensesRevised) for c in e.changes):
        # Leaving an expense again is Not me, which may need the payer's agreement.
        if _joins_anothers(turn, before, after):
            return None
        made.append(after)
    if not (mine := [each for each in made if each.changed_by == turn.me.id]):
        return None
    return [_reverting(mine)], Subject("expense", mine[0].number)


def _reverting(changed: Sequence[Expense]) -> str:
    return f"{_REVERT}:" + ",".join(f"{each.number}.{each.version}" for each in changed)


def _joins_anothers(turn: Turn, before: Expense, after: Expense) -> bool:
    me, owners = turn.me.id, (before.author_id, *before.division.paid)
    joins = me in after.division.shares and me not in before.division.shares
    return joins and not turn.work.roster.is_among(me, owners)


def _parsed(versions: str) -> dict[int, int]:
    """`12.1,13.4` is version 1 of #12 and version 4 of #13."""
    pairs = (pair.split(".") for pair in versions.split(","))
    return {int(number): int(version) for number, version in pairs}
