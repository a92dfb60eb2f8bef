"""/undo: taking back the speaker's last change.

Each change is logged with the steps that take it back, most of them the card's own Undo or Cancel
button. So /undo has the same rights, time limits and notices as those buttons.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from markupsafe import Markup

from bot.chat import questions, recent_changes
from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.chat.recent_changes import RecentChange
from bot.chat.running import run_again
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.mail import Posted
from bot.delivery.outbound.screen import Screen
from bot.features.collections.handlers.cards import COLLECTION
from bot.features.expenses.handlers.cards import NOTICES, replied_expenses
from bot.features.setup.views import undo as view
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import RequestWord
from domain.collections.model.collections import CollectionAsked
from domain.core.model.events import Event
from domain.expenses.model.expenses import (
    Expense,
    ExpensesRecorded,
    ExpensesRevised,
    joins_anothers,
)
from domain.expenses.model.refusals import ExpenseChanged
from domain.payments.model.settlements import SettlementChanged, State
from domain.payments.model.wallets import InvitationChanged, WalletLeft
from domain.payments.service import steps
from domain.schedules.model.schedules import ScheduleCreated
from domain.setup import service as setup

# After this long, whoever says /undo may have forgotten what their last change was.
FRESH_FOR = timedelta(hours=1)
REVERT = "revert expenses"
# No step takes this back: joining needs everyone's consent, and leaving shows its figures first.
WALLET = "wallet"

# The routes to run, each with its arguments, and the card that they are about.
_Steps = tuple[list[str], Subject]


async def undo(ctx: MemberContext) -> None:
    incoming, replied = ctx.incoming, await _replied_card(ctx)
    is_about_correction = replied is not None and replied.kind in NOTICES
    typed = incoming.typed
    names_one = typed.text and not ctx.says(RequestWord.LAST)
    if names_one or (not is_about_correction and await replied_expenses(ctx)):
        await run_again(ctx, replace(incoming, route="/void"))
        return

    subject = Subject("expense", replied.id) if replied and is_about_correction else replied
    latest = await recent_changes.latest(ctx)
    # Any /undo in a message can be tapped by accident, so a bare one only asks.
    may_act = subject or typed.text or incoming.names_the_bot
    if may_act and not await recent_changes.record_if_new(ctx):
        return
    change = await recent_changes.latest_to_undo(ctx, subject)
    if change is None:
        raise Rejected(view.nothing_to_undo(ctx.words, is_reply=subject is not None))
    if change.steps == [WALLET]:
        await recent_changes.mark_used(ctx, change)
        raise Rejected(view.not_for_wallets(ctx.words))
    if subject or (may_act and change == latest and ctx.tx.now - change.made_at < FRESH_FOR):
        await _take_back(ctx, change)
    else:
        day, what = ctx.group.day_of(change.made_at), await _describe(ctx, change)
        question = view.ask(ctx.words, ctx.me.id, change.id, day, ctx.tx.today, what)
        ctx.reply(question, beside=change.subject)


async def undo_by_button(ctx: MemberContext, change_id: int) -> None:
    if (change := await recent_changes.find(ctx, change_id)) is None:
        raise Rejected(view.not_yours(ctx.words))
    await recent_changes.record(ctx)
    await _take_back(replace(ctx, tapped_message_id=None), change)
    ctx.show(view.answered(ctx.words), is_aside=True)


async def never_mind(ctx: MemberContext, asker_id: int) -> None:
    if asker_id != ctx.me.id:
        raise Rejected(view.not_yours(ctx.words))
    questions.drop(ctx)


async def revert_expenses(ctx: MemberContext, versions: str) -> None:
    try:
        outcome = await setup.revert_expenses(ctx.tx, ctx.actor, _parse_versions(versions))
    except ExpenseChanged as changed:
        raise Rejected(view.changed_since(ctx.words, changed.number)) from None
    if not outcome.value:
        raise Rejected(view.already_undone(ctx.words))


async def log_change(ctx: MemberContext, events: Sequence[Event], posts: Sequence[Posted]) -> None:
    """A change that cannot be undone is logged too, so /undo asks before taking an earlier one."""
    route = ctx.runtime.routes.find(ctx.incoming, in_group=True)
    assert route is not None
    if route.undoes:
        step = ":".join((ctx.incoming.route, *ctx.incoming.arguments))
        await recent_changes.mark_step_used(ctx, step)
    is_command = ctx.incoming.is_message and ctx.runtime.routes.changes_something(ctx.incoming)
    if (is_command and not route.indirect) or route.confirms:
        shown = [(post.subject, post.screen) for post in posts]
        if route.confirms:
            shown += [(subject, draw(ctx.words)) for subject, draw in ctx.mail.redraws.items()]
        buttons = {data: subject for subject, each in shown for data in _undo_buttons(ctx, each)}
        if buttons:
            await recent_changes.record(ctx, [*buttons], next(iter(buttons.values())))
            return
    elif not events:
        return
    undoing = (
        _for_schedule(events)
        or _for_collection(events)
        or _for_wallet(events)
        or _for_payments(events)
        or _for_expenses(ctx, events)
    )
    await recent_changes.record(ctx, *(undoing if undoing and not route.irreversible else ()))


async def _take_back(ctx: MemberContext, change: RecentChange) -> None:
    """It is used up even if a step is refused, so that the next /undo can go further back."""
    # The steps share one transaction, so they cannot keep to the usual order of locks.
    ctx.tx.require_exclusive_lock()
    await recent_changes.mark_used(ctx, change)
    posted, last = len(ctx.mail.posted), len(change.steps) - 1
    for place, step in enumerate(reversed(change.steps)):
        route, *arguments = step.split(":")
        key = f"{ctx.incoming.key}:{place}" if place else ctx.incoming.key
        incoming = replace(
            ctx.incoming, route=route, arguments=tuple(arguments), key=key, answers={}
        )
        await recent_changes.record(replace(ctx, incoming=incoming))
        # Payments are announced together, so that their payers share one notice.
        announces = place == last or not _is_of_payments(change)
        await run_again(ctx, replace(incoming, typed=Typed(""), is_edit=False), announces=announces)
    if len(ctx.mail.posted) == posted:
        ctx.reply(view.done(ctx.words), beside=change.subject, is_aside=True)


async def _replied_card(ctx: MemberContext) -> Subject | None:
    """In a joined message, that is the notice of the speaker's latest change if it has one.

    One that holds only notices stands for a notice, so that /undo never deletes their expense.
    """
    replied = ctx.incoming.replied
    card = replied and await cards.at_message(ctx.connection, ctx.here.id, replied.message_id)
    if replied and card and card[1].kind == cards.JOINED:
        latest = await recent_changes.latest_to_undo(ctx)
        parts = await cards.all_at_message(ctx.connection, ctx.here.id, replied.message_id)
        notices = [part for _, part in reversed(parts) if part.kind in NOTICES]
        for part in notices:
            if latest and latest.subject == Subject("expense", part.id):
                return part
        if notices and len(notices) == len(parts):
            for part in notices:
                if await recent_changes.latest_to_undo(ctx, Subject("expense", part.id)):
                    return part
            return notices[0]
    elif card and (await ctx.replied_subjects(card[1].kind))[1:]:
        # It could mean any of these sections, so /undo asks as if it were no reply.
        return None
    return card[1] if card else None


async def _describe(ctx: MemberContext, change: RecentChange) -> Markup:
    """The card that the question replies to may be far up, or deleted."""
    route, _, made = change.steps[0].partition(":")
    if route == REVERT:
        wanted = _parse_versions(made)
        versions = await setup.expense_versions(ctx.tx, wanted)
        changed = [(versions.get((n, v - 1)), versions[n, v]) for n, v in wanted.items()]
        return view.expenses(ctx.words, ctx.names, changed, repeats=len(change.steps) > 1)
    if _is_of_payments(change):
        ids = sorted(int(step.split(":")[1]) for step in change.steps)
        return view.payments(ctx.words, ctx.names, [await steps.find(ctx.tx, i) for i in ids])
    return (ctx.runtime.routes.in_group[route].undoes or view.new_schedule)(ctx.words)


def _is_of_payments(change: RecentChange) -> bool:
    return all(step.partition(":")[0] in ("undo", "cancel") for step in change.steps)


def _undo_buttons(ctx: MemberContext, screen: Screen) -> Iterator[str]:
    for data in (str(button.callback_data) for row in screen.buttons for button in row):
        route = ctx.runtime.routes.in_group.get(data.partition(":")[0])
        if route and route.undoes:
            yield data


def _for_schedule(events: Sequence[Event]) -> _Steps | None:
    """A new repeating expense is stopped, and what it has added is voided."""
    if created := next((each for each in events if isinstance(each, ScheduleCreated)), None):
        schedule = created.schedule
        steps = [_revert_step(created.posted)] if created.posted else []
        awaited = (terms.day.toordinal() for terms in schedule.awaited)
        steps += (f"repeat_nothing:{schedule.number}:{day}" for day in awaited)
        if schedule.next_day:
            steps.append(f"repeat_switch:{schedule.number}:{schedule.version}:withdraw")
        return steps, Subject("schedule", schedule.number)
    return None


def _for_collection(events: Sequence[Event]) -> _Steps | None:
    for event in events:
        if isinstance(event, CollectionAsked) and event.is_new:
            return [f"collect_undo:{event.collection_id}"], Subject(COLLECTION, event.collection_id)
    return None


def _for_wallet(events: Sequence[Event]) -> _Steps | None:
    for event in events:
        if isinstance(event, InvitationChanged):
            return [WALLET], Subject(WALLET, event.invitation.id)
        if isinstance(event, WalletLeft):
            return [WALLET], Subject(WALLET, 0)
    return None


def _for_payments(events: Sequence[Event]) -> _Steps | None:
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


def _for_expenses(ctx: MemberContext, events: Sequence[Event]) -> _Steps | None:
    made = [each for e in events if isinstance(e, ExpensesRecorded) for each in e.expenses]
    for before, after in (c for e in events if isinstance(e, ExpensesRevised) for c in e.changes):
        # Leaving someone else's expense goes through Not me, as the payer may have to agree.
        if joins_anothers(ctx.me.id, before, after, ctx.tx.roster):
            return None
        made.append(after)
    if not (mine := [each for each in made if each.changed_by == ctx.me.id]):
        return None
    return [_revert_step(mine)], Subject("expense", mine[0].number)


def _revert_step(changed: Sequence[Expense]) -> str:
    return f"{REVERT}:" + ",".join(f"{each.number}.{each.version}" for each in changed)


def _parse_versions(versions: str) -> dict[int, int]:
    """`12.1,13.4` is version 1 of #12 and version 4 of #13."""
    pairs = (pair.split(".") for pair in versions.split(","))
    return {int(number): int(version) for number, version in pairs}
