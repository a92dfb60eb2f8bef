"""Undo for /trip, /guest, /team, /weight, /away and /leave. Editing one also undoes it first."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from markupsafe import Markup

from bot.chat.contexts import MemberContext
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.people.views import undo_setup as view
from bot.features.people.views.absences import with_offer
from domain.expenses.service import sharing
from domain.people.model.setup import Setup, SetupChange
from domain.setup import service as setup

KIND = "change"


async def begin(ctx: MemberContext) -> Setup:
    """The setup before a command. If its message was edited, the earlier text is undone first."""
    for change in await made_by_edited(ctx):
        await setup.undo(ctx.tx, ctx.actor, change)
        ctx.redraw(
            subject_of(change), lambda _: Screen(view.replaced_by_edit(_), drops_remarks=True)
        )
    return await setup.snapshot(ctx.tx)


async def made_by_edited(ctx: MemberContext) -> list[SetupChange]:
    return await setup.made_by_message(ctx.tx, ctx.incoming.origin) if ctx.incoming.is_edit else []


async def record(ctx: MemberContext, before: Setup) -> SetupChange | None:
    return await setup.record(ctx.tx, ctx.actor, ctx.incoming.origin, before)


async def reply_with_undo(ctx: MemberContext, before: Setup, screen: Screen | Markup) -> None:
    reply(ctx, screen, await record(ctx, before))


def reply(ctx: MemberContext, screen: Screen | Markup, change: SetupChange | None) -> None:
    if change:
        screen = view.with_undo(ctx.words, screen, change.id)
    ctx.reply(screen, subject=change and subject_of(change))


async def undo_by_button(ctx: MemberContext, change_id: int) -> None:
    await undo(ctx, await setup.find(ctx.tx, change_id))


async def undo_latest(ctx: MemberContext, is_wanted: Callable[[SetupChange], object]) -> None:
    await undo(ctx, await setup.latest(ctx.tx, is_wanted))


async def undo(ctx: MemberContext, change: SetupChange) -> None:
    """A redraw notifies nobody, so a change to someone else is told in a new message."""
    await setup.undo(ctx.tx, ctx.actor, change)
    has_expenses = change.started_trip_id in await setup.trip_costs(ctx.tx)
    facts = (ctx.group, change, ctx.me.id, ctx.tx.today, has_expenses)
    screen = Screen(view.undone(ctx.words, *facts))
    screen = await offering_recount(ctx, screen, change.absent_ids)

    others = (ctx.tx.roster[each] for each in change.member_ids - {ctx.me.id})
    if ctx.tapped_message_id is None or any(not member.is_guest for member in others):
        ctx.reply(screen)
        screen = Screen(view.undone_by(ctx.words, ctx.names(ctx.me.id)))
    ctx.redraw(subject_of(change), lambda _: replace(screen, drops_remarks=True))


async def offering_recount(ctx: MemberContext, screen: Screen, member_ids: Iterable[int]) -> Screen:
    """With a button to share again the bills whose count of a member's days is outdated.

    That recounts all of a bill's sharers, so one button serves those who share the same bills.
    """
    offered: set[int] = set()
    for member_id in member_ids:
        outdated = await sharing.outdated(ctx.tx, member_id)
        if not offered.issuperset(numbers := [expense.number for expense in outdated]):
            screen = with_offer(ctx.words, screen, member_id, outdated)
            offered.update(numbers)
    return screen


def subject_of(change: SetupChange) -> Subject:
    return Subject(KIND, change.id)
