"""The nets for /balance, and for /why what one member's net is made of."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import PageLine, paged
from bot.delivery.outbound.screen import Screen, lines
from bot.features.conversions.views import equation
from bot.features.payments.views.plan import (
    all_quits,
    not_confirmed,
    payments_of,
    plan_line,
    unpaid_lines,
)
from bot.features.payments.views.wallets import owed_alone, owed_together
from bot.language.catalogs import Words
from domain.conversions.model import Rate, approximate_totals
from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.payments.model.balances import Balances
from domain.payments.model.plan import Plan, PlanLine
from domain.reports.model import Breakdown, Cause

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
    if balances.sets_aside:
        footer = lines(_GAP, _("This includes unpaid lists and the pot, which are paid apart."))
    else:
        footer = None
    hints = {"settle": _("/settle shows who should pay whom.")}
    if foreign and group.currency:
        hints["convert"] = _("/convert turns it all into {code}.", code=group.currency.code)
    return replace(paged(_, _("<b>Balances</b>"), body, page, "balance", footer), hints=hints)


def _largest_first(nets: Mapping[int, Money]) -> list[tuple[int, Money]]:
    return sorted(nets.items(), key=lambda item: -item[1].minor)


def _net(_: Words, who: Names, member_id: int, net: Money) -> Markup:
    if len(wallet_ids := who.roster.wallet_ids(member_id)) > 1:
        return owed_together(_, who.listed(_, wallet_ids), net)
    return owed_alone(_, who(member_id), net)


def _rough_total(_: Words, who: Names, member_id: int, total: Money) -> Markup:
    facts = {"name": who(member_id), "amount": _.money(abs(total))}
    if len(wallet_ids := who.roster.wallet_ids(member_id)) > 1:
        facts["names"] = who.listed(_, wallet_ids)
        if total.minor > 0:
            return _("{names} are owed about {amount}", **facts)
        return _("{names} owe about {amount}", **facts)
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
    holder = group.roster.holder_id
    debtors = dict.fromkeys((holder(c.payer_id), c.amount.currency) for c in balances.unconfirmed)
    left = [
        _(
            "That leaves {name} <b>{amount}</b> to pay.",
            name=who(payer_id),
            amount=_.money(balances.left_in_all(payer_id, currency)),
        )
        for payer_id, currency in debtors
    ]
    return [_GAP, *waiting, *lapsed, *left] if waiting or lapsed else []


def explanation(
    _: Words,
    group: Group,
    member_id: int,
    breakdown: Breakdown,
    balances: Balances,
    plan: Plan,
    page: int,
) -> Screen:
    who = Names(group.roster)
    name = who(member_id)
    body: list[PageLine] = []
    for currency, by_cause in breakdown.items():
        body += [_GAP, *(_part(_, cause, Money(by_cause[cause], currency)) for cause in by_cause)]
        body.append(_total(_, name, Money(sum(by_cause.values()), currency)))
        body += _way_to_zero(_, group, who, member_id, currency, balances, plan)

    roster = who.roster
    merged = [m for m in roster.with_merged if m.merged_into]
    if guests := [m.name for m in merged if roster.successor(m.id).id == member_id]:
        body += [_GAP, _("This includes what was recorded for {names}.", names=_.listed(guests))]
    pooled = _(
        "Debts are pooled: you owe the group, or it owes you. I match people up so that it takes "
        "the fewest payments, which can mean paying someone who never paid for you."
    )
    footer = Markup("\n") + pooled if payments_of(plan, roster.holder_id(member_id)) else None
    heading = _("<b>How it adds up for {name}</b>", name=name)
    return paged(_, heading, body, page, f"why:{member_id}", footer)


def nothing_recorded(_: Words, name: str) -> Markup:
    return _("Nothing is recorded for {name} yet, so nothing is owed.", name=name)


def one_at_a_time(_: Words) -> Markup:
    return _("Name one person, like this: <code>/why @dev</code>")


def _part(_: Words, cause: Cause, amount: Money) -> Markup:
    signed = ("+" if amount.minor > 0 else "−") + _.money(abs(amount))
    return {
        Cause.PAID: _("{amount} paid for expenses", amount=signed),
        Cause.USED: _("{amount} own share of expenses", amount=signed),
        Cause.TOOK_REFUND: _("{amount} in refunds collected", amount=signed),
        Cause.REFUNDED: _("{amount} own share of refunds", amount=signed),
        Cause.LENT: _("{amount} lent to others", amount=signed),
        Cause.BORROWED: _("{amount} borrowed from others", amount=signed),
        Cause.SENT: _("{amount} paid back to others", amount=signed),
        Cause.RECEIVED: _("{amount} received from others", amount=signed),
        Cause.IMPORTED: _("{amount} in imported payments", amount=signed),
        Cause.WAS_FORGIVEN: _("{amount} forgiven by others", amount=signed),
        Cause.FORGAVE: _("{amount} written off for others", amount=signed),
        Cause.CONVERTED: _("{amount} by converting currencies", amount=signed),
        Cause.ADJUSTED: _("{amount} in other adjustments", amount=signed),
    }[cause]


def _total(_: Words, name: str, net: Money) -> Markup:
    facts = {"name": name, "amount": _.money(abs(net))}
    if net.minor > 0:
        return _("<b>= {name} is owed {amount}</b>", **facts)
    if net.minor < 0:
        return _("<b>= {name} owes {amount}</b>", **facts)
    return _("<b>= {amount}: {name} is quits</b>", **facts)


def _way_to_zero(
    _: Words,
    group: Group,
    who: Names,
    member_id: int,
    currency: Currency,
    balances: Balances,
    plan: Plan,
) -> list[PageLine]:
    wallet_ids, holder_id = who.roster.wallet_ids(member_id), who.roster.holder_id(member_id)
    steps: list[PageLine] = []
    if len(wallet_ids) > 1:
        net = balances.positions[currency][member_id].account.net
        names = who.listed(_, wallet_ids)
        quits = _("{names}: nothing is owed", names=names)
        steps.append(Markup("👛 ") + (owed_together(_, names, net) if net.minor else quits))
    steps += [
        _(
            "⏳ {amount} from {payer} to {recipient} is waiting to be confirmed",
            amount=_.money(claim.amount),
            payer=who(claim.payer_id),
            recipient=who(claim.recipient_id),
        )
        for claim in balances.on_hold
        if claim.amount.currency == currency and {*wallet_ids} & {*claim.parties}
    ]
    steps += (
        not_confirmed(_, group, balances, claim)
        for claim in balances.unconfirmed
        if claim.amount.currency == currency and {*wallet_ids} & {*claim.parties}
    )
    left_minor = balances.outstanding[currency][member_id].net_after_holds_minor
    for line, amount in payments_of({currency: plan.get(currency, ())}, holder_id):
        steps.append(partial(_step, _, who, line, amount))
        left_minor += line.minor if line.payer == holder_id else -line.minor
    if left_minor:
        rest = _.money(Money(abs(left_minor), currency))
        steps.append(_("→ {amount} is settled once what is waiting is confirmed", amount=rest))
    own_lines = (
        line
        for line in balances.lines
        if line.left.currency == currency and {*wallet_ids} & {line.payer_id, line.recipient_id}
    )
    if (in_pot := balances.in_pot(member_id, currency)).minor:
        net_in_pot = _net(_, who, member_id, in_pot)
        steps.append(
            _("🍯 In the pot, to be settled when it closes: {balance}", balance=net_in_pot)
        )
    return [*steps, *unpaid_lines(_, who, balances, own_lines)]


def _step(_: Words, who: Names, line: PlanLine, amount: Money) -> Markup:
    return Markup("→ ") + plan_line(_, who, line, amount)
