from dataclasses import replace
from datetime import date
from fractions import Fraction
from unittest.mock import AsyncMock

from domain.core.model.members import Newcomer
from domain.core.model.periods import Period
from domain.expenses.model.bills import Bill, BillItem
from domain.expenses.model.expenses import Receipt
from domain.expenses.model.proposals import Proposal
from domain.expenses.model.proposals import ProposedLine as ProposalItem
from domain.expenses.model.readings import Correction, ExpenseReading
from domain.expenses.model.source_messages import SourceLine, SourceMessage
from domain.expenses.model.splits import Portion
from domain.expenses.service import (
    bills,
    bookings,
    digests,
    expenses,
    message_edits,
    proposals,
    sharing,
    terms,
)
from domain.expenses.service import sharers as objections
from domain.expenses.service.message_edits import EditedMessage
from domain.payments.service import debts
from domain.setup import service as setup
from tests.support.desk import EUR, cents, expense
from tests.support.rights import call, case

DAY = date(2026, 7, 3)
DEFAULTS = terms.Defaults(DAY, lambda title, tag: None, AsyncMock())


def source(number):
    return SourceMessage(
        "a message", "dinner", (SourceLine({"title": "dinner"}, number),), "EUR", {}
    )


async def dinner(desk, cast, sharers=None, **split):
    """Added by the author and paid by the payer. Everyone shares it unless `sharers` are given."""
    stated = expense(cast.payer, 6000, sharers or filter(None, cast.by_role.values()))
    stated = replace(stated, split=replace(stated.split, **split))
    [number] = (await desk.run(expenses.record, desk.actor(cast.author), [stated])).value
    return await desk.run(expenses.find, number)


def proposal(cast):
    return Proposal((ProposalItem(expense(cast.payer, 100, [cast.itself])),))


def bill(cast):
    return Bill(
        "dinner", EUR, DAY, (BillItem("wine", 2000),), (), cast.author, (Portion(cast.payer),)
    )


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


@case(sharing.start_picking)
async def opening_the_sharers(desk, cast):
    return call(await dinner(desk, cast))


@case(sharing.pick)
async def ticking_a_sharer(desk, cast):
    return call(await dinner(desk, cast), cast.itself, is_on=False)


@case(sharing.share_again)
async def recounting_days(desk, cast):
    sharers = (
        Portion(cast.itself, weight=Fraction(2), days=2),
        Portion(cast.payer, weight=Fraction(1), days=1),
    )
    stated = expense(cast.payer, 300, []).with_sharers(*sharers)
    stated = replace(stated, split=replace(stated.split, period=Period(DAY, DAY)))
    await desk.run(expenses.record, desk.actor(cast.author), [stated])
    return call(cast.itself)


@case(objections.opt_out)
async def opting_out(desk, cast):
    return call((await dinner(desk, cast)).number)


@case(objections.answer_objection)
async def answering_an_objection(desk, cast):
    number = (await dinner(desk, cast)).number
    await desk.skip(days=2)
    await desk.run(objections.opt_out, desk.actor(cast.itself), number)
    return call(number, cast.itself, True)


@case(objections.opt_in)
async def opting_in(desk, cast):
    return call((await dinner(desk, cast, [await desk.guest("Gus")], everyone=True)).number)


@case(objections.catch_up)
async def adding_a_newcomer(desk, cast):
    number = (await dinner(desk, cast, [cast.payer], everyone=True)).number
    return call([cast.itself], number, number)


@case(bookings.put_on_trip)
async def taking_an_expense_off_a_trip(desk, cast):
    return call([(await dinner(desk, cast)).number], 1, False)


@case(bills.create)
async def opening_a_bill(desk, cast):
    return call("a message", bill(cast))


@case(bills.edit)
async def editing_a_bill(desk, cast):
    return call(await open_bill(desk, cast), replace(bill(cast), title="lunch"))


@case(bills.toggle)
async def claiming_an_item(desk, cast):
    return call(await open_bill(desk, cast), 1, 0)


@case(bills.give_one_back)
async def giving_one_of_an_item_back(desk, cast):
    return call(await open_bill(desk, cast), 1, 0)


@case(bills.assign)
async def assigning_an_item(desk, cast):
    return call(await open_bill(desk, cast), 0, [])


@case(bills.correct)
async def correcting_a_bill(desk, cast):
    return call(await open_bill(desk, cast), BillItem("bread", 300))


@case(bills.discard)
async def discarding_a_bill(desk, cast):
    return call(await open_bill(desk, cast), 1)


@case(bills.close)
async def closing_a_bill(desk, cast):
    return call(await open_bill(desk, cast), 1, {0: (cast.itself,)})


@case(terms.of_reading)
async def naming_people_in_an_expense(desk, cast):
    return call(ExpenseReading(cents(100)), DEFAULTS)


@case(terms.corrected)
async def naming_people_in_a_correction(desk, cast):
    return call(
        expense(cast.payer, 100, [cast.payer]), Correction(added=(Newcomer("Gus"),)), DEFAULTS
    )


@case(proposals.of_reading)
async def proposing(desk, cast):
    return call([ExpenseReading(cents(100))], DEFAULTS, None)


@case(proposals.corrected)
async def correcting_a_proposal(desk, cast):
    return call(proposal(cast), 0, Correction(added=(Newcomer("Gus"),)), DEFAULTS)


@case(debts.mark_repeats)
async def marking_repeated_debts(desk, cast):
    return call(proposal(cast))


@case(proposals.record)
async def recording_a_proposal(desk, cast):
    return call(proposal(cast), source(None))


@case(setup.revert_expenses)
async def reverting_an_expense(desk, cast):
    return call({(await dinner(desk, cast)).number: 1})


@case(message_edits.preview)
async def previewing_an_edit(desk, cast):
    return call(*(await editing_a_message(desk, cast)).args[:2])


@case(message_edits.apply)
async def editing_a_message(desk, cast):
    seen = await dinner(desk, cast)
    message = EditedMessage(source(seen.number), {seen.number: seen}, DEFAULTS, None, None)
    return call(message, [ExpenseReading(cents(4500), title="dinner")], message.source)


@case(digests.extend)
async def listing_a_private_expense(desk, cast):
    return call([], [await dinner(desk, cast)])
