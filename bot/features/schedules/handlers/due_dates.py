"""A date that is due at once. Its expense, or the question for it, is below the schedule's card."""

from dataclasses import replace

from bot.chat.contexts import GroupContext, MemberContext
from bot.features.expenses.handlers.card_replies import may_be_correction, reply_to_expense
from bot.features.schedules.handlers import amounts
from bot.features.schedules.handlers.cards import AMOUNT, EXPENSE, is_card_posted
from bot.features.schedules.views import questions
from bot.language.commands.repeats import says_nothing_is_due
from bot.language.text.unreadable import Unreadable
from bot.language.values.amounts import read_money
from domain.expenses.model.expenses import Terms
from domain.schedules import service as schedules
from domain.schedules.model.schedules import AmountNotAwaited, Schedule, ScheduleEvent


async def show_below_card(ctx: GroupContext, _events: list[ScheduleEvent]) -> None:
    posts = ctx.mail.posted if is_card_posted(ctx) else []
    for place, each in enumerate(posts):
        if each.subject and each.subject.kind in (EXPENSE, AMOUNT):
            posts[place] = replace(each, is_remark=True)


async def takes_reply(ctx: MemberContext, schedule: Schedule | None, *, is_order: bool) -> bool:
    """Handles a reply to the schedule's card if it is for the date. It asks if it may be either.

    `schedule` is None if the reply cannot change it. An order reads as one for the schedule.
    """
    if not (asked_id := await ctx.replied_subject(AMOUNT)):
        number = await ctx.replied_subject(EXPENSE)
        if is_taken := _is_for_expense(ctx, number, schedule, is_order=is_order):
            await reply_to_expense(ctx)
        return is_taken
    try:
        awaited = await schedules.find_awaited(ctx.tx, *amounts.date_of(asked_id))
        is_taken = not is_order or _is_plain_answer(ctx, awaited)
    except AmountNotAwaited:
        added = await schedules.added_for(ctx.tx, *amounts.date_of(asked_id))
        is_taken = _is_for_expense(
            ctx, added.number if added else None, schedule, is_order=is_order
        )
    if is_taken:
        await amounts.reply_to_card(ctx, asked_id)
    return is_taken


def _is_for_expense(
    ctx: MemberContext, number: int | None, schedule: Schedule | None, *, is_order: bool
) -> bool:
    if number is None or (schedule and is_order):
        return False
    if schedule and not ctx.incoming.file and may_be_correction(ctx, [schedule.terms.amount]):
        return ctx.choose("scope", *questions.ask_what_changes(ctx.words, number)) == questions.ONE
    return True


def _is_plain_answer(ctx: MemberContext, awaited: Terms) -> bool:
    """As `skip` and `5.03` are, which also read as orders."""
    typed = ctx.incoming.typed
    context = replace(ctx.parse_context, currency=awaited.amount.currency)
    try:
        return says_nothing_is_due(typed, context) or read_money(typed.text, context) is not None
    except Unreadable:
        return False
