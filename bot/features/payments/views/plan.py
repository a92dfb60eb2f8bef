"""The plan of who should pay whom, and the claims that it leaves out."""

from collections.abc import Iterable

from markupsafe import Markup
from telegram.constants import CallbackQueryLimit

from bot.chat.views.names import Names
from bot.chat.views.paging import page_arrows
from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines, plain, utf16_units
from bot.features.payments.views.notices import facts_of
from bot.features.payments.views.tasks import SHOW_COLLECTION, how_to_pay, i_paid, purpose
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.money import Money
from domain.payments.model.balances import Balances
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.plan import Plan, PlanLine
from domain.payments.model.reminders import line_reminders
from domain.payments.model.settlements import Settlement

# Each line has a button, and a page's buttons should fit on a phone's screen.
LINES_A_PAGE = 10
_POP_UP_UNITS = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH
_MOST_POP_UP_LINES = 30


def plan(
    _: Words, group: Group, balances: Balances, to_pay: Plan, page: int, pay_url: str | None
) -> Screen:
    who, payments = Names(group.roster), _payments(to_pay)
    body: list[tuple[PlanLine, Money] | Markup] = [
        *payments,
        *_reported(_, group, balances),
        *set_aside(_, group, balances),
    ]
    pages = in_rows(body, LINES_A_PAGE) or [[]]
    page = max(0, min(page, len(pages) - 1))
    # Only this page is worded, since a plan may have thousands of lines.
    shown = [each if isinstance(each, Markup) else plan_line(_, who, *each) for each in pages[page]]

    rows: list[Row] = []
    for line, amount in payments[page * LINES_A_PAGE :][:LINES_A_PAGE]:
        label = i_paid(_, who, line.payer, line.recipient, amount)
        terms = line.payer, line.recipient, amount.currency.code, amount.minor
        rows.append([button(label, "line", *terms, page)])
    rows += _lists_to_open(_, balances) if page == len(pages) - 1 else []
    if arrows := page_arrows(_, "settle", page, len(pages)):
        rows.append(arrows)
    place = _("Page {page} of {pages}", page=page + 1, pages=len(pages)) if pages[1:] else None

    if not payments:
        heading = _("Nothing is left to pay for now.") if balances.nets else all_quits(_)
        if balances.lines or group.pot:
            heading = _("There is nothing else to settle for now.")
        return Screen(lines(heading, *shown, place), rows)
    heading = _.ngettext(
        "<b>{count} payment settles it</b>", "<b>{count} payments settle it</b>", len(payments)
    )
    if group.currency and len(balances.free_currencies) > 1:
        code = group.currency.code
        offer = _(
            "Debts are open in several currencies. Settle everything in {currency}, "
            "or pay in each as below.",
            currency=code,
        )
        heading = lines(offer, heading)
        rows.insert(0, [button(_("💱 Settle everything in {currency}", currency=code), "convert")])
    hint = _("Send the money, then tap your line. /why explains the figures.")
    last_row = [button(_("👤 Mine"), "mine"), *how_to_pay(_, pay_url)]
    return Screen(lines(heading, *shown, place), [*rows, last_row], hints={"why": hint})


def mine(_: Words, who: Names, balances: Balances, to_pay: Plan, member_id: int) -> Markup:
    """As many of the member's lines as a pop-up holds."""
    wallet_ids, holder_id = who.roster.wallet_ids(member_id), who.roster.holder_id(member_id)
    own = [
        _("You pay {name} {amount}.", name=who(line.recipient), amount=_.money(amount))
        if line.payer == holder_id
        else _("{name} pays you {amount}.", name=who(line.payer), amount=_.money(amount))
        for line, amount in payments_of(to_pay, holder_id)[:_MOST_POP_UP_LINES]
    ]
    own += (
        _(
            "You pay {name} {amount} for {what}.",
            name=who(task.about_id),
            amount=_.money(task.amount),
            what=purpose(_, task.line.is_pot, task.line.title),
        )
        for task in line_reminders(balances)
        if task.line and task.member_id in wallet_ids
    )
    for claim in (*balances.claims, *balances.line_claims):
        if claim.payer_id in wallet_ids:
            own.append(yet_to_confirm(_, who, claim))
        elif claim.recipient_id in wallet_ids:
            facts = {"name": who(claim.payer_id), "amount": _.money(claim.amount)}
            own.append(_("Please confirm {amount} from {name}.", **facts))
    text = lines(*own) if own else _("You have nothing to pay or to receive.")
    while utf16_units(plain(text)) > _POP_UP_UNITS:
        own.pop()
        text = lines(*own, _("/why lists the rest."))
    return text


def payments_of(to_pay: Plan, member_id: int) -> list[tuple[PlanLine, Money]]:
    payments = _payments(to_pay)
    return [
        (line, amount) for line, amount in payments if member_id in (line.payer, line.recipient)
    ]


def everyone_is_quits(_: Words) -> Markup:
    return _("🎉 That was the last one. You’re all quits!")


def all_quits(_: Words) -> Markup:
    return _("🎉 You’re all quits. Nobody owes anything.")


def not_confirmed(_: Words, group: Group, balances: Balances, claim: Settlement) -> Markup:
    who = Names(group.roster)
    return _(
        "❔ {payer} to {recipient}, {amount}: says paid on {day}, not confirmed.",
        **facts_of(_, who, claim),
        day=_.day(group.day_of(claim.claimed_at or claim.changed_at), group.day_of(balances.now)),
    )


def yet_to_confirm(_: Words, who: Names, claim: Settlement) -> Markup:
    facts = {"name": who(claim.recipient_id), "amount": _.money(claim.amount)}
    return _("{name} has yet to confirm your {amount}.", **facts)


def plan_line(_: Words, who: Names, line: PlanLine, amount: Money) -> Markup:
    """A wallet is named by its adults, so that a child is never told to pay."""
    facts = {"recipient": who.adults(_, line.recipient), "amount": _.money(amount)}
    if len(who.roster.adults(line.payer)) > 1:
        payers = who.adults(_, line.payer)
        return _("{payers} pay {recipient} <b>{amount}</b>", payers=payers, **facts)
    return _("{payer} pays {recipient} <b>{amount}</b>", payer=who(line.payer), **facts)


def set_aside(_: Words, group: Group, balances: Balances) -> list[Markup]:
    """The unpaid lines and the open pot, which the plan leaves out."""
    who = Names(group.roster)
    listed = unpaid_lines(_, who, balances, balances.lines)
    if pot := group.pot:
        text = _(
            "🍯 The pot that {name} keeps is settled when it closes: /pot", name=who(pot.keeper_id)
        )
        listed.append(text)
    return [Markup(""), *listed] if listed else []


def unpaid_lines(
    _: Words, who: Names, balances: Balances, unpaid: Iterable[UnpaidLine]
) -> list[Markup]:
    to_pay = {*balances.lines_to_pay}
    alike: dict[tuple[int, Money, bool], list[UnpaidLine]] = {}
    for line in unpaid:
        alike.setdefault((line.collection_id, line.left, line in to_pay), []).append(line)
    listed = []
    for (_id, left, is_to_pay), together in alike.items():
        first = together[0]
        facts = {
            "what": purpose(_, first.is_pot, first.title),
            "amount": _.money(left),
            "names": who.listed(_, (line.payer_id for line in together)),
            "recipient": who(first.recipient_id),
        }
        listed.append(
            _("📋 Still to pay to {recipient} for {what}, {amount} a person: {names}.", **facts)
            if is_to_pay
            else _("⏳ Waiting for {recipient} to confirm, for {what}: {names}.", **facts)
        )
    return listed


def _lists_to_open(_: Words, balances: Balances) -> list[Row]:
    named = {line.collection_id: purpose(_, line.is_pot, line.title) for line in balances.lines}
    return [
        [button(_("📋 The list for {what}", what=what), SHOW_COLLECTION, collection_id)]
        for collection_id, what in named.items()
    ]


def _reported(_: Words, group: Group, balances: Balances) -> list[Markup]:
    """In the past tense, since a confirmation does not redraw the plan."""
    who = Names(group.roster)
    left_out = [
        _(
            "💸 Left out: {amount} that {payer} said they paid {recipient}.",
            **facts_of(_, who, claim),
        )
        for claim in balances.on_hold
    ]
    left_out += (not_confirmed(_, group, balances, claim) for claim in balances.unconfirmed)
    return left_out


def _payments(to_pay: Plan) -> list[tuple[PlanLine, Money]]:
    return [(line, Money(line.minor, currency)) for currency in to_pay for line in to_pay[currency]]
