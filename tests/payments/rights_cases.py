from dataclasses import replace

from domain.core.model.members import Standing
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import State
from domain.payments.model.wallets import Invitation
from domain.payments.service import (
    balances,
    deadlines,
    expired_claims,
    pay_details,
    payments,
    plans,
    reminders,
    statements,
    steps,
    wallets,
    write_offs,
)
from domain.payments.service.payments import Attempt, Payment
from domain.payments.store import wallets as invitations
from domain.people.service import members
from tests.support.desk import another_payment, cents
from tests.support.rights import call, case


async def debt(desk, cast):
    await desk.owes(cast.payer, cast.recipient, 100)
    return Payment(cast.payer, cast.recipient, cents(100))


async def claim(desk, cast):
    await debt(desk, cast)
    return await desk.claim(cast.payer, cast.recipient, 40)


async def expired_claim(desk, cast):
    seen = await claim(desk, cast)
    await desk.skip(days=7)
    await desk.sweep()
    return replace(seen, version=seen.version + 1)


@case(payments.request)
async def requesting(desk, cast):
    return call(await debt(desk, cast))


@case(payments.claim)
async def claiming(desk, cast):
    return call(await debt(desk, cast), clarify=another_payment)


@case(payments.receive)
async def receiving(desk, cast):
    return call(await debt(desk, cast), clarify=another_payment)


@case(plans.pay_line)
async def paying_a_line_of_the_plan(desk, cast):
    return call(await debt(desk, cast), Attempt(), clarify=another_payment)


@case(plans.pay_debt)
async def paying_from_a_reminder(desk, cast):
    return call(await debt(desk, cast), Attempt(), clarify=another_payment)


@case(steps.take)
async def cancelling_a_request(desk, cast):
    await debt(desk, cast)
    seen = await desk.request(cast.payer, cast.recipient, 100)
    return call(seen, State.CANCELLED, Attempt(), clarify=another_payment)


@case(steps.confirm_part)
async def confirming_a_part(desk, cast):
    return call(await claim(desk, cast), Attempt(cents(10)), clarify=another_payment)


@case(steps.add_payment)
async def adding_a_payment(desk, cast):
    return call(await claim(desk, cast), Attempt(), clarify=another_payment)


@case(steps.add_note)
async def explaining_a_dispute(desk, cast):
    return call(
        await desk.step(cast.recipient, await claim(desk, cast), State.DISPUTED), "Not here"
    )


@case(steps.undo)
async def undoing_a_payment(desk, cast):
    return call(await desk.step(cast.recipient, await claim(desk, cast), State.CONFIRMED))


@case(expired_claims.receive)
async def receiving_after_all(desk, cast):
    return call(await expired_claim(desk, cast), Attempt(), clarify=another_payment)


@case(expired_claims.deny)
async def saying_it_never_came(desk, cast):
    return call(await expired_claim(desk, cast))


@case(expired_claims.ask_again)
async def asking_again(desk, cast):
    return call(await expired_claim(desk, cast), Attempt(), clarify=another_payment)


@case(expired_claims.withdraw)
async def withdrawing_a_claim_that_nobody_can_answer(desk, cast):
    child, guest = await desk.guest("Kit"), await desk.guest("Gus")
    await desk.owes(cast.payer, guest, 100)
    await desk.run(wallets.carry_over, [[cast.payer, child]])
    seen = await desk.claim(cast.payer, guest, 40)
    async with desk.tx(exclusive=True) as tx:
        for member in tx.roster.active:
            if member.id != cast.payer and not member.is_guest:
                await members.change(tx, replace(member, standing=Standing.LEFT))
    return call(seen.settlement_id)


@case(deadlines.review)
async def reviewing(desk, cast):
    return call((await claim(desk, cast)).settlement_id)


@case(deadlines.queue_notice)
async def queueing_a_notice(desk, cast):
    return call(await desk.settlement(await claim(desk, cast)))


@case(reminders.nudge)
async def nudging(desk, cast):
    await desk.owes(cast.payer, cast.itself, 100)
    return call([Reminder(cast.payer, cast.itself, cents(100))])


@case(deadlines.take_due_notices)
async def taking_due_notices(desk, cast):
    return call()


@case(statements.take_due)
async def taking_a_due_statement(desk, cast):
    return call()


@case(reminders.take_due)
async def taking_due_reminders(desk, cast):
    return call()


@case(balances.show_plan)
async def seeing_the_plan(desk, cast):
    await debt(desk, cast)
    return call()


@case(reminders.own_tasks)
async def seeing_ones_tasks(desk, cast):
    await debt(desk, cast)
    return call()


@case(pay_details.for_payer)
async def seeing_how_to_pay(desk, cast):
    await debt(desk, cast)
    return call()


@case(write_offs.forgive)
async def forgiving(desk, cast):
    debtor = await desk.guest("Gus")
    for creditor in filter(None, cast.by_role.values()):
        await desk.owes(debtor, creditor, 100)
    return call(debtor, cents(100))


@case(write_offs.undo)
async def undoing_a_write_off(desk, cast):
    await desk.owes(cast.payer, cast.recipient, 100)
    forgiven = await desk.run(
        write_offs.forgive, desk.actor(cast.recipient), cast.payer, cents(100)
    )
    return call(forgiven.value)


@case(wallets.invite)
async def inviting(desk, cast):
    guest_id = await desk.guest("Kit")
    async with desk.tx() as tx:
        return call([tx.roster[guest_id]])


@case(wallets.agree)
@case(wallets.decline)
async def answering_an_invitation(desk, cast):
    sender_id, guest_id = await desk.guest("Sam"), await desk.guest("Kit")
    async with desk.tx() as tx:
        for member_id in set(cast.by_role.values()) - {None, cast.participant}:
            await members.change(tx, replace(tx.roster[member_id], standing=Standing.ONLOOKER))
        invitation = Invitation(sender_id, [sender_id], [cast.itself, guest_id])
        return call((await invitations.add(tx, invitation)).id)


@case(wallets.leave)
async def leaving_a_wallet(desk, cast):
    await desk.run(wallets.carry_over, [[cast.itself, await desk.guest("Kit")]])
    return call(cast.itself)
