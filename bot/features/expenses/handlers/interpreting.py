"""Reading a message in the light of its command and its group, and asking what is left open."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import count

from bot.chat.contexts import MemberContext
from bot.chat.headcount import count_heads
from bot.chat.interruptions import Rejected
from bot.delivery.outbound.screen import Choice
from bot.features.expenses.handlers import pictures
from bot.features.expenses.handlers.cards import replied_expenses
from bot.features.expenses.handlers.choosing import are_unrelated, one_of
from bot.features.expenses.views import adding as view
from bot.features.people.views import trips as trips_view
from bot.language.commands.captions import read_caption
from bot.language.sentence.message import read_message
from bot.language.sentence.pot import paid_from_pot, without_pot
from bot.language.sentence.readings import Doubt, Interpretation, Topic
from bot.language.text.typed import ParseContext, Typed, prefixed
from bot.language.values.lookups import category_of_tag, suggest_category
from domain.collections.model.refusals import NoOpenPot
from domain.core.model.members import Person
from domain.core.model.periods import Period
from domain.core.model.refusals import MoneyRefusal
from domain.expenses.model.expenses import Expense, Terms
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.service import expenses, sharing
from domain.expenses.service.terms import Defaults
from domain.people.service import trips

# A key of `Incoming.answers`: the command that the text came with, if it was handed on to /add.
OPENING = "opening"
OWE, LENT = "/owe", "/lent"

_OPENINGS = {OWE: "I owe", LENT: "I lent", "/paid": "I paid"}
# How far from today a bill's period is looked up.
_BILLS_COME_WITHIN = timedelta(days=400)


def defaults_of(ctx: MemberContext) -> Defaults:
    def category_for(title: str, tag: str | None) -> str | None:
        return category_of_tag(tag) if tag else suggest_category(title, ctx.typed_language)

    return Defaults(ctx.group.day_of(ctx.incoming.sent_at), category_for, partial(count_heads, ctx))


async def interpret(
    ctx: MemberContext, typed: Typed, context: ParseContext | None = None
) -> tuple[Interpretation, Expense | None]:
    """The readings and, if they are money back in reply to a card, that card's expense."""
    context, trip = context or ctx.parse_context, ctx.group.trip
    context = replace(context, stays_home=trip.stays_home if trip else frozenset())
    typed, pot_lines = without_pot(typed, context)
    pot = ctx.group.pot
    # An edit of what was paid from a pot that has since closed leaves its payer as it is.
    if not pot_lines or (pot is None and ctx.incoming.is_edit and await _was_recorded(ctx)):
        return await _interpret(ctx, typed, context)
    if pot is None:
        raise NoOpenPot
    context = replace(context, currency=pot.currency) if all(pot_lines) else context
    found, refunded = await _interpret(ctx, typed, context)
    return paid_from_pot(found, pot_lines, ctx.tx.roster[pot.keeper_id], ctx.me), refunded


async def _was_recorded(ctx: MemberContext) -> bool:
    found = await expenses.of_message(ctx.tx, ctx.incoming.origin)
    return found is not None and any(each.terms.split.from_pot for each in found[1])


async def _interpret(
    ctx: MemberContext, typed: Typed, context: ParseContext
) -> tuple[Interpretation, Expense | None]:
    if receipt := pictures.scanned(context.answers):
        return read_caption(typed, context, receipt), None
    if are_unrelated(listed := await replied_expenses(ctx)):
        with suppress(MoneyRefusal):
            if _is_refund(await _read(ctx, typed, context)):
                listed = [one_of(ctx, listed, typed)]
    if len(listed) == 1:
        (replied,) = listed
        with suppress(MoneyRefusal):
            in_its_currency = replace(context, currency=replied.terms.amount.currency)
            interpretation = await _read(ctx, typed, in_its_currency)
            if _is_refund(interpretation) and not replied.terms.split.debt:
                return interpretation, replied
    return await _read(ctx, typed, context), None


def _is_refund(interpretation: Interpretation) -> bool:
    items = interpretation.readings[0]
    return all(isinstance(item, ExpenseReading) and item.is_refund for item in items)


async def _read(ctx: MemberContext, typed: Typed, context: ParseContext) -> Interpretation:
    """A command's verb is read as the start of the sentence. English works in every language."""
    command = context.answers.get(OPENING, ctx.incoming.route)
    if not (opening := _OPENINGS.get(command)):
        return await _read_with_absences(ctx, typed, context)
    found = await _read_with_absences(ctx, prefixed(opening, typed), context)
    # A doubt must not quote the verb that was put before the text.
    doubts = (e if e.typed in typed.text else Doubt(e.topic, typed.text) for e in found.doubts)
    found = replace(found, doubts=tuple(doubts))
    if command in (OWE, LENT):
        return _only_debts(ctx, command, found, partial(read_message, typed, context))
    return found


async def _read_with_absences(
    ctx: MemberContext, typed: Typed, context: ParseContext
) -> Interpretation:
    """Few messages name a period, so who was away is looked up only for those that may."""
    read = partial(read_message, typed)
    lately = Period(context.today - _BILLS_COME_WITHIN, context.today + _BILLS_COME_WITHIN)
    interpretation = read(replace(context, absences=(lately,)))
    items = (item for reading in interpretation.readings for item in reading)
    if not any(isinstance(item, ExpenseReading) and item.period for item in items):
        return interpretation
    presence = await sharing.Presence.load(ctx.tx, lately)
    return read(replace(context, absences=presence.uneven_days(lately)))


def _only_debts(
    ctx: MemberContext,
    command: str,
    found: Interpretation,
    read_alone: Callable[[], Interpretation],
) -> Interpretation:
    """After /owe and /lent, a text can only be a debt with the speaker on that side of it.

    `read_alone` reads the text without the command's verb, for when it names nobody.
    """

    def is_mine(item: object) -> bool:
        if not isinstance(item, DebtReading):
            return False
        return ctx.me == (item.debtor if command == OWE else item.creditor)

    if mine := tuple(reading for reading in found.readings if all(map(is_mine, reading))):
        if found.is_sure and mine[0] != found.readings[0]:
            return Interpretation(mine, (Doubt(Topic.KIND, ctx.incoming.typed.text),))
        return replace(found, readings=mine)

    alone = read_alone()
    debts: list[tuple[DebtReading]] = []
    for first, *more in alone.readings:
        if more or not isinstance(first, ExpenseReading) or not _is_just_an_amount(first):
            break
        assert first.amount is not None
        other = _other_party(ctx, command)
        debtor, creditor = (ctx.me, other) if command == OWE else (other, ctx.me)
        debts.append((DebtReading(debtor, creditor, first.amount, first.title, first.day),))
    if not debts:
        raise Rejected(view.debt_usage(ctx.words))
    return replace(alone, readings=tuple(debts))


def _is_just_an_amount(reading: ExpenseReading) -> bool:
    names_someone = reading.payers or reading.sharers or reading.excluded or reading.everyone
    return not (names_someone or reading.is_refund or reading.per_head)


def _other_party(ctx: MemberContext, command: str) -> Person:
    """The author of the message that is replied to, as with /paid, or else whoever is picked."""
    roster, replied = ctx.tx.roster, ctx.incoming.replied
    if replied and replied.author and replied.author.user_id != ctx.me.user_id:
        return roster.with_user_id(replied.author.user_id) or replied.author.as_newcomer
    others = [member.id for member in roster.active if member != ctx.me]
    if not others:
        raise Rejected(view.debt_usage(ctx.words))
    question = view.ask_other_party(ctx.words, ctx.names, others, is_debtor=command == OWE)
    return roster[int(ctx.choose("other party", *question))]


async def ask_who_everyone_is(ctx: MemberContext) -> None:
    """Asked after long inactivity. The answer may end or start a trip, and change the currency."""
    tx, group = ctx.tx, ctx.group
    if ctx.incoming.is_edit or not group.has_been_quiet(tx.now) or len(group.roster.active) < 2:
        return
    assert group.everyone_used_at is not None
    since = group.day_of(group.everyone_used_at)
    question = trips_view.ask_same_people(ctx.words, group, since, tx.today)
    answer = ctx.choose("same people", *question)
    if answer == trips_view.SAME:
        return
    at_home = _ask_who_stays_home(ctx) if answer == trips_view.CHOOSE else set()
    await trips.choose_everyone(tx, ctx.actor, ctx.group_words.day(tx.today), at_home)
    if at_home:
        ctx.reply(trips_view.card(ctx.words, ctx.group, 0, group.trip))
    elif group.trip:
        ctx.reply(trips_view.ended(ctx.words, ctx.group, group.trip, ()))


def _ask_who_stays_home(ctx: MemberContext) -> set[int]:
    """Each tap adds one answer, so the stored answers replay the whole selection."""
    at_home: set[int] = set()
    page = 0
    for tap in count():
        question = trips_view.ask_who_stays_home(ctx.words, ctx.group, at_home, page)
        answer = ctx.choose(f"stays home {tap}", *question)
        if answer == trips_view.DONE:
            break
        if answer == trips_view.MORE:
            page += 1
        else:
            at_home ^= {int(answer)}
    return at_home


async def ask_days_lived(ctx: MemberContext, terms: Terms) -> Terms:
    """Ask how to share a period in which people moved in or out. One answer serves a message."""
    lived = await sharing.by_days_lived(ctx.tx, terms)
    if lived is None:
        return terms
    words = ctx.words
    choices = [Choice(view.by_days_label(words), "lived"), Choice(view.as_now_label(words), "now")]
    answer = ctx.choose("days lived", view.days_lived(words, ctx.names, lived), choices)
    return lived if answer == "lived" else terms
