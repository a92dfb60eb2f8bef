"""The wording of the core's refusals: rights, the ledger and money."""

from decimal import Decimal

from markupsafe import Markup

from bot.chat.views.general import admins_only
from bot.chat.views.names import Names
from bot.language.catalogs import Words
from domain.core.model import limits, refusals
from domain.core.model.groups import Group


def explain(_: Words, refusal: refusals.CoreRefusal, group: Group) -> Markup:
    match refusal:
        case refusals.AdminsOnly():
            return admins_only(_)
        case refusals.NotAllowed():
            return _("That isn’t yours to change.")
        case refusals.KeyReused() | refusals.RefusedBefore():
            return _("I have already dealt with that message. To record more, send a new one.")
        case refusals.NetTooLarge():
            return _("That would take a balance past the most that I can count.")
        case refusals.MemberIsForgotten(member_id=member_id):
            return _(
                "{name} was quits and asked to be forgotten, so they can’t owe or be owed "
                "anything now. I’ve changed nothing. To put things right among the rest of you, "
                "add the difference as an expense, a refund or a debt.",
                name=Names(group.roster)(member_id),
            )
        case refusals.UnknownCurrency(code=code):
            return _(
                "I don’t know the currency “{code}”. "
                "Use its three letters, such as <code>EUR</code>.",
                code=code[: limits.CATEGORY_CHARACTERS],
            )
        case refusals.MixedCurrencies(first=first, second=second):
            return _(
                "That mixes {first} and {second}. "
                "Keep to one currency: <code>/add 30 {first} pizza</code>",
                first=first,
                second=second,
            )
        case refusals.TooManyDecimals(code=code, decimals=0):
            return _(
                "{code} has no decimals. Use a whole amount, such as <code>1250</code>.", code=code
            )
        case refusals.TooManyDecimals(code=code, decimals=decimals):
            return _.ngettext(
                "{code} has only {count} decimal, and I never round money. "
                "Try <code>{example}</code>.",
                "{code} has only {count} decimals, and I never round money. "
                "Try <code>{example}</code>.",
                decimals,
                code=code,
                example=_.number(Decimal("12.75")),
            )
        case refusals.AmountTooLarge():
            return _("That amount is too large for me. Is there a slip in it?")
        case refusals.AmountIsZero():
            return _("The amount can’t be zero. Try <code>/add 30 pizza</code>")
        case refusals.AmountNotPositive():
            return _("The amount must be more than zero, as in <code>/paid @ana 10</code>")
    raise NotImplementedError(refusal)
