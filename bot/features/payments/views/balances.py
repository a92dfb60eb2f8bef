"""The nets."""

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.payments.model.balances import Balances
from domain.payments.model.settlements import Settlement


def all_quits(_: Words) -> Markup:
    return _("🎉 You’re all quits. Nobody owes anything.")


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
