"""What the bot asks, or advises, before it records a payment."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names, as_typed
from bot.delivery.outbound.screen import Asked, Choice, lines
from bot.features.payments.views.notices import facts_of
from bot.features.payments.views.refusals import over_guard
from bot.features.payments.views.tasks import purpose as purpose_of
from bot.language.catalogs import Words
from bot.language.commands.payment import Instruction
from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.payments.model.defaults import Purpose
from domain.payments.model.lines import UnpaidLine
from domain.payments.model.matching import (
    AlreadyCounted,
    CountedPayment,
    KnownClaim,
    MoreOrCorrection,
    PartlyCounted,
    PartnersClaim,
    PossibleDuplicate,
    Verdict,
)
from domain.payments.model.refusals import OverGuard
from domain.payments.model.settlements import LateReceipt, Settlement, State

ANYWAY = "anyway"
MOST_PAYMENTS_LISTED = 20


def with_whom(_: Words, who: Names, purpose: Purpose, offers: Sequence[tuple[int, Money]]) -> Asked:
    text = {
        Purpose.PAY: _("Whom did you pay? For another amount: <code>/paid @ana 10</code>"),
        Purpose.RECEIVE: _("Who paid you? For another amount: <code>/received @ben 10</code>"),
        Purpose.REQUEST: _("Who should pay you? For another amount: <code>/request @ben 10</code>"),
        Purpose.FORGIVE: _("Whom do you let off? For another amount: <code>/forgive @ben 2</code>"),
    }[purpose]
    return text, [_offer(_, who, *offer) for offer in offers]


def is_it_all(
    _: Words,
    group: Group,
    purpose: Purpose,
    member_id: int,
    amount: Money,
    counted: AlreadyCounted | None,
) -> Asked:
    text = _(
        "I saw no amount. Do you mean {amount}? For another one, type it: {example}",
        amount=_.money(amount),
        example=example_of(purpose),
    )
    known = _listed(_, group, counted) if counted else None
    return lines(known, text), [_offer(_, Names(group.roster), member_id, amount)]


def example_of(purpose: Purpose) -> Markup:
    example = {
        Purpose.PAY: "/paid @ana 10",
        Purpose.RECEIVE: "/received @ben 10",
        Purpose.REQUEST: "/request @ben 10",
        Purpose.FORGIVE: "/forgive @ben 2",
    }[purpose]
    return Markup("<code>{}</code>").format(example)


def _offer(_: Words, who: Names, member_id: int, amount: Money) -> Choice:
    answer = f"{member_id} {amount.currency.code} {amount.minor}"
    return Choice(f"{who(member_id)} · {_.money(amount)}", answer)


def with_nobody(_: Words, purpose: Purpose) -> Markup:
    if purpose is Purpose.PAY:
        return _(
            "You owe nothing right now. If you paid someone anyway: <code>/paid @ana 10</code>"
        )
    if purpose is Purpose.RECEIVE:
        return _(
            "Nobody owes you right now. If you were paid anyway: <code>/received @ben 10</code>"
        )
    return _("Nobody owes you right now. /balance shows where everyone stands.")


def in_which_currency(_: Words, currencies: Sequence[Currency]) -> Asked:
    return _("In which currency?"), [Choice(each.code, each.code) for each in currencies]


def is_it_that_payment(_: Words, group: Group, duplicate: PossibleDuplicate) -> Asked:
    match duplicate:
        case MoreOrCorrection():
            return _more_or_correction(_, Names(group.roster), duplicate), [
                Choice(_("One more payment"), Verdict.ANOTHER),
                Choice(_("A correction"), Verdict.SAME),
            ]
        case PartlyCounted():
            return _partly_counted(_, group, duplicate), [
                Choice(_("Yes, that is included"), Verdict.SAME),
                Choice(_("No, it is on top"), Verdict.ANOTHER),
            ]
        case AlreadyCounted():
            text = _already_counted(_, group, duplicate)
        case KnownClaim() | PartnersClaim():
            text = _known_claim(_, group, duplicate)
    return text, [
        Choice(_("Yes, the same one"), Verdict.SAME),
        Choice(_("No, another one"), Verdict.ANOTHER),
    ]


def _more_or_correction(_: Words, who: Names, duplicate: MoreOrCorrection) -> Markup:
    facts = facts_of(_, who, duplicate.claim)
    if duplicate.claim.payer_id == duplicate.reporter_id:
        return _(
            "You already told {recipient} that you paid {amount}. "
            "Is this one more payment, or a correction?",
            **facts,
        )
    return _(
        "{payer} already told {recipient} that they paid {amount}. "
        "Is this one more payment, or a correction of theirs?",
        **facts,
    )


def _already_counted(_: Words, group: Group, duplicate: AlreadyCounted) -> Markup:
    if len(duplicate.payments) == 1:
        text = _(
            "{amount} from {payer} to {recipient} was confirmed on {day}. Is this that payment?",
            **_sides(_, group, duplicate) | _amount_and_day(_, group, duplicate.payments[0]),
        )
    elif sum(payment.amount.minor for payment in duplicate.payments) == duplicate.amount.minor:
        question = _("Is this the same {amount}?", amount=_.money(duplicate.amount))
        return lines(_listed(_, group, duplicate), question)
    else:
        text = lines(_listed(_, group, duplicate), _("Is this one of them?"))
    is_unlike = any(payment.amount != duplicate.amount for payment in duplicate.payments)
    return lines(text, _if_included(_, duplicate.amount) if is_unlike else None)


def _partly_counted(_: Words, group: Group, duplicate: PartlyCounted) -> Markup:
    question = _(
        "Does the {amount} include that? If so, only the other {rest} is left to count.",
        amount=_.money(duplicate.amount),
        rest=_.money(duplicate.amount - duplicate.part.amount),
    )
    return lines(_listed(_, group, duplicate.part), question)


def _if_included(_: Words, amount: Money) -> Markup:
    return _("Say yes if the {amount} is in there, wholly or in part.", amount=_.money(amount))


def _sides(_: Words, group: Group, counted: AlreadyCounted) -> dict[str, str]:
    """The payments may be those of any partners of the two, or of former ones."""
    who = Names(group.roster)
    return {
        "payer": who.listed(_, (payment.payer_id for payment in counted.payments)),
        "recipient": who.listed(_, (payment.recipient_id for payment in counted.payments)),
    }


def _listed(_: Words, group: Group, counted: AlreadyCounted) -> Markup:
    facts = _sides(_, group, counted)
    return lines(
        _("These payments from {payer} to {recipient} count already:", **facts),
        Markup("…") if len(counted.payments) > MOST_PAYMENTS_LISTED else None,
        *(
            _("• {amount}, confirmed on {day}", **_amount_and_day(_, group, payment))
            for payment in counted.payments[-MOST_PAYMENTS_LISTED:]
        ),
    )


def _amount_and_day(_: Words, group: Group, payment: CountedPayment) -> dict[str, str]:
    return {"amount": _.money(payment.amount), "day": _.day(group.day_of(payment.counted_at))}


def _known_claim(_: Words, group: Group, duplicate: KnownClaim | PartnersClaim) -> Markup:
    who, claim = Names(group.roster), duplicate.claim
    text = _(
        "{payer} said on {day} that they paid {recipient} {amount}. Is this that payment?",
        **facts_of(_, who, claim),
        day=_.day(group.day_of(claim.claimed_at or claim.changed_at)),
    )
    hint = _(
        "Say yes if either is a part of the other. Then {amount} counts in all.",
        amount=_.money(duplicate.amount),
    )
    if isinstance(duplicate, PartnersClaim):
        hint = _if_included(_, duplicate.amount)
    return lines(text, hint if claim.amount != duplicate.amount else None)


def how_much_arrived(_: Words, claim: Settlement) -> Markup:
    return _(
        "How much of the {amount} arrived? Reply with the amount, and only that will count.",
        amount=_.money(claim.amount),
    )


def ask_if_a_part(_: Words, who: Names, claim: Settlement, parts: Sequence[Money]) -> Asked:
    facts = facts_of(_, who, claim)
    text = (
        _("How much of {payer}’s {amount} arrived? The rest would stay owed.", **facts)
        if parts[1:]
        else _(
            "Did only {part} of {payer}’s {amount} arrive? The rest would stay owed.",
            part=_.money(parts[0]),
            **facts,
        )
    )
    return text, [
        Choice(_("Only a part arrived: {part}", part=_.money(part)), str(part.minor))
        for part in parts
    ]


def which_part(_: Words, claim: Settlement) -> Markup:
    return _(
        "Nothing has changed: a payment counts only with the buttons on its card. "
        "If less than {amount} arrived, reply to the card with just that amount.",
        amount=_.money(claim.amount),
    )


def ask_for_note(_: Words, who: Names, disputed: Settlement) -> Markup:
    return _(
        "What should {name} know? Reply with a short note, which the group will see.",
        name=who(disputed.payer_id),
    )


def over_guard_choices(_: Words, who: Names, refusal: OverGuard, to: State) -> Asked:
    """Each answer carries its amount, so that it applies only to what was shown."""
    tried, fits = refusal.attempted, refusal.fits_instead
    text, choices, code = over_guard(_, who, refusal), [], tried.currency.code
    if fits.minor > 0:
        label = _("Make it {amount}", amount=_.money(fits))
        choices.append(Choice(label, f"{code} {fits.minor} fits"))
    if to is not State.REQUESTED:
        choices.append(Choice(_("Record anyway"), f"{code} {tried.minor} {ANYWAY}"))
    if to is State.CONFIRMED:
        text = lines(text, _("If you record it anyway, that confirms it: it counts at once."))
    return text, choices


def not_recorded(_: Words, purpose: Purpose, instruction: Instruction) -> Markup:
    return lines(_("I recorded nothing."), _advice(_, purpose, instruction))


def _advice(_: Words, purpose: Purpose, instruction: Instruction) -> Markup:
    example = example_of(purpose)
    match instruction:
        case Instruction.TAKE_BACK:
            return _("To take something back, tap <b>Cancel</b> or <b>Undo</b> on its card.")
        case Instruction.NOT_MADE if purpose is Purpose.RECEIVE:
            return _(
                "If a payment has not arrived, tap <b>Dispute</b> or <b>It never came</b> on its "
                "card. To ask for it: <code>/request @ben 10</code>"
            )
        case Instruction.NOT_MADE | Instruction.LATER if purpose in (Purpose.PAY, Purpose.RECEIVE):
            return _("Tell me once the money has been sent, like this: {example}", example=example)
        case Instruction.SHOW | Instruction.QUESTION:
            return _("/balance shows what is owed and what waits, and /settle who pays whom.")
        case Instruction.TO_ME:
            return _("For money that you were paid: <code>/received @ben 10</code>")
        case Instruction.FROM_ME:
            return _("For money that you paid: <code>/paid @ana 10</code>")
    return _("Name one person and the whole amount, like this: {example}", example=example)


def payment_needs_a_button(_: Words) -> Markup:
    return _(
        "Nothing has changed: a payment is confirmed, disputed or taken back only with the buttons "
        "on its card."
    )


def only_a_line(_: Words, who: Names, line: UnpaidLine) -> Markup:
    return _(
        "{name} has only {amount} for {what} to pay you, and that goes by its own card. "
        "/nudge reminds them, and <code>{command} remove {typed}</code> takes them off the list.",
        name=who(line.payer_id),
        amount=_.money(line.left),
        what=purpose_of(_, line.is_pot, line.title),
        command="/pot" if line.is_pot else "/collect",
        typed=as_typed(who.roster[line.payer_id]),
    )


def is_it_the_claimed_money(_: Words, who: Names, claim: Settlement) -> Asked:
    facts, replaces = facts_of(_, who, claim), claim.may_be_withdrawn(who.roster)
    if claim.state is State.DISPUTED:
        text = _("{payer}’s {amount} to {recipient} is disputed. Is this the same money?", **facts)
    elif claim.late_receipt is LateReceipt.DENIED:
        text = _("{payer}’s {amount} to {recipient} never came. Is this the same money?", **facts)
    else:
        text = _(
            "{payer}’s {amount} to {recipient} is waiting to be confirmed. Is this the same money?",
            **facts,
        )
    return text, [
        Choice(_("Yes, record this instead") if replaces else _("Yes, the same"), Verdict.SAME),
        Choice(_("No, it is on top"), Verdict.ANOTHER),
    ]
