"""Messages about wallets: the list, an invitation, leaving, and refusals."""

from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import PageLine, listing
from bot.delivery.outbound.screen import Screen, button, lines, sentences
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.core.model.money import Money
from domain.payments.model import wallets as model
from domain.payments.model.balances import Balances
from domain.payments.model.wallets import InvitationChanged, Parting

# Of one person, so that a full wallet still fits in a message.
MOST_NETS = 5


def overview(_: Words, who: Names, balances: Balances, page: int) -> Screen:
    body: list[PageLine] = [
        Markup("👛 ") + _wallet_stands(_, who, balances, holder.id)
        for holder, *_partners in who.roster.wallets.values()
    ]
    hints = {"wallet": _("<code>/wallet @ben Kit</code> – settle as one with them")}
    heading = _("<b>Wallets</b>") if body else _("A couple or a family can settle as one.")
    return listing(_, heading, body, page, "wallets", hints | _how_to_leave(_) if body else hints)


def _how_to_leave(_: Words) -> dict[str, Markup]:
    return {"wallet leave": _("<code>/wallet leave</code> – settle alone again")}


def invitation(_: Words, who: Names, event: InvitationChanged, balances: Balances) -> Screen:
    sent, roster = event.invitation, who.roster
    waiting_ids = sent.yet_to_join(roster)
    formed = None
    if len(waiting_ids) < len(sent.invited_ids):
        names = _mentions(_, who, roster.wallet_ids(sent.sender_id))
        formed = lines(
            _("👛 {names} now settle as one.", names=names),
            _wallet_stands(_, who, balances, sent.sender_id)
            if balances.of(sent.sender_id)
            else None,
        )
    if not waiting_ids:
        return Screen(lines(formed), hints=_how_to_leave(_))
    if event.declined_by:
        facts = {"name": who(event.declined_by), "names": who.listed(_, waiting_ids)}
        return Screen(lines(formed, _("{name} said no. Not added: {names}.", **facts)))

    awaited_ids, guest_ids = sent.awaited_ids(roster), sent.unwitnessed_ids(roster)
    asks = _(
        "👛 {name} suggests one wallet for {names}.",
        name=who(sent.sender_id),
        names=_mentions(_, who, sent.everyone),
    )
    meaning = _("You would have one balance, and could pay or confirm for each other.")
    stands = (
        _stands(_, who, [each], balances.own(each))
        for each in (waiting_ids if formed else sent.everyone)
        if balances.own(each)
    )
    text = lines(
        formed or sentences(asks, meaning),
        Markup(" · ").join(stands) or None,
        sentences(
            _("{names}, tap below if you agree.", names=_mentions(_, who, awaited_ids))
            if awaited_ids
            else None,
            _("For {names}, someone outside the wallet must tap.", names=who.listed(_, guest_ids))
            if guest_ids
            else None,
        )
        or None,
    )
    join = button(_("👛 Join the wallet"), "join_wallet", sent.id)
    return Screen(text, [[join, button(_("No"), "no_wallet", sent.id)]])


def answer_noted(_: Words) -> Markup:
    return _("👛 I took that as your yes to the invitation above.")


def ask_to_leave(
    _: Words, who: Names, parting: Parting, leaver_id: int, asker_id: int
) -> tuple[Markup, Markup]:
    """The question, and the label of its yes."""
    if leaver_id == asker_id:
        asked, label = _("Leave the wallet? Each would take this along:"), _("Leave the wallet")
    else:
        name = who(leaver_id)
        asked = _("Take {name} out of the wallet? Each would take this along:", name=name)
        label = _("Take {name} out", name=name)
    return lines(asked, *_taken_along(_, who, parting, who)), label


def left(_: Words, who: Names, parting: Parting) -> Markup:
    return lines(_("👛 These now settle apart:"), *_taken_along(_, who, parting, who.mention))


def one_at_a_time(_: Words) -> Markup:
    return _("Name one person, like this: <code>/wallet remove Kit</code>")


def explain(_: Words, refusal: model.WalletRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case model.NobodyToInvite():
            return _("Name someone who is not in your wallet yet: <code>/wallet @ben</code>")
        case model.WalletTooLarge():
            return _("A wallet can have at most {most} people.", most=limits.WALLET_MEMBERS)
        case model.InAnotherWallet(member_id):
            return _(
                "{name} is in another wallet. They can leave it, or invite you with /wallet.",
                name=who(member_id),
            )
        case model.HasNoWallet():
            return _("You share no wallet. /wallet lists the group’s.")
        case model.NotInWallet(member_id):
            return _("{name} is in no wallet of yours. /wallet lists them.", name=who(member_id))
        case model.OnlyTheyCanLeave(member_id):
            return _(
                "That is for {name} to decide. You can go yourself: <code>/wallet leave</code>",
                name=who(member_id),
            )
        case model.InvitationAwaits(()):
            return _("For a guest, it takes a tap from a member outside the wallet.")
        case model.InvitationAwaits(member_ids):
            return _("This waits for a tap from {names}.", names=who.listed(_, member_ids, most=4))
        case model.WalletIsSettling(payer_id, recipient_id, amount):
            return _(
                "The {amount} from {payer} to {recipient} is still open. "
                "Finish that payment, then try again.",
                amount=_.money(amount),
                payer=who(payer_id),
                recipient=who(recipient_id),
            )
    return _("This invitation no longer stands. /wallet shows how things are now.")


def owed_together(_: Words, names: Markup, net: Money) -> Markup:
    facts = {"names": names, "amount": _.money(abs(net))}
    if net.minor > 0:
        return _("{names} are owed <b>{amount}</b>", **facts)
    return _("{names} owe <b>{amount}</b>", **facts)


def owed_alone(_: Words, name: str, net: Money) -> Markup:
    facts = {"name": name, "amount": _.money(abs(net))}
    if net.minor > 0:
        return _("{name} is owed <b>{amount}</b>", **facts)
    return _("{name} owes <b>{amount}</b>", **facts)


def _taken_along(
    _: Words, who: Names, parting: Parting, name: Callable[[int], str]
) -> list[Markup]:
    parties = [([each], nets) for each, nets in parting.alone.items()]
    if parting.staying_ids:
        parties.append(([*parting.staying_ids], parting.staying_nets))
    return [_stands(_, name, *party) for party in parties]


def _wallet_stands(_: Words, who: Names, balances: Balances, member_id: int) -> Markup:
    return _stands(_, who, who.roster.wallet_ids(member_id), balances.of(member_id))


def _stands(
    _: Words, name: Callable[[int], str], member_ids: Sequence[int], nets: Sequence[Money]
) -> Markup:
    names = _.listed(map(name, member_ids))
    if not nets:
        return _("{names}: nothing is owed", names=names)
    owed = owed_together if len(member_ids) > 1 else owed_alone
    shown = (owed(_, names, net) for net in nets[:MOST_NETS])
    return lines(*shown, "…" if nets[MOST_NETS:] else None)


def _mentions(_: Words, who: Names, member_ids: Iterable[int]) -> Markup:
    return _.listed(map(who.mention, member_ids))
