"""Messages about a guest who may be a member, and about joining a chat's two sets of books."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import NAME_CHARACTERS, Names
from bot.delivery.outbound.screen import GREEN, Screen, button, lines, shortened
from bot.features.expenses.views.lists import number_buttons
from bot.features.expenses.views.summaries import summary
from bot.features.payments.views.notices import payment_line
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense
from domain.merges import model
from domain.merges.model import MergeProposal
from domain.payments.model.settlements import Settlement

MOST_NETS = 10
MOST_MOVED = 15


def card(
    _: Words, who: Names, proposal: MergeProposal, guest_nets: Sequence[Money], doubled: int
) -> Screen:
    member = who.mention(proposal.member_id)
    guest = _guest_name(who, proposal)
    if proposal.member_agrees:
        waiting = _("{name} says yes. Now one other member must confirm.", name=member)
    elif proposal.witness_id:
        waiting = _(
            "{other} says yes. Now {name} must confirm.",
            other=who(proposal.witness_id),
            name=member,
        )
    elif proposal.needs_witness(who.roster):
        waiting = _("It takes a tap from you and one from another member, and cannot be undone.")
    else:
        waiting = _("It takes only your tap, and cannot be undone.")
    text = lines(
        _("{name}, are you {guest}, our guest so far?", name=member, guest=guest),
        *(
            _("You would take over the {amount} that {guest} owes.", **facts)
            if net.minor < 0
            else _("You would take over the {amount} that {guest} is owed.", **facts)
            for net in guest_nets[:MOST_NETS]
            for facts in [{"amount": _.money(abs(net)), "guest": guest}]
        ),
        _.ngettext(
            "{count} expense counts you twice, and would be shared again.",
            "{count} expenses count you twice, and would be shared again.",
            doubled,
        )
        if doubled
        else None,
        waiting,
    )
    confirm = button(_("✅ Confirm"), "merge", proposal.id, style=GREEN)
    return Screen(text, [[confirm, button(_("No, two people"), "no_merge", proposal.id)]])


def merged(_: Words, who: Names, proposal: MergeProposal, nets: Sequence[Money]) -> Markup:
    name = who(proposal.member_id)
    return lines(
        _(
            "🤝 {name} and the guest {guest} are one person from now on.",
            guest=_guest_name(who, proposal),
            name=who.mention(proposal.member_id),
        ),
        *(
            _("{name} owes <b>{amount}</b>", name=name, amount=_.money(-net))
            if net.minor < 0
            else _("{name} is owed <b>{amount}</b>", name=name, amount=_.money(net))
            for net in nets[:MOST_NETS]
        ),
    )


def declined(_: Words, who: Names, proposal: MergeProposal, by_id: int) -> Markup:
    return _(
        "{by} says that {name} and the guest {guest} are two people, so nothing has changed.",
        by=who(by_id),
        name=who(proposal.member_id),
        guest=_guest_name(who, proposal),
    )


def books_are_joined(
    _: Words, who: Names, expenses: Sequence[Expense], payments: Sequence[Settlement]
) -> Screen:
    """It lists the latest of what has moved, each with a button that opens its new card."""
    news = _(
        "This chat became a supergroup, and I’ve now found your earlier books. "
        "What you added since is in them too. /balance shows where everyone stands."
    )
    rest = len(expenses[MOST_MOVED:]) + len(payments[MOST_MOVED:])
    expenses, payments = expenses[-MOST_MOVED:], payments[-MOST_MOVED:]
    paid = {
        each.id: Markup("✅ ") + payment_line(_, who, each, who(each.payer_id)) for each in payments
    }
    text = lines(
        news,
        *(summary(_, who, each) for each in expenses),
        *paid.values(),
        _.ngettext("…and {count} more", "…and {count} more", rest) if rest else None,
    )
    rows = number_buttons(_, [each.number for each in expenses])
    return Screen(
        text, rows + [[button(line, "open_claim", its_id)] for its_id, line in paid.items()]
    )


def settings_stay(_: Words) -> Markup:
    return _(
        "A setting chosen since the upgrade had been chosen before, and only an admin can "
        "change it. /settings shows what holds."
    )


def moved_to_old_books(_: Words) -> Markup:
    return _("This has moved into the group’s earlier books.")


def explain(_: Words, refusal: model.MergeRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case model.NotOnTelegram(member_id=member_id):
            return _(
                "{name} is a guest too. Name someone in this chat: "
                "<code>/guest Gus = @gus_k</code>",
                name=who(member_id),
            )
        case model.MergeIsClosed():
            return _("That question is already dealt with.")
        case model.MergeAwaits(member_id=int(member_id)):
            return _("Now it is for {name} to say.", name=who(member_id))
        case model.MergeAwaits():
            return _("Now it is for another member to say.")
        case model.GuestIsSettling(member_id=member_id):
            return _(
                "{name} has a payment or request that is not finished. Tap again once it is.",
                name=who(member_id),
            )
    raise NotImplementedError(refusal)


def _guest_name(who: Names, proposal: MergeProposal) -> str:
    return shortened(who.roster[proposal.guest_id].name, NAME_CHARACTERS)
