"""Asking for the amount of a varying bill on each of its dates, and taking the answer."""

from dataclasses import replace
from datetime import date
from functools import partial

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Rejected
from bot.chat.running import run_as_command
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.features.expenses.handlers.card_replies import may_be_correction
from bot.features.expenses.handlers.corrections import chosen_terms
from bot.features.expenses.handlers.interpreting import defaults_of
from bot.features.schedules.handlers.cards import AMOUNT, is_card_posted, redraw
from bot.features.schedules.views import amounts as view
from bot.language.commands.repeats import says_nothing_is_due
from bot.language.corrections.reading import Candidates, hinted, read_reply, without_title
from bot.language.text.unreadable import Unreadable
from bot.language.values.amounts import read_money
from domain.expenses.model.expenses import Terms
from domain.expenses.model.readings import Correction, ExpenseReading
from domain.expenses.service.terms import corrected
from domain.schedules import service as schedules
from domain.schedules.model.schedules import AmountGiven, AmountNotAwaited, AmountsWanted

# After a catch-up, the schedule's card leads to the earlier dates.
_MOST_ASKED_AT_ONCE = 3
# A card's subject has one id, which holds the schedule's number and the date.
_DAYS = date.max.toordinal() + 1


async def ask(ctx: GroupContext, events: list[AmountsWanted]) -> None:
    # A command gets one message.
    most = 1 if isinstance(ctx, MemberContext) else _MOST_ASKED_AT_ONCE
    names_sharers = not is_card_posted(ctx)
    for event in events:
        redraw(ctx, event.schedule)
        for terms in event.wanted[-most:]:
            card = view.ask(
                ctx.group_words,
                ctx.names,
                event.schedule.number,
                terms,
                ctx.tx.today,
                names_sharers=names_sharers,
            )
            ctx.tell(card, subject=_subject(event.schedule.number, terms.day))


async def close_cards(ctx: GroupContext, events: list[AmountGiven]) -> None:
    for event in events:
        redraw(ctx, event.schedule)
        subject = _subject(event.schedule.number, event.terms.day)
        shown = await cards.of_subjects(ctx.tx.connection, ctx.group.id, [subject])
        draw = partial(
            view.answered,
            terms=event.terms,
            expense_number=event.expense_number,
            today=ctx.tx.today,
            # Below the schedule's card, it tells a reply which expense may be meant.
            stays=any(card.has_sections for card in shown),
        )
        ctx.redraw(subject, draw)


async def ask_again(ctx: MemberContext, number: int, ordinal: int) -> None:
    terms = await schedules.find_awaited(ctx.tx, number, _day(ordinal))
    card = view.ask(ctx.words, ctx.names, number, terms, ctx.tx.today)
    ctx.reply(card, subject=_subject(number, terms.day))


async def enter(ctx: MemberContext, number: int, ordinal: int) -> None:
    terms = await schedules.awaited_to_answer(ctx.tx, ctx.actor, number, _day(ordinal))
    if not ctx.incoming.typed.text:
        raise Prompt(view.prompt(ctx.words, terms, ctx.tx.today))
    await _answer(ctx, number, terms)


async def skip(ctx: MemberContext, number: int, ordinal: int) -> None:
    await schedules.give_amount(ctx.tx, ctx.actor, number, _day(ordinal), None)


async def reply_to_card(ctx: MemberContext, subject_id: int) -> None:
    """Talk is ignored. Once the expense is added, a reply or an edit of the answer corrects it."""
    typed, (number, day) = ctx.incoming.typed, date_of(subject_id)
    if not (may_be_correction(ctx) or says_nothing_is_due(typed, ctx.parse_context)):
        return None
    try:
        terms = await schedules.awaited_to_answer(ctx.tx, ctx.actor, number, day)
    except AmountNotAwaited:
        if not (added := await schedules.added_for(ctx.tx, number, day)):
            raise
        return await run_as_command(ctx, "/edit", typed, f"#{added.number}")
    return await _answer(ctx, number, terms)


async def _answer(ctx: MemberContext, number: int, awaited: Terms) -> None:
    terms = None
    if not says_nothing_is_due(ctx.incoming.typed, ctx.parse_context):
        terms = await _read(ctx, awaited)
        if added := await schedules.added_by_hand(ctx.tx, number, awaited):
            question = view.ask_if_added(ctx.words, ctx.names, added)
            terms = None if ctx.choose(f"added:{added.number}", *question) == "same" else terms
    await schedules.give_amount(ctx.tx, ctx.actor, number, awaited.day, terms)


async def _read(ctx: MemberContext, awaited: Terms) -> Terms:
    context = replace(ctx.parse_context, currency=awaited.amount.currency)
    typed = without_title(ctx.incoming.typed, awaited.title, context) or ctx.incoming.typed
    try:
        stated = ExpenseReading(amount=read_money(typed.text, context))
        found = Candidates((Correction(stated=stated),), is_sure=True)
    except Unreadable:
        found = read_reply(typed, context)
    if not found.corrections:
        found = hinted(typed, context, awaited.amount, [])
    priced = tuple(each for each in found.corrections if each.stated.amount and not each.verb)
    if not priced:
        raise Rejected(view.how_to_answer(ctx.words))
    apply = partial(corrected, ctx.tx, ctx.actor, awaited, defaults=defaults_of(ctx))
    question = partial(view.ask_which_reading, ctx.words, ctx.names)
    found = replace(found, corrections=priced)
    return await chosen_terms(ctx, "amount", awaited, found, apply, question)


def date_of(subject_id: int) -> tuple[int, date]:
    """The schedule's number and the day that a question is about."""
    number, ordinal = divmod(subject_id, _DAYS)
    return number, _day(ordinal)


def _subject(number: int, day: date) -> Subject:
    return Subject(AMOUNT, number * _DAYS + day.toordinal())


def _day(ordinal: int) -> date:
    if not 0 < ordinal < _DAYS:
        raise DeadButton
    return date.fromordinal(ordinal)
