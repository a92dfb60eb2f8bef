"""The nets that /balance shows."""

from collections.abc import Mapping
from functools import partial

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import PageLine, paged
from bot.delivery.outbound.screen import Screen, lines
from bot.features.conversions.views import equation
from bot.features.payments.views.plan import all_quits, not_confirmed
from bot.language.catalogs import Words
from domain.conversions.model import Rate, approximate_totals
from domain.core.model.groups import Group
from domain.core.model.money import Money
from domain.payments.model.balances import Balances

_GAP = Markup("")


def nets(
    _: Words, group: Group, balances: Balances, rates: Mapping[str, Rate], page: int
) -> Screen:
    """`rates` are the known rates into the group's currency, by the foreign currency's code."""
    who = Names(group.roster)
    body: list[PageLine] = []
    for members in balances.nets.values():
        body.append(_GAP)
        body += (partial(_net, _, who, *each) for each in _largest_first(members))
    if not body:
        return paged(_, all_quits(_), _claims(_, group, balances), page, "balance")
    foreign = [currency.code for currency in balances.nets if currency != group.currency]
    if foreign and all(code in rates for code in foreign):
        body += _in_all(_, group, balances, rates)
    body += _claims(_, group, balances)
    footer = lines(
        _GAP,
        _("/settle shows who should pay whom."),
        _("/convert turns it all into {code}.", code=group.currency.code)
        if foreign and group.currency
        else None,
    )
    return paged(_, _("<b>Balances</b>"), body, page, "balance", footer)


def _largest_first(nets: Mapping[int, Money]) -> list[tuple[int, Money]]:
    return sorted(nets.items(), key=lambda item: -item[1].minor)


def _net(_: Words, who: Names, member_id: int, net: Money) -> Markup:
    facts = {"name": who(member_id), "amount": _.money(abs(net))}
    if net.minor > 0:
        return _("{name} is owed <b>{amount}</b>", **facts)
    return _("{name} owes <b>{amount}</b>", **facts)


def _rough_total(_: Words, who: Names, member_id: int, total: Money) -> Markup:
    facts = {"name": who(member_id), "amount": _.money(abs(total))}
    if total.minor > 0:
        return _("{name} is owed about {amount}", **facts)
    return _("{name} owes about {amount}", **facts)


def _in_all(
    _: Words, group: Group, balances: Balances, rates: Mapping[str, Rate]
) -> list[PageLine]:
    assert group.currency is not None
    who = Names(group.roster)
    totals = approximate_totals(balances.nets, rates, group.currency)
    body: list[PageLine] = [_GAP, _("<b>All together, in {code}</b>", code=group.currency.code)]
    body += (partial(_rough_total, _, who, *each) for each in _largest_first(totals))
    if not totals:
        body.append(_("It comes out about even."))
    today = group.day_of(balances.now)
    return body + [
        _("<i>{rate}, as of {day}</i>", rate=equation(_, rate), day=_.day(rate.day, today))
        for rate in rates.values()
    ]


def _claims(_: Words, group: Group, balances: Balances) -> list[Markup]:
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
    lapsed = [not_confirmed(_, group, balances, claim) for claim in balances.unconfirmed]
    debtors = dict.fromkeys((c.payer_id, c.amount.currency) for c in balances.unconfirmed)
    left = [
        _(
            "That leaves {name} <b>{amount}</b> to pay.",
            name=who(payer_id),
            amount=_.money(balances.left_in_all(payer_id, currency)),
        )
        for payer_id, currency in debtors
    ]
    return [_GAP, *waiting, *lapsed, *left] if waiting or lapsed else []
