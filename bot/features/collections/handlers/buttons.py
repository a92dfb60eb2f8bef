"""The card's buttons, and the line of someone who joins the group late."""

from dataclasses import replace

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.delivery.outbound.screen import lines as joined
from bot.features.collections.handlers import cards
from bot.features.collections.views import messages as view
from bot.features.collections.views.card import LINES_A_PAGE, Menu
from bot.features.expenses.handlers.card_replies import may_be_correction
from bot.features.payments.handlers.buttons import clarifier
from bot.language.commands.requests import says
from bot.language.text.vocabulary import RequestWord, Term
from domain.collections.model.refusals import OnlyOrganiser
from domain.collections.service import checklists, collections, lines
from domain.core.model.events import MemberJoined
from domain.core.model.money import Money
from domain.people.service import membership

# The ways to join on purpose, unlike being named in an expense.
_JOINING_ROUTES = ("/join", "join")


async def i_paid(ctx: MemberContext, collection_id: int, version: int) -> None:
    await pay(ctx, collection_id, version)


async def pay(
    ctx: MemberContext, collection_id: int, version: int, amount: Money | None = None
) -> None:
    """Someone who is not on a list for everyone gets a line first."""
    tx = ctx.tx
    before = await checklists.find_running(tx, collection_id)
    is_organiser = tx.roster.share_wallet(ctx.me.id, before.collection.organiser_id)
    if not (is_organiser or lines.lines_of_wallet(tx, before, ctx.me.id)):
        await collections.add_own_line(tx, ctx.actor, collection_id)
    outcome = await lines.pay(tx, ctx.actor, collection_id, version, amount, clarify=clarifier(ctx))
    if not (paid := outcome.value):
        return
    amounts = {who: replace(before.spent, minor=minor) for who, minor in paid}
    after = await checklists.find(tx, collection_id)
    ctx.toast, ctx.pop_up = view.you_paid(ctx.words, ctx.names, after, amounts), False


async def confirm_all(ctx: MemberContext, collection_id: int, last_attempt_id: int) -> None:
    outcome = await lines.confirm_all(ctx.tx, ctx.actor, collection_id, last_attempt_id)
    ctx.toast = view.confirmed(ctx.words, ctx.names, outcome.value)


async def tick_off(ctx: MemberContext, collection_id: int, member_id: int, minor: int) -> None:
    payer = ctx.tapped_member(member_id)
    await lines.tick_off(ctx.tx, ctx.actor, collection_id, payer.id, minor)
    ctx.toast = view.confirmed(ctx.words, ctx.names, [payer.id])


async def stay_in_cash_menu(ctx: GroupContext, _events: object) -> None:
    """Cash is ticked off for several people in a row, so its menu outlasts the redraw."""
    if isinstance(ctx, MemberContext) and ctx.incoming.route == "collect_cash":
        collection_id, member_id, _minor = map(int, ctx.incoming.arguments)
        checklist = await checklists.find(ctx.tx, collection_id)
        if checklist.to_pay:
            place = sum(line.member_id < member_id for line in checklist.lines)
            cards.redraw(ctx, checklist, Menu.CASH, place // LINES_A_PAGE)


async def open_menu(ctx: MemberContext, collection_id: int, menu: int, page: int) -> None:
    if menu not in {*Menu}:
        raise DeadButton
    checklist = await checklists.find(ctx.tx, collection_id)
    collection = checklist.collection
    if menu in (Menu.CASH, Menu.DISPUTE):
        lines.require_organiser(ctx.tx, ctx.actor, checklist)
    elif menu == Menu.UNDO and not (
        lines.lines_of_wallet(ctx.tx, checklist, ctx.me.id)
        or ctx.tx.roster.share_wallet(ctx.me.id, collection.organiser_id)
    ):
        raise OnlyOrganiser(collection.organiser_id)
    cards.redraw(ctx, checklist, Menu(menu), page)


async def show(ctx: MemberContext, collection_id: int) -> None:
    cards.post_again(ctx, await checklists.find(ctx.tx, collection_id))


async def im_in(ctx: MemberContext, collection_id: int) -> None:
    if not ctx.me.is_active:
        await membership.join(ctx.tx, ctx.actor, ctx.me)
    await collections.add_own_line(ctx.tx, ctx.actor, collection_id)
    ctx.toast = view.has_a_line(ctx.words, ctx.names, await checklists.find(ctx.tx, collection_id))


async def not_me(ctx: MemberContext, collection_id: int) -> None:
    await collections.remove_own_line(ctx.tx, ctx.actor, collection_id)
    ctx.toast = view.off_the_list(ctx.words)


async def close(ctx: MemberContext, collection_id: int) -> None:
    checklist = await collections.find_to_change(ctx.tx, ctx.actor, collection_id)
    ctx.choose("close", *view.ask_to_close(ctx.words, checklist))
    await collections.close(ctx.tx, ctx.actor, collection_id)


async def take_back(ctx: MemberContext, collection_id: int) -> None:
    await collections.take_back(ctx.tx, ctx.actor, collection_id)


async def reply_to_card(ctx: MemberContext, _collection_id: int) -> None:
    """Silence after `paid` would look like agreement."""
    terms = Term.PAID, Term.I_PAID, RequestWord.ARRIVED
    if says(ctx.incoming.typed, ctx.words.language, *terms) or may_be_correction(ctx):
        raise Rejected(view.needs_a_tap(ctx.words))


async def take_in_joiner(ctx: GroupContext, events: list[MemberJoined]) -> None:
    """They are told in the answer to their joining, so that it takes no message of its own."""
    if not (isinstance(ctx, MemberContext) and ctx.incoming.route in _JOINING_ROUTES):
        return
    news = []
    for member in (event.member for event in events if ctx.group.has_collections):
        for checklist in await collections.add_missed_lines(ctx.tx, ctx.actor, member.id):
            asked = {member.id: checklist.collection.each}
            news.append(
                view.has_a_line(ctx.words, ctx.names, checklist)
                if member.id == ctx.me.id
                else view.lines_changed(ctx.words, ctx.names, checklist, asked)
            )
    if news and ctx.tapped_message_id:
        ctx.toast, ctx.pop_up = joined(ctx.toast, *news), True
    elif news:
        answer = ctx.mail.posted[0]
        screen = replace(answer.screen, text=joined(answer.screen.text, *news))
        ctx.mail.posted[0] = replace(answer, screen=screen)


async def answer_joiner_once(ctx: GroupContext, _events: list[MemberJoined]) -> None:
    """While a list is under way, an offer to the joiner is part of the answer to /join."""
    if not (isinstance(ctx, MemberContext) and ctx.incoming.route == "/join") or ctx.is_private:
        return
    if len(ctx.mail.posted) > 1 and await checklists.unfinished(ctx.tx):
        answer, offer = ctx.mail.posted[:2]
        if not answer.screen.buttons:
            screen = replace(offer.screen, text=joined(answer.screen.text, "", offer.screen.text))
            ctx.mail.posted[:2] = [replace(offer, screen=screen, to=answer.to)]
