"""/settle, and I paid on a debt that has no card yet."""

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.handlers.payments import claim_payment
from bot.features.payments.handlers.questions import clarifier
from bot.features.payments.views import plan as view
from domain.core.model.actors import Role
from domain.core.model.stand_ins import roles_of
from domain.payments.model.balances import Balances
from domain.payments.model.plan import PlanLine
from domain.payments.model.refusals import NotYourStep
from domain.payments.model.settlements import Settlement
from domain.payments.service import balances, plans, steps
from domain.payments.service.matching import Basis
from domain.payments.service.payments import Payment
from domain.payments.service.steps import SeenVersion

PLAN = "plan"


async def settle(ctx: MemberContext) -> None:
    # Each message is a card of its own: quick taps share a redraw, and older plans cost none.
    ctx.reply(await _screen(ctx, 0), subject=Subject(PLAN, ctx.incoming.message_id))


async def turn_page(ctx: MemberContext, page: int) -> None:
    screen = await _screen(ctx, page)
    card = await cards.at_message(ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id)
    if card and card[1].kind == PLAN:
        ctx.redraw(card[1], lambda _: screen)
    else:
        ctx.show(screen)


async def show_mine(ctx: MemberContext) -> None:
    standing = await balances.current(ctx.tx)
    plan = await plans.current(ctx.tx, standing, keep=True)
    ctx.toast, ctx.pop_up = view.mine(ctx.words, ctx.names, standing, plan, ctx.me.id), True


async def pay_line(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int, page: int
) -> None:
    """It counts only while the plan holds this very line, so a second tap finds it gone."""
    payment = _own_payment(ctx, payer_id, recipient_id, code, minor)
    standing = await balances.current(ctx.tx)
    # Not kept: the plan's rows come after the pair in the order of locks.
    plan = await plans.current(ctx.tx, standing, keep=False)
    waiting = _waiting_claim(standing, payment)
    line = PlanLine(payment.payer_id, payment.recipient_id, minor)
    if line not in plan.get(payment.amount.currency, ()):
        _refuse_repeat(ctx, waiting, payment)
        ctx.toast, ctx.pop_up = view.no_longer_due(ctx.words), True
    elif waiting:
        # The plan counts what is on hold, so this line comes on top of it.
        seen, clarify = SeenVersion(waiting.id, waiting.version), clarifier(ctx)
        await steps.add_payment(ctx.tx, ctx.actor, seen, payment.amount, clarify, Basis.IS_LEFT)
    else:
        await claim_payment(ctx, payment, Basis.IS_LEFT)
    await turn_page(ctx, page)


async def pay_debt(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int
) -> None:
    """On a reminder, which may be older than the plan."""
    payment = _own_payment(ctx, payer_id, recipient_id, code, minor)
    standing = await balances.current(ctx.tx)
    _refuse_repeat(ctx, _waiting_claim(standing, payment), payment)
    owed = standing.payable(payment.payer_id, payment.recipient_id)
    if not any(each.currency.code == code and minor <= each.minor for each in owed):
        raise Rejected(view.no_longer_due(ctx.words))
    await claim_payment(ctx, payment, Basis.WAS_LEFT)


async def _screen(ctx: MemberContext, page: int) -> Screen:
    standing = await balances.current(ctx.tx)
    plan = await plans.current(ctx.tx, standing, keep=True)
    url = await link_to_details(ctx, {line.recipient for each in plan.values() for line in each})
    return view.plan(ctx.words, ctx.group, standing, plan, page, url)


def _own_payment(
    ctx: MemberContext, payer_id: int, recipient_id: int, code: str, minor: int
) -> Payment:
    payer, recipient = ctx.tapped_member(payer_id), ctx.tapped_member(recipient_id)
    if code not in ctx.tx.currencies:
        raise DeadButton
    roles = roles_of(ctx.me.id, payer.id, recipient.id, ctx.tx.roster, confirming=False)
    if Role.PAYER not in roles:
        raise NotYourStep((payer_id,))
    return Payment(payer.id, recipient.id, ctx.tx.money(minor, code))


def _waiting_claim(standing: Balances, payment: Payment) -> Settlement | None:
    for claim in standing.between(payment.payer_id, payment.recipient_id):
        if claim in standing.on_hold and claim.amount.currency == payment.amount.currency:
            return claim
    return None


def _refuse_repeat(ctx: MemberContext, waiting: Settlement | None, payment: Payment) -> None:
    if waiting and waiting.amount == payment.amount:
        raise Rejected(view.already_said(ctx.words, ctx.names, payment.recipient_id))
