"""The card's buttons."""

from dataclasses import replace

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.features.collections.handlers import cards
from bot.features.collections.views import messages as view
from bot.features.collections.views.card import LINES_A_PAGE, Menu
from bot.features.expenses.handlers.card_replies import may_be_correction
from bot.features.payments.handlers.buttons import clarifier
from bot.language.text.vocabulary import RequestWord, Term
from domain.collections.model.refusals import OnlyOrganiser
from domain.collections.service import checklists, collections, lines
from domain.core.model.money import Money
from domain.people.service import membership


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
    if ctx.says(*terms) or may_be_correction(ctx):
        raise Rejected(view.needs_a_tap(ctx.words))
