"""The wording of the refusals of collections and the pot."""

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.language.catalogs import Words
from domain.collections.model import refusals
from domain.core.model import limits
from domain.core.model.groups import Group


def explain(_: Words, refusal: refusals.CollectionRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case refusals.NoSuchCollection() | refusals.CollectionIsClosed():
            return _("That list is closed. Whatever is still owed is in /settle.")
        case refusals.AmountHasChanged():
            return _("The amount has changed since you saw it. Please look at the card again.")
        case refusals.NobodyToAsk():
            return _("That leaves nobody to ask. Try <code>/collect 20 shirts @ben @cleo</code>")
        case refusals.NotJustAnAmount():
            return _(
                "Give one amount, which each person pays you: <code>/collect 20 shirts</code> or "
                "<code>/pot 50</code>. To split a total, use /add."
            )
        case refusals.TooManyCollections():
            return _(
                "{most} collections are under way, which is the most. "
                "Finish one first, or close it with <code>/collect close</code>",
                most=limits.COLLECTIONS,
            )
        case refusals.OnlyOrganiser(organiser_id):
            return _("Only {name} can do that.", name=who(organiser_id))
        case refusals.HasNoLine(member_id):
            return _("{name} is not on this list.", name=who(member_id))
        case refusals.HasALine(member_id):
            return _("{name} is already on this list.", name=who(member_id))
        case refusals.OwnLine():
            return _("The money comes to you, so your own part counts as in.")
        case refusals.LineIsPaid(member_id):
            return _("{name}’s line is already paid.", name=who(member_id))
        case refusals.LineIsWaiting(organiser_id):
            return _(
                "That is already noted. It counts once {name} confirms.", name=who(organiser_id)
            )
        case refusals.LineHasPayments(member_id):
            return _(
                "{name}’s line has a payment. Undo that first, under More… on the card.",
                name=who(member_id),
            )
        case refusals.NothingWaits():
            return _("Those payments are already dealt with.")
        case refusals.ClaimsAreWaiting(organiser_id, payer_ids):
            return _(
                "It can’t close yet: {name} has to confirm or dispute the money from {others}.",
                name=who(organiser_id),
                others=who.listed(_, payer_ids),
            )
        case refusals.PaymentsWereMade():
            return _(
                "Money has already moved for this list, so that can’t be done. "
                "You can close it, under More… on its card."
            )
        case refusals.StaysACollection(number):
            return _(
                "#{number} is a collection, so its organiser and currency stay as they are. "
                "To start again: <code>/void {number}</code>",
                number=number,
            )
        case refusals.NoOpenPot():
            return _("No pot is open. To start one with 50 from each: <code>/pot 50</code>")
        case refusals.PotIsOpen(keeper_id):
            return _("{name} already keeps a pot. /pot shows it.", name=who(keeper_id))
        case refusals.NotThePotsCurrency(code):
            return _(
                "The pot holds {code}, so give the amount in that. If it was changed, say what "
                "it took: <code>/add 850 czk = 35 eur taxi from the pot</code>",
                code=code,
            )
    assert isinstance(refusal, refusals.PartlyFromThePot)
    return _(
        "I’m not sure what was paid from the pot. Please send it on its own: "
        "<code>/add 30 tram from the pot</code>"
    )
