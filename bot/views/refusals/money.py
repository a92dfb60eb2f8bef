"""Why an amount cannot be."""

from decimal import Decimal

from markupsafe import Markup

from bot.views.words import Words
from domain.model import limits
from domain.model.groups import Group
from domain.model.refusals import money


def explain(_: Words, refusal: money.MoneyRefusal, group: Group) -> Markup:
    match refusal:
        case money.UnknownCurrency(code=code):
            return _(
                "I don’t know the currency “{code}”. "
                "Use its three letters, such as <code>EUR</code>.",
                code=code[: limits.CATEGORY_CHARACTERS],
            )
        case money.MixedCurrencies(first=first, second=second):
            return _(
                "That mixes {first} and {second}. "
                "Keep to one currency: <code>/add 30 {first} pizza</code>",
                first=first,
                second=second,
            )
        case money.TooManyDecimals(code=code, decimals=0):
            return _(
                "{code} has no decimals. Use a whole amount, such as <code>1250</code>.", code=code
            )
        case money.TooManyDecimals(code=code, decimals=decimals):
            return _.ngettext(
                "{code} has only {count} decimal, and I never round money. "
                "Try <code>{example}</code>.",
                "{code} has only {count} decimals, and I never round money. "
                "Try <code>{example}</code>.",
                decimals,
                code=code,
                example=_.number(Decimal("12.75")),
            )
        case money.AmountTooLarge():
            return _("That amount is too large for me. Is there a slip in it?")
        case money.AmountIsZero():
            return _("The amount can’t be zero. Try <code>/add 30 pizza</code>")
        case money.AmountNotPositive():
            return _("The amount must be more than zero, as in <code>/paid @ana 10</code>")
    raise NotImplementedError(refusal)
