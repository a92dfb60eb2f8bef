from domain.payments.service import write_offs
from tests.support.desk import cents
from tests.support.rights import call, case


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
