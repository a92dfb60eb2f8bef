"""What the bot asks before it records a payment."""

from collections.abc import Sequence
from typing import Literal

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Choice, lines
from bot.features.payments.views.refusals import over_guard
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.ledger import Kind
from domain.core.model.money import Currency, Money
from domain.payments.model.matching import (
    AlreadyCounted,
    CountedPayment,
    KnownClaim,
    MoreOrCorrection,
    PossibleDuplicate,
    Verdict,
)
from domain.payments.model.refusals import OverGuard
from domain.payments.model.settlements import Settlement, State

Asked = tuple[Markup, list[Choice]]
# The state that a payment is to reach, unless it is to be written off.
Purpose = State | Literal[Kind.WRITE_OFF]

ANYWAY = "anyway"
MOST_PAYMENTS_LISTED = 20


def with_whom(_: Words, who: Names, to: Purpose, offers: Sequence[tuple[int, Money]]) -> Asked:
    text = {
        State.MARKED_PAID: _("Whom did you pay? For another amount: <code>/paid @ana 10</code>"),
        State.CONFIRMED: _("Who paid you? For another amount: <code>/received @ben 10</code>"),
        State.REQUESTED: _("Who should pay you? For another amount: <code>/request @ben 10</code>"),
        Kind.WRITE_OFF: _("Whom do you let off? For another amount: <code>/forgive @ben 2</code>"),
    }[to]
    return text, [_offer(_, who, *offer) for offer in offers]


def is_it_all(
    _: Words,
    group: Group,
    to: Purpose,
    member_id: int,
    amount: Money,
    counted: AlreadyCounted | None,
) -> Asked:
    text = _(
        "I saw no amount. Do you mean {amount}? For another one, type it: {example}",
        amount=_.money(amount),
        example=example_of(to),
    )
    known = _listed(_, group, counted) if counted else None
    return lines(known, text), [_offer(_, Names(group.roster), member_id, amount)]


def example_of(to: Purpose) -> Markup:
    example = {
        State.MARKED_PAID: "/paid @ana 10",
        State.CONFIRMED: "/received @ben 10",
        State.REQUESTED: "/request @ben 10",
        Kind.WRITE_OFF: "/forgive @ben 2",
    }[to]
    return Markup("<code>{}</code>").format(example)


def _offer(_: Words, who: Names, member_id: int, amount: Money) -> Choice:
    answer = f"{member_id} {amount.currency.code} {amount.minor}"
    return Choice(f"{who(member_id)} · {_.money(amount)}", answer)


def with_nobody(_: Words, to: Purpose) -> Markup:
    if to is State.MARKED_PAID:
        return _(
            "You owe nothing right now. If you paid someone anyway: <code>/paid @ana 10</code>"
        )
    if to is State.CONFIRMED:
        return _(
            "Nobody owes you right now. If you were paid anyway: <code>/received @ben 10</code>"
        )
    return _("Nobody owes you right now. /balance shows where everyone stands.")


def in_which_currency(_: Words, currencies: Sequence[Currency]) -> Asked:
    return _("In which currency?"), [Choice(each.code, each.code) for each in currencies]


def is_it_that_payment(_: Words, group: Group, doubt: PossibleDuplicate) -> Asked:
    match doubt:
        case MoreOrCorrection(claim):
            text = _(
                "You already told {recipient} that you paid {amount}. "
                "Is this one more payment, or a correction?",
                recipient=Names(group.roster)(claim.recipient_id),
                amount=_.money(claim.amount),
            )
            return text, [
                Choice(_("One more payment"), Verdict.ANOTHER),
                Choice(_("A correction"), Verdict.SAME),
            ]
        case AlreadyCounted():
            text = _already_counted(_, group, doubt)
        case KnownClaim():
            text = _that_claim(_, group, doubt)
    return text, [
        Choice(_("Yes, the same one"), Verdict.SAME),
        Choice(_("No, another one"), Verdict.ANOTHER),
    ]


def _already_counted(_: Words, group: Group, doubt: AlreadyCounted) -> Markup:
    if len(doubt.payments) == 1:
        text = _(
            "{amount} from {payer} to {recipient} was confirmed on {day}. Is this that payment?",
            **_parties(group, doubt),
            **_facts(_, group, doubt.payments[0]),
        )
    else:
        text = lines(_listed(_, group, doubt), _("Is this one of them?"))
    is_unlike = any(payment.amount != doubt.amount for payment in doubt.payments)
    hint = _(
        "Say yes if the {amount} is in there, wholly or in part.", amount=_.money(doubt.amount)
    )
    return lines(text, hint if is_unlike else None)


def _listed(_: Words, group: Group, counted: AlreadyCounted) -> Markup:
    return lines(
        _("These payments from {payer} to {recipient} count already:", **_parties(group, counted)),
        Markup("…") if len(counted.payments) > MOST_PAYMENTS_LISTED else None,
        *(
            _("• {amount}, confirmed on {day}", **_facts(_, group, payment))
            for payment in counted.payments[-MOST_PAYMENTS_LISTED:]
        ),
    )


def _parties(group: Group, counted: AlreadyCounted) -> dict[str, str]:
    who = Names(group.roster)
    return {"payer": who(counted.payer_id), "recipient": who(counted.recipient_id)}


def _facts(_: Words, group: Group, payment: CountedPayment) -> dict[str, str]:
    return {"amount": _.money(payment.amount), "day": _.day(group.day_of(payment.counted_at))}


def _that_claim(_: Words, group: Group, doubt: KnownClaim) -> Markup:
    who, claim = Names(group.roster), doubt.claim
    text = _(
        "{payer} said on {day} that they paid {recipient} {amount}. Is this that payment?",
        payer=who(claim.payer_id),
        recipient=who(claim.recipient_id),
        amount=_.money(claim.amount),
        day=_.day(group.day_of(claim.claimed_at or claim.changed_at)),
    )
    hint = _(
        "Say yes if either is a part of the other. Then {amount} counts in all.",
        amount=_.money(doubt.amount),
    )
    return lines(text, hint if claim.amount != doubt.amount else None)


def how_much_arrived(_: Words, claim: Settlement) -> Markup:
    return _(
        "How much of the {amount} arrived? Reply with the amount, and only that will count.",
        amount=_.money(claim.amount),
    )


def ask_for_note(_: Words, who: Names, disputed: Settlement) -> Markup:
    return _(
        "What should {name} know? Reply with a short note, which the group will see.",
        name=who(disputed.payer_id),
    )


def past_the_guard(
    _: Words, who: Names, refusal: OverGuard, tried: Money, fits: Money, to: State
) -> Asked:
    """Each answer carries its amount, so that a yes is to what was shown."""
    text, choices, code = over_guard(_, who, refusal), [], tried.currency.code
    if fits.minor > 0:
        label = _("Make it {amount}", amount=_.money(fits))
        choices.append(Choice(label, f"{code} {fits.minor} fits"))
    if to is not State.REQUESTED:
        choices.append(Choice(_("Record anyway"), f"{code} {tried.minor} {ANYWAY}"))
    if to is State.CONFIRMED:
        text = lines(text, _("If you record it anyway, that confirms it: it counts at once."))
    return text, choices
