"""The questions, notices and toasts of collections and the pot."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Asked, Choice, Screen, button, lines
from bot.features.collections.views.card import pot_figures, total_of, what_for
from bot.features.payments.views.tasks import PAY_LINES, SHOW_COLLECTION
from bot.language.catalogs import Words
from domain.collections.model.collections import Checklist
from domain.core.model.money import Money
from domain.payments.model.settlements import Settlement

YES, NO = "yes", "no"
_MOST_NAMED = 30


def help_lines(_: Words) -> Markup:
    return lines(
        _("<code>/collect 20 shirts</code> – each of you pays me 20, by one card"),
        _("<code>/pot 50</code> – each puts 50 into a pot that I keep"),
    )


def ask_what(_: Words, is_pot: bool) -> Markup:
    if is_pot:
        return _("No pot is open. To start one, reply with what each puts in, like <code>50</code>")
    return _("How much from each, and what for? Reply like <code>20 shirts</code>")


def ask_how_much(_: Words) -> Markup:
    return _("How much from each? Reply with the amount, like <code>20</code>")


def running(_: Words, checklists: Sequence[Checklist]) -> Screen:
    rows = [
        [
            button(
                _("📋 The list for {what}", what=what_for(_, each)),
                SHOW_COLLECTION,
                each.collection.id,
            )
        ]
        for each in checklists
    ]
    hint = _("To start another: <code>/collect 20 shirts</code>")
    return Screen(_("These are under way."), rows, hints={"collect": hint})


def none_running(_: Words) -> Markup:
    return _("No collection is under way. To start one: <code>/collect 20 shirts</code>")


def ask_which(_: Words, checklists: Sequence[Checklist]) -> Asked:
    choices = [Choice(what_for(_, each), str(each.collection.id)) for each in checklists]
    return _("Which collection do you mean?"), choices


def ask_to_top_up(_: Words, who: Names, pot: Checklist, more: Money) -> Asked:
    facts = {"name": who(pot.collection.organiser_id), "amount": _.money(more)}
    text = _("{name} already keeps a pot. Ask for {amount} more a person?", **facts)
    return text, [Choice(_("Yes, {amount} more", **facts), YES)]


def ask_if_another(_: Words, who: Names, earlier: Checklist) -> Asked:
    collection = earlier.collection
    text = _(
        "{name} is already collecting {amount} each for {what}. Start a second collection?",
        name=who(collection.organiser_id),
        amount=_.money(collection.each),
        what=what_for(_, earlier),
    )
    return text, [Choice(_("Yes, a second one"), YES)]


def ask_to_close(_: Words, checklist: Checklist) -> Asked:
    text = (
        _("Close the pot? What is left in it is handed back through /settle.")
        if checklist.collection.is_pot
        else _("Close this collection? Unpaid lines become ordinary debts, in /settle.")
    )
    return text, [Choice(_("🔒 Close it"), YES)]


def ask_if_line(
    _: Words, who: Names, offers: Mapping[str, tuple[Checklist, int, Money]], *, is_payer: bool
) -> Asked:
    """Each offer has the collection, the payer and the amount."""
    choices = []
    for answer, (checklist, payer_id, amount) in offers.items():
        facts = {"amount": _.money(amount), "what": what_for(_, checklist)}
        facts |= {"payer": who(payer_id), "recipient": who(checklist.collection.organiser_id)}
        label = (
            _("Yes, {amount} to {recipient} for {what}", **facts)
            if is_payer
            else _("Yes, {amount} from {payer} for {what}", **facts)
        )
        choices.append(Choice(label, answer))
    what = _.listed(dict.fromkeys(what_for(_, checklist) for checklist, *_rest in offers.values()))
    text = _("Is this the payment for {what}? Nothing is recorded yet.", what=what)
    return text, [*choices, Choice(_("No, it is something else"), NO)]


def includes_lines(_: Words, parts: Sequence[tuple[Checklist, Money]]) -> Markup:
    amount = _.money(total_of([part for _checklist, part in parts]))
    what = _.listed(what_for(_, checklist) for checklist, _part in parts)
    return _("It includes {amount} for {what}", amount=amount, what=what)


def ask_if_lines(_: Words, parts: Sequence[tuple[Checklist, Money]]) -> Asked:
    what = _.listed(what_for(_, checklist) for checklist, _part in parts)
    text = _("Is this the payment for {what}? Nothing is recorded yet.", what=what)
    return text, [Choice(includes_lines(_, parts), YES), Choice(_("No, it is something else"), NO)]


def ask_if_collected(_: Words, who: Names, checklist: Checklist, amount: Money) -> Asked:
    text = _(
        "{amount} is what {name} collects for {what}, and that is already recorded as expense "
        "#{number}. Adding it again would charge everyone twice. Is this something else?",
        amount=_.money(amount),
        name=who(checklist.collection.organiser_id),
        what=what_for(_, checklist),
        number=checklist.numbers[0],
    )
    return text, [Choice(_("💾 Save as another expense"), YES)]


def ask_if_overspent(_: Words, who: Names, pot: Checklist, amount: Money) -> Asked:
    """The pot's figures count the amount already."""
    text = _(
        "The pot should hold only {left}, and this takes {amount}. "
        "The difference would count as {name}’s own money. Nothing is recorded yet.",
        left=_.money(Money(max((pot.in_the_pot + amount).minor, 0), amount.currency)),
        amount=_.money(amount),
        name=who(pot.collection.organiser_id),
    )
    return text, [Choice(_("Record anyway"), YES)]


def you_paid(_: Words, who: Names, checklist: Checklist, paid: Mapping[int, Money]) -> Markup:
    facts = {
        "amount": _.money(sum(paid.values(), Money(0, checklist.spent.currency))),
        "names": who.listed(_, paid),
        "name": who(checklist.collection.organiser_id),
    }
    if not any(claim.payer_id in paid for claim in checklist.claims):
        return _("Ticked off: {amount} for {names}.", **facts)
    return _("Noted: {amount} for {names}. It counts once {name} confirms.", **facts)


def confirmed(_: Words, who: Names, payer_ids: Sequence[int]) -> Markup:
    return _("Confirmed: {names}.", names=who.listed(_, payer_ids))


def has_a_line(_: Words, who: Names, checklist: Checklist) -> Markup:
    collection = checklist.collection
    return _(
        "You’re on the list: {amount} to {name} for {what}.",
        amount=_.money(collection.each),
        name=who(collection.organiser_id),
        what=what_for(_, checklist),
    )


def off_the_list(_: Words) -> Markup:
    return _("You’re off the list.")


def taken_back(_: Words, checklist: Checklist) -> Markup:
    return _("↩️ Nobody is asked to pay for {what} any more.", what=what_for(_, checklist))


def needs_a_tap(_: Words) -> Markup:
    return _(
        "Nothing has changed. If you have paid, tap <b>I paid</b> on the card. "
        "To change the amount, edit the message that started it."
    )


def not_arrived(_: Words, who: Names, checklist: Checklist, payment: Settlement) -> Screen:
    collection = checklist.collection
    text = _(
        "✋ {payer}, {name} has not received your {amount} for {what}. Please check, and tap "
        "<b>I paid</b> again once it is sent.",
        payer=who.mention(who.roster.adult_id(payment.payer_id, payment.claimed_by)),
        name=who(collection.organiser_id),
        amount=_.money(payment.amount),
        what=what_for(_, checklist),
    )
    again = button(_("💸 I paid"), PAY_LINES, collection.id, collection.version)
    return Screen(text, [[again]] if checklist.is_running else [])


def dispute_is_over(_: Words, checklist: Checklist) -> Screen:
    text = _("✓ That payment for {what} is no longer disputed.", what=what_for(_, checklist))
    return Screen(text, removes=True)


def payments_undone(
    _: Words, who: Names, checklist: Checklist, payments: Sequence[Settlement]
) -> Markup:
    """The side that did not undo it is told. Payers of one amount share a sentence."""
    what, roster, parts = what_for(_, checklist), who.roster, []
    alike: dict[Money, list[int]] = {}
    for payment in sorted(payments, key=lambda each: each.id):
        if not roster.share_wallet(payment.changed_by or payment.recipient_id, payment.payer_id):
            alike.setdefault(payment.amount, []).append(roster.adult_id(payment.payer_id))
            continue
        parts.append(
            _(
                "↩️ {name}, {payer}’s {amount} for {what} has been undone, and no longer counts.",
                name=who.mention(roster.adult_id(payment.recipient_id)),
                payer=who(payment.payer_id),
                amount=_.money(payment.amount),
                what=what,
            )
        )
    for amount, ids in alike.items():
        facts = {"names": _called(_, who, ids), "amount": _.money(amount), "what": what}
        parts.append(
            _("↩️ {names}, your {amount} for {what} has been undone, and no longer counts.", **facts)
        )
    return lines(*parts)


def _called(_: Words, who: Names, member_ids: Sequence[int]) -> Markup:
    if len(member_ids) > _MOST_NAMED:
        return who.listed(_, member_ids)
    return _.listed(dict.fromkeys(map(who.mention, member_ids)))


def left_the_list(_: Words, who: Names, checklist: Checklist, member_ids: Sequence[int]) -> Markup:
    facts = {"name": who.mention(checklist.collection.organiser_id), "what": what_for(_, checklist)}
    if member_ids[1:]:
        others = who.listed(_, member_ids)
        return _("🙅 {name}, off the list for {what}: {others}.", others=others, **facts)
    return _("🙅 {name}, {other} is off the list for {what}.", other=who(member_ids[0]), **facts)


def lines_changed(_: Words, who: Names, checklist: Checklist, asked: Mapping[int, Money]) -> Markup:
    """Whoever is now asked for another amount is mentioned."""
    alike: dict[Money, list[int]] = {}
    for member_id, amount in asked.items():
        alike.setdefault(amount, []).append(member_id)
    parts = []
    for amount, ids in alike.items():
        facts = {"what": what_for(_, checklist), "amount": _.money(amount)}
        if not amount.minor:
            parts.append(_("Off the list for {what}: {names}.", **facts, names=who.listed(_, ids)))
            continue
        names = _called(_, who, ids)
        parts.append(_("Now asked for {amount} for {what}: {names}.", **facts, names=names))
    return lines(*parts)


def closed(_: Words, who: Names, checklist: Checklist, actor_id: int) -> Screen:
    facts = {"name": who(actor_id), "what": what_for(_, checklist)}
    if checklist.collection.is_pot:
        text = lines(
            _("🔒 {name} closed the pot. /settle hands back what each has not used.", **facts),
            pot_figures(_, who, checklist),
        )
    else:
        text = _("🔒 {name} closed the list for {what}. What is unpaid is now in /settle.", **facts)
    return Screen(text)


def spending(_: Words, listed: Sequence[Markup], has_more: bool) -> Markup:
    rest = _("/history lists the earlier ones.") if has_more else None
    return lines(_("<b>Spent from the pot</b>"), *listed, rest)
