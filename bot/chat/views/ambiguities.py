"""The question for a text with two readings, and a button for each reading."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.unreadable import quoted
from bot.delivery.outbound.screen import Choice, lines, plain
from bot.language.catalogs import Words
from bot.language.sentence.message import WhichReading
from bot.language.text import ambiguities
from bot.language.text.ambiguities import JUST_TEXT, NEW_GUEST, NO, YES, Ambiguous
from domain.core.model.members import Member, Person, Standing
from domain.core.model.money import Money
from domain.core.model.periods import Period
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.splits import Portion

_MOST_NAMESAKES = 20
_MOST_NAMED = 6


def question_for(_: Words, ambiguity: Ambiguous) -> tuple[Markup, list[Choice]]:
    text, labels = _worded(_, ambiguity, quoted(ambiguity.typed))
    answers = (answer for answer in ambiguity.answers if answer in labels)
    return text, [Choice(plain(labels[answer]), answer) for answer in answers]


def _worded(_: Words, ambiguity: Ambiguous, typed: str) -> tuple[Markup, dict[str, str]]:
    """The question, and a label for each answer."""
    in_title: dict[str, str] = {JUST_TEXT: _("Part of the title")}
    match ambiguity:
        case WhichReading(readings=readings, doubt=doubt):
            summaries = [
                Markup("; ").join(_summary(_, each) for each in reading) for reading in readings
            ]
            numbered = [Markup("{}. {}").format(*each) for each in enumerate(summaries, 1)]
            text = lines(
                _("I’m not sure what “{typed}” means here.", typed=quoted(doubt.typed)),
                _("Tap what you meant, or say it another way:"),
                *numbered,
            )
            buttons = (quoted(plain(each)) for each in numbered)
            return text, dict(zip(ambiguity.answers, buttons, strict=True))
        case ambiguities.IsThousands(grouped=grouped, fractional=fractional):
            # Neither label has a mark before three digits that could be misread again.
            about = _("{number} (just over {whole})", number=typed, whole=int(fractional))
            short = fractional.normalize()
            exact = _.number(short) if short == round(short, 2) else about
            return _("How much is {typed}?", typed=typed), {YES: str(grouped), NO: exact}
        case ambiguities.IsMultiplied(plain=bare, multiplied=multiplied):
            labels = {YES: _.number(multiplied), NO: _.number(bare)}
            return _("How much is {typed}?", typed=typed), labels
        case ambiguities.IsOneAmount():
            return _("Is “{typed}” all one amount?", typed=typed), {
                YES: _("Yes, one amount: {typed}", typed=typed),
                NO: _("No, part of it is the title"),
            }
        case ambiguities.IsRefund():
            return _("Does the dash before the amount mean money back?"), {
                YES: _("Yes, a refund"),
                NO: _("No, an expense"),
            }
        case ambiguities.WhichCurrency(currencies=currencies):
            codes = {currency.code: currency.code for currency in currencies}
            return _("Which currency does “{typed}” mean?", typed=typed), codes | in_title
        case ambiguities.WhichMember(members=members):
            return _("Which {name} do you mean?", name=typed), _namesakes(_, members)
        case ambiguities.UnknownName(similar=similar):
            guest: dict[str, str] = {NEW_GUEST: _("A new guest: {name}", name=typed)}
            text = _("I don’t know {name} yet. Who is that?", name=typed)
            return text, _namesakes(_, similar) | guest | in_title
        case ambiguities.IsItem():
            text = _("Is “{typed}” an item on the bill?", typed=typed)
            return text, {YES: _("Yes, an item"), NO: _("No, its title")}
        case ambiguities.WhichDates(periods=periods):
            days = dict(zip(ambiguity.answers, (_dates(_, p) for p in periods), strict=False))
            return _("Which date is “{typed}”?", typed=typed), days | {JUST_TEXT: _("Not a date")}
    raise NotImplementedError(type(ambiguity).__name__)


def _summary(_: Words, reading: ExpenseReading) -> Markup:
    """Only what was said, since a correction leaves the rest as it was."""
    amount = reading.amount

    def listed(portions: Sequence[Portion[Person]]) -> Markup:
        names = [_with_part(_, portion, amount) for portion in portions[:_MOST_NAMED]]
        return _.listed(names + ["…"] * (len(portions) > _MOST_NAMED))

    sharers = listed(reading.sharers)
    parts = [
        amount and _.money(amount),
        reading.title and f"“{quoted(reading.title)}”",
        reading.payers and _("paid by {names}", names=listed(reading.payers)),
        reading.everyone and not reading.excluded and _("for everyone"),
        reading.sharers and reading.with_payer and _("with {names}", names=sharers),
        reading.sharers and not reading.with_payer and _("for {names}", names=sharers),
        reading.excluded and _("without {names}", names=listed([*map(Portion, reading.excluded)])),
        reading.day and _.day(reading.day),
        reading.period and _.period(reading.period),
    ]
    return Markup(", ").join(part for part in parts if part and isinstance(part, str))


def _with_part(_: Words, portion: Portion[Person], total: Money | None) -> str:
    def money(minor: int) -> str:
        return _.money(Money(minor, total.currency)) if total else "…"

    parts = [
        portion.who.name,
        portion.exact_minor is not None and money(portion.exact_minor),
        portion.percent is not None and f"{_.number(round(portion.percent, 2))}%",
        portion.weight is not None and f"×{_.number(portion.weight)}",
        portion.extra_minor and f"+{money(portion.extra_minor)}",
    ]
    return " ".join(part for part in parts if isinstance(part, str))


def _namesakes(_: Words, members: tuple[Member, ...]) -> dict[str, str]:
    shown = members[:_MOST_NAMESAKES]
    labels = _numbered_if_equal(_, [plain(_described(_, member)) for member in shown])
    return {str(member.id): label for member, label in zip(shown, labels, strict=True)}


def _numbered_if_equal(_: Words, labels: Sequence[str]) -> list[str]:
    """Numbers equal labels, so that no two buttons read the same."""
    short = [quoted(label) for label in labels]
    return [
        _("{label} (no. {place})", label=label, place=short[:place].count(label))
        if short.count(label) > 1
        else label
        for place, label in enumerate(short, 1)
    ]


def _described(_: Words, member: Member) -> str:
    if member.username:
        return f"{member.name} (@{member.username})"
    if member.standing is Standing.LEFT:
        return _("{name} (has left)", name=member.name)
    return _("{name} (guest)", name=member.name) if member.is_guest else member.name


def _dates(_: Words, period: Period) -> str:
    return _.day(period.first) if period.days == 1 else _.period(period)
