"""A conversion's questions, preview, result and refusals."""

from collections.abc import Sequence
from datetime import date
from decimal import Context

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import GREEN, Choice, Screen, button, lines, shortened
from bot.language.catalogs import Words
from domain.conversions import model
from domain.conversions.model import TYPED, Conversion, ConversionPreview, NetsConverted, Rate
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.payments.model.balances import Balances

MOST_LINES = 25
IS_RATE = "rate"
# The market quotes no more. Further digits come only from inverting its rate.
_MARKET_DIGITS = Context(prec=6)


def equation(_: Words, rate: Rate) -> str:
    value = rate.value if rate.source == TYPED else _MARKET_DIGITS.plus(rate.value)
    return f"1 {rate.base} = {_.number(value)} {rate.quote}"


def ask_which(_: Words, bases: Sequence[Currency], quote: Currency) -> tuple[Markup, list[Choice]]:
    text = _("Which currency should I turn into {code}?", code=quote.code)
    return text, [Choice(base.code, base.code) for base in bases]


def ask_rate(_: Words, base: Currency, quote: Currency, last: Rate | None) -> Markup:
    return lines(
        _(
            "I can’t look up the rate just now. How many {quote} is 1 {base}? "
            "Reply with the number.",
            base=base.code,
            quote=quote.code,
        ),
        _("On {day} it was <code>{rate}</code>.", day=_.day(last.day), rate=_.number(last.value))
        if last
        else None,
    )


def ask_if_rate(_: Words, typed: Rate) -> tuple[Markup, list[Choice]]:
    text = _("Is {number} an amount, or the rate?", number=_.number(typed.value))
    amount = _("An amount: use the market’s rate")
    return text, [Choice(amount, "amount"), Choice(equation(_, typed), IS_RATE)]


def with_worth(_: Words, preview: Screen, amount: Money, rate: Rate, quote: Currency) -> Screen:
    worth = _(
        "{amount} is about {worth}. I can’t convert just that part, only all that is owed.",
        amount=_.money(amount),
        worth=_.money(Money(round(rate.worth_minor(amount, quote)), quote)),
    )
    return Screen(lines(worth, "", preview.text), preview.buttons)


def preview(
    _: Words,
    who: Names,
    shown: ConversionPreview,
    balances: Balances,
    fetched: Rate | None,
    today: date,
) -> Screen:
    conversion, rate = shown.conversion, shown.conversion.rate
    claims = (*balances.on_hold, *balances.unconfirmed)
    has_claims = any(claim.amount.currency.code == rate.base for claim in claims)
    text = lines(
        _("💱 Turn the {base} balances into {quote}?", base=rate.base, quote=rate.quote),
        _source(_, rate, today),
        _("⚠️ That is far from the market’s rate, {rate}.", rate=equation(_, fetched))
        if fetched and rate.is_far_from(fetched)
        else None,
        *_lines(_, who, conversion),
        _("Payments that wait to be confirmed stay in {base}.", base=rate.base)
        if has_claims
        else None,
        _("Nothing changes until an admin confirms."),
    )
    confirm = button(_("✅ Confirm"), "convert_confirm", shown.id, style=GREEN)
    return Screen(text, [[confirm, button(_("Cancel"), "convert_cancel", shown.id)]])


def moved_meanwhile(_: Words) -> Markup:
    return _("The balances have changed since this preview. Please look at the new figures.")


def applied(_: Words, who: Names, done: NetsConverted, today: date) -> Screen:
    conversion, rate = done.conversion, done.conversion.rate
    text = lines(
        _(
            "💱 {name} turned the {base} balances into {quote}.",
            name=who(done.by_id),
            base=rate.base,
            quote=rate.quote,
        ),
        _source(_, rate, today),
        *_lines(_, who, conversion),
    )
    return Screen(text, [[button(_("↩️ Undo"), "convert_undo", done.entry_id)]])


def needs_a_new_command(_: Words) -> Markup:
    return _(
        "Nothing has changed. For another rate, cancel or undo this one and give the rate: "
        "<code>/convert CZK 0.04</code>"
    )


def struck_out(_: Words, rate: Rate) -> Markup:
    return _("💱 <s>Converted at {rate}</s>", rate=equation(_, rate))


def undone(_: Words, who: Names, rate: Rate, by_id: int) -> Screen:
    facts = {"name": who(by_id), "base": rate.base, "rate": _.number(rate.value)}
    text = _("💱 {name} undid the conversion, so those balances are in {base} again.", **facts)
    hint = _("To redo it: <code>/convert {base} {rate}</code>", **facts)
    return Screen(text, hints={"convert again": hint})


def changed_since(_: Words, entry_id: int, rate: Rate) -> Screen:
    text = _(
        "💱 That was already converted at {rate}. The {quote} balances have not moved: "
        "the difference shows in {base} until it is converted too.",
        rate=equation(_, rate),
        base=rate.base,
        quote=rate.quote,
    )
    return Screen(text, [[button(_("Convert it at the same rate"), "convert_again", entry_id)]])


def _source(_: Words, rate: Rate, today: date) -> Markup:
    if rate.source == TYPED:
        return _("<b>{rate}</b>, as typed", rate=equation(_, rate))
    return _(
        "<b>{rate}</b>, the market’s rate on {day}",
        rate=equation(_, rate),
        day=_.day(rate.day, today),
    )


def _lines(_: Words, who: Names, conversion: Conversion) -> list[Markup]:
    largest = sorted(conversion.lines, key=lambda line: -abs(line.before.minor))[:MOST_LINES]
    alike: dict[tuple[Money, Money], list[str]] = {}
    for line in sorted(largest, key=lambda line: -line.before.minor):
        alike.setdefault((line.before, line.after), []).append(who(line.member_id))
    shown = []
    for (before, after), names in alike.items():
        facts = {"before": _.money(abs(before)), "after": _.money(abs(after))}
        # Russian gives 21 the singular, which would drop the word "each".
        facts["names"], count = _.listed(names), min(len(names), 2)
        shown.append(
            _.ngettext(
                "{names} is owed {before} → <b>{after}</b>",
                "{names} are each owed {before} → <b>{after}</b>",
                count,
                **facts,
            )
            if before.minor > 0
            else _.ngettext(
                "{names} owes {before} → <b>{after}</b>",
                "{names} each owe {before} → <b>{after}</b>",
                count,
                **facts,
            )
        )
    if hidden := len(conversion.lines) - len(largest):
        shown.append(_.ngettext("…and {count} more", "…and {count} more", hidden))
    return shown


def explain(_: Words, refusal: model.ConversionRefusal, group: Group) -> Markup:
    _ = _.with_values(vars(refusal))
    match refusal:
        case model.NothingToConvert():
            return _("There is nothing to convert. /balance shows what is owed.")
        case model.NothingOwedIn():
            return _("Nobody owes any {code} that I could convert. /balance shows what is owed.")
        case model.IsOwnCurrency():
            return _(
                "{code} is the group’s own currency. Name the other one: "
                "<code>/convert CZK 0.04</code>"
            )
        case model.BadRate():
            return _(
                "A rate is a number above 0 that says how many {quote} 1 {base} is: "
                "<code>/convert {base} 0.04</code>"
            )
        case model.PreviewIsClosed():
            return _("That preview is already dealt with. /convert makes a new one.")
        case model.ConversionIsUndone():
            return _("That conversion has been undone.")
        case model.OnlyIntoOwn():
            return _(
                "I can only turn balances into the group’s own currency, {code}. "
                "Name the other one: <code>/convert CZK</code>"
            )
        case model.UnclearConversion(typed=typed):
            return _(
                "I can’t use “{typed}” here. Name a currency, and a rate if you have your own: "
                "<code>/convert CZK 0.04</code>. To take a conversion back, tap Undo on it.",
                typed=shortened(typed, limits.NAME_CHARACTERS),
            )
    raise NotImplementedError(refusal)
