"""The nets."""

from collections.abc import Mapping

from markupsafe import Markup

from bot.views.conversions import equation
from bot.views.paging import paged
from bot.views.people import Names
from bot.views.screen import Screen, lines
from bot.views.words import Words
from domain.model.balances import Balances
from domain.model.conversions import approximate_totals
from domain.model.groups import Group
from domain.model.rates import Rate
from domain.model.settlements import Settlement

_GAP = Markup("")


def nets(
    _: Words, group: Group, balances: Balances, rates: Mapping[str, Rate], page: int
) -> Screen:
    """`rates` are into the group's currency, for those of the others that have one."""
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
    foreign = [currency.code for currency in balances.nets if currency != group.currency]
    if foreign and all(code in rates for code in foreign):
        body += _in_all(_, group, balances, rates)
    body += claims(_, group, balances)
    footer = lines(
        _GAP,
        _("/settle shows who should pay whom."),
        _("/convert turns it all into {code}.", code=group.currency.code)
        if foreign and group.currency
        else None,
    )
    return paged(_, _("<b>Balances</b>"), body, page, "balance", footer)


def _in_all(_: Words, group: Group, balances: Balances, rates: Mapping[str, Rate]) -> list[Markup]:
    assert group.currency is not None
    who = Names(group.roster)
    totals = approximate_totals(balances.nets, rates, group.currency)
    body = [_GAP, _("<b>All together, in {code}</b>", code=group.currency.code)]
    for member_id, total in sorted(totals.items(), key=lambda item: -item[1].minor):
        facts = {"name": who(member_id), "amount": _.money(abs(total))}
        body.append(
            _("{name} is owed about {amount}", **facts)
            if total.minor > 0
            else _("{name} owes about {amount}", **facts)
        )
    if not totals:
        body.append(_("It comes out about even."))
    today = group.day_of(balances.now)
    return body + [
        _("<i>{rate}, as of {day}</i>", rate=equation(_, rate), day=_.day(rate.day, today))
        for rate in rates.values()
    ]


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


def not_confirmed(_: Words, group: Group, balances: Balances, claim: Settlement) -> Markup:
    who = Names(group.roster)
    return _(
        "❔ {payer} to {recipient}, {amount}: says paid on {day}, not confirmed.",
        payer=who(claim.payer_id),
        recipient=who(claim.recipient_id),
        amount=_.money(claim.amount),
        day=_.day(group.day_of(claim.claimed_at or claim.changed_at), group.day_of(balances.now)),
    )


def yet_to_confirm(_: Words, who: Names, claim: Settlement) -> Markup:
    """For its payer."""
    facts = {"name": who(claim.recipient_id), "amount": _.money(claim.amount)}
    return _("{name} has yet to confirm your {amount}.", **facts)
