from dataclasses import replace
from datetime import date
from fractions import Fraction

from domain.core.model.periods import Period
from domain.expenses.model.bills import Bill, Item
from domain.expenses.model.splits import Portion
from domain.expenses.service import bills, expenses, newcomers, objections, sharer_picks, sharing
from domain.expenses.store.receipts import Receipt
from tests.support.desk import EUR, expense
from tests.support.rights import call, case

DAY = date(2026, 7, 3)


async def dinner(desk, cast, sharers=None, **split):
    """Added by the author and paid by the payer. Everyone shares it unless `sharers` are given."""
    terms = expense(cast.payer, 6000, sharers or filter(None, cast.by_role.values()))
    terms = replace(terms, split=replace(terms.split, **split))
    [number] = (await desk.run(expenses.record, desk.actor(cast.author), [terms])).value
    return await desk.run(expenses.find, number)


def bill(cast):
    return Bill("dinner", EUR, DAY, (Item("wine", 2000),), (), cast.author, (Portion(cast.payer),))


async def open_bill(desk, cast):
    return await desk.run(bills.create, desk.actor(cast.author), "a message", bill(cast))


@case(expenses.record)
async def recording(desk, cast):
    return call([expense(cast.payer, 100, [cast.recipient])])


@case(expenses.void)
async def voiding(desk, cast):
    return call((await dinner(desk, cast)).number)


@case(expenses.void_batch)
async def voiding_a_batch(desk, cast):
    return call([await dinner(desk, cast), await dinner(desk, cast)], 2)


@case(expenses.correct)
async def correcting(desk, cast):
    seen = await dinner(desk, cast)
    return call([(seen, replace(seen.terms, title="lunch"))])


@case(expenses.attach_receipt)
async def attaching_a_receipt(desk, cast):
    return call([(await dinner(desk, cast)).number], Receipt("a file", "photo"))


@case(sharer_picks.start)
async def opening_the_sharers(desk, cast):
    return call(await dinner(desk, cast))


@case(sharer_picks.tick)
async def ticking_a_sharer(desk, cast):
    return call(await dinner(desk, cast), cast.itself, is_on=False)


@case(sharing.share_again)
async def recounting_days(desk, cast):
    sharers = (
        Portion(cast.itself, weight=Fraction(2), days=2),
        Portion(cast.payer, weight=Fraction(1), days=1),
    )
    terms = expense(cast.payer, 300, []).with_sharers(*sharers)
    terms = replace(terms, split=replace(terms.split, period=Period(DAY, DAY)))
    await desk.run(expenses.record, desk.actor(cast.author), [terms])
    return call(cast.itself)


@case(objections.opt_out)
async def opting_out(desk, cast):
    return call((await dinner(desk, cast)).number)


@case(objections.answer)
async def answering_an_objection(desk, cast):
    number = (await dinner(desk, cast)).number
    await desk.skip(days=2)
    await desk.run(objections.opt_out, desk.actor(cast.itself), number)
    return call(number, cast.itself, True)


@case(newcomers.opt_in)
async def opting_in(desk, cast):
    return call((await dinner(desk, cast, [await desk.guest("Gus")], everyone=True)).number)


@case(newcomers.catch_up)
async def adding_a_newcomer(desk, cast):
    number = (await dinner(desk, cast, [cast.payer], everyone=True)).number
    return call(cast.itself, number, number)


@case(bills.create)
async def opening_a_bill(desk, cast):
    return call("a message", bill(cast))


@case(bills.edit)
async def editing_a_bill(desk, cast):
    return call(await open_bill(desk, cast), replace(bill(cast), title="lunch"))


@case(bills.toggle)
async def claiming_an_item(desk, cast):
    return call(await open_bill(desk, cast), 1, 0)


@case(bills.assign)
async def assigning_an_item(desk, cast):
    return call(await open_bill(desk, cast), 0, [])


@case(bills.discard)
async def discarding_a_bill(desk, cast):
    return call(await open_bill(desk, cast), 1)


@case(bills.close)
async def closing_a_bill(desk, cast):
    return call(await open_bill(desk, cast), 1, {0: (cast.itself,)})
