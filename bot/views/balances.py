"""The nets."""

from markupsafe import Markup

from bot.views.paging import paged
from bot.views.people import Names
from bot.views.screen import Screen
from bot.views.words import Words
from domain.model.balances import Balances
from domain.model.groups import Group

_GAP = Markup("")


def nets(_: Words, group: Group, balances: Balances, page: int) -> Screen:
    who = Names(group.roster)
    body: list[Markup] = []
    for members in balances.nets.values():
        body.append(_GAP)
        for member_id, net in sorted(members.items(), key=lambda item: -item[1].minor):
            facts = {"name": who(member_id), "amount": _.money(abs(net))}
            body.append(
                _("{name} is owed <b>{amount}</b>", **facts)
                if net.minor > 0
                else _("{name} owes <b>{amount}</b>", **facts)
            )
    if not body:
        return paged(_, all_quits(_), claims(_, group, balances), page, "balance")
    body += claims(_, group, balances)
    footer = Markup("\n") + _("/settle shows who should pay whom.")
    return paged(_, _("<b>Balances</b>"), body, page, "balance", footer)


def all_quits(_: Words) -> Markup:
    return _("🎉 You’re all quits. Nobody owes anything.")


def claims(_: Words, group: Group, balances: Balances) -> list[Markup]:
    """Payments that are said to be made, so that nobody makes them twice."""
    who = Names(group.roster)
    waiting = [
        _(
            "⏳ {payer} says they paid {recipient} {amount}; waiting for {recipient} to confirm.",
            payer=who(claim.payer_id),
            recipient=who(claim.recipient_id),
            amount=_.money(claim.amount),
        )
        for claim in balances.on_hold
    ]
    lapsed = [
        _(
            "❔ {payer} to {recipient}, {amount}: says paid on {day}, not confirmed.",
            payer=who(claim.payer_id),
            recipient=who(claim.recipient_id),
            amount=_.money(claim.amount),
            day=_.day(
                group.day_of(claim.claimed_at or claim.changed_at), group.day_of(balances.now)
            ),
        )
        for claim in balances.unconfirmed
    ]
    return [_GAP, *waiting, *lapsed] if waiting or lapsed else []
