"""Why a debt was not forgiven, or stays forgiven."""

from markupsafe import Markup

from bot.views.people import Names, as_typed
from bot.views.words import Words
from domain.model.groups import Group
from domain.model.refusals import write_offs


def explain(_: Words, refusal: write_offs.WriteOffRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case write_offs.MoreThanOwed(debtor_id, most) if most.minor:
            return _(
                "You can forgive {name} at most {most}: <code>/forgive {typed} {figure}</code>",
                name=who(debtor_id),
                most=_.money(most),
                typed=as_typed(group.roster.successor(debtor_id)),
                figure=_.typed_money(most),
            )
        case write_offs.MoreThanOwed(debtor_id):
            return _(
                "There is nothing to forgive {name}: nothing is owed, or they say it is paid.",
                name=who(debtor_id),
            )
        case write_offs.NothingToUndo():
            return _("That has been undone already.")
        case write_offs.TooLateToTakeBack(debtor_id):
            return _("It is too late to take that back. Only {name} can now.", name=who(debtor_id))
    raise NotImplementedError(refusal)
