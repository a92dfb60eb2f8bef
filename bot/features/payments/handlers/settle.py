"""/settle, and I paid on a debt that has no card yet."""

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.routes import routes
from bot.chat.views.screen import Screen
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.handlers.payments import claim_payment
from bot.features.payments.handlers.questions import clarifier
from bot.features.payments.views import plan as view
from domain.core.model.roles import Role, roles_of
from domain.payments.model.balances import Balances
from domain.payments.model.plan import Line
from domain.payments.model.refusals import NotYourStep
from domain.payments.model.settlements import Settlement
from domain.payments.service import balances, plans, steps
from domain.payments.service.matching import Basis
from domain.payments.service.payments import Payment
from domain.payments.service.steps import Seen

PLAN = "plan"


@routes.command("settle")
async def settle(turn: Turn) -> None:
    # Each message is a card of its own: quick taps share a redraw, and older plans cost none.
    turn.reply(await _screen(turn, 0), subject=Subject(PLAN, turn.said.message_id))


@routes.tap("settle")
async def turn_page(turn: Turn, page: int) -> None:
    screen = await _screen(turn, page)
    card = await cards.at_message(turn.connection, turn.said.chat_id, turn.said.message_id)
    if card and card[1].kind == PLAN:
        turn.redraw(card[1], lambda _: screen)
    else:
        turn.show(screen)


@routes.tap("mine")
async def show_mine(turn: Turn) -> None:
    standing = await balances.current(turn.work)
    plan = await plans.current(turn.work, standing, keep=True)
    turn.toast, turn.pop_up = view.mine(turn.words, turn.names, standing, plan, turn.me.id), True


@routes.tap("line")
async def pay_line(
    turn: Turn, payer_id: int, recipient_id: int, code: str, minor: int, page: int
) -> None:
    """It counts only while the plan holds this very line, so a second tap finds it gone."""
    payment = _own_payment(turn, payer_id, recipient_id, code, minor)
    standing = await balances.current(turn.work)
    # Not kept: the plan's rows come after the pair in the order of locks.
    plan = await plans.current(turn.work, standing, keep=False)
    waiting = _waiting_claim(standing, payment)
    line = Line(payment.payer_id, payment.recipient_id, minor)
    if line not in plan.get(payment.amount.currency, ()):
        _refuse_repeat(turn, waiting, payment)
        turn.toast, turn.pop_up = view.no_longer_due(turn.words), True
    elif waiting:
        # The plan counts what is on hold, so this line comes on top of it.
        seen, clarify = Seen(waiting.id, waiting.version), clarifier(turn)
        await steps.add_payment(turn.work, turn.act, seen, payment.amount, clarify, Basis.IS_LEFT)
    else:
        await claim_payment(turn, payment, Basis.IS_LEFT)
    await turn_page(turn, page)


@routes.tap("owed", anywhere=True)
async def pay_debt(turn: Turn, payer_id: int, recipient_id: int, code: str, minor: int) -> None:
    """On a reminder, which may be older than the plan."""
    payment = _own_payment(turn, payer_id, recipient_id, code, minor)
    standing = await balances.current(turn.work)
    _refuse_repeat(turn, _waiting_claim(standing, payment), payment)
    owed = standing.payable(payment.payer_id, payment.recipient_id)
    if not any(each.currency.code == code and minor <= each.minor for each in owed):
        raise Rejected(view.no_longer_due(turn.words))
    await claim_payment(turn, payment, Basis.WAS_LEFT)


async def _screen(turn: Turn, page: int) -> Screen:
    standing = await balances.current(turn.work)
    plan = await plans.current(turn.work, standing, keep=True)
    url = await link_to_details(turn, {line.recipient for each in plan.values() for line in each})
    return view.plan(turn.words, turn.group, standing, plan, page, url)


def _own_payment(turn: Turn, payer_id: int, recipient_id: int, code: str, minor: int) -> Payment:
    payer, recipient = turn.tapped_member(payer_id), turn.tapped_member(recipient_id)
    if code not in turn.work.currencies:
        raise DeadButton
    roles = roles_of(turn.me.id, payer.id, recipient.id, turn.work.roster, confirming=False)
    if Role.PAYER not in roles:
        raise NotYourStep((payer_id,))
    return Payment(payer.id, recipient.id, turn.work.money(minor, code))


def _waiting_claim(standing: Balances, payment: Payment) -> Settlement | None:
    for claim in standing.between(payment.payer_id, payment.recipient_id):
        if claim in standing.on_hold and claim.amount.currency == payment.amount.currency:
            return claim
    return None


def _refuse_repeat(turn: Turn, waiting: Settlement | None, payment: Payment) -> None:
    if waiting and waiting.amount == payment.amount:
        raise Rejected(view.already_said(turn.words, turn.names, payment.recipient_id))
