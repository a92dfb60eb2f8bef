"""/why."""

from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.features.payments.handlers.terms import other_party
from bot.features.reports.views import why as view
from bot.language.commands.payment import read_payment
from domain.payments.service import balances, plans


@routes.command("why")
async def why(turn: Turn) -> None:
    reading = read_payment(turn.said.typed, turn.context)
    if reading.everyone:
        raise Rejected(view.one_at_a_time(turn.words))
    member = await other_party(turn, reading) if reading.person else None
    await turn_page(turn, (member or turn.me).id, 0)


@routes.tap("why")
async def turn_page(turn: Turn, member_id: int, page: int) -> None:
    member_id = turn.tapped_member(member_id).id
    breakdown = await balances.breakdown(turn.work, member_id)
    if not breakdown:
        # A refusal is rolled back, so a mistyped @username leaves no member behind.
        raise Rejected(view.nothing_recorded(turn.words, turn.names(member_id)))
    standing = await balances.current(turn.work)
    plan = await plans.current(turn.work, standing, keep=True)
    turn.show(view.explanation(turn.words, turn.group, member_id, breakdown, standing, plan, page))
