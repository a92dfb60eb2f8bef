"""An itemised bill's card, and the questions about it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from bot.chat.views.general import MOST_CHOICES
from bot.chat.views.names import MOST_NAMED, Names
from bot.chat.views.paging import page_arrows
from bot.delivery.outbound.screen import (
    Asked,
    Choice,
    Row,
    Screen,
    button,
    first_few,
    in_rows,
    lines,
    plain,
    shortened,
)
from bot.features.expenses.views.summaries import FEW
from bot.language.catalogs import Words
from bot.language.commands.bill_lines import BillRole
from domain.core.model.money import Money
from domain.expenses.model.bills import Bill, BillItem, Extra

# These limits keep a page within one message, however long the names are.
ITEMS_A_PAGE = 15
ITEM_CHARACTERS = 24
NAMES_CHARACTERS = 48

ALL_DINERS = "diners"
EVERYONE = "everyone"
SAME_PEOPLE = "same"


def card(_: Words, who: Names, bill_id: int, bill: Bill, page: int = 0) -> Screen:
    facts = {
        "payers": who.listed(_, (payer.who for payer in bill.payers), most=2),
        "amount": _.money(bill.total),
        "title": shortened(bill.title, NAMES_CHARACTERS) or _("a bill"),
    }
    heading = _("🧾 {payers} paid <b>{amount}</b> for {title}", **facts)
    if not bill.is_open and bill.number is None:
        return Screen(lines(Markup("<s>{}</s>").format(heading), _("This bill was discarded.")))

    pages = in_rows(enumerate(bill.items), ITEMS_A_PAGE)
    page = max(0, min(page, len(pages) - 1))
    text = lines(
        heading,
        *(_item_line(_, who, bill, place, item) for place, item in pages[page]),
        *_extra_lines(_, bill),
        _gap_lines(_, bill),
        "",
        _("<b>Tap what you had</b>, and again to take it back. It counts once the bill is closed.")
        if bill.is_open
        else _("✓ Closed as expense #{number}.", number=bill.number),
        _("Had several of one line? Tap once for each. ➖ gives one back.")
        if bill.is_open and any(item.quantity > 1 for place, item in pages[page])
        else None,
    )
    arrows = page_arrows(_, f"bill_page:{bill_id}", page, len(pages))
    rows: list[Row] = [arrows]
    if bill.is_open:
        this = (bill_id, bill.version)
        last = [
            button(_("Discard"), "bill_drop", *this),
            button(_("✅ Close the bill"), "bill_close", *this),
        ]
        rows = [*_item_rows(_, pages[page], this), arrows, last]
    return Screen(text, [row for row in rows if row])


def ask_items(_: Words) -> Markup:
    sample = _("<code>dinner\npasta 12\nwine 20\ntip 10%</code>")
    return lines(_("What was on the bill? Reply with a title, then one item a line:"), sample)


def ask_items_of(_: Words, heading: str) -> Markup:
    return lines(
        _(
            "What was on the bill for {title}? Reply with one item a line:",
            title=shortened(heading, NAMES_CHARACTERS),
        ),
        _("<code>pasta 12\nwine 20\ntip 10%</code>"),
    )


def ask_role(_: Words, typed: str, roles: Sequence[BillRole]) -> Asked:
    labels = {
        BillRole.ITEM: _("Something that someone had"),
        BillRole.EXTRA: _("Add it on top, for all"),
        BillRole.DISCOUNT: _("Take it off the bill"),
        BillRole.INCLUDED: _("It is in the prices already"),
        BillRole.TOTAL: _("The total"),
        BillRole.SUBTOTAL: _("The total"),
        BillRole.TENDER: _("Only how it was paid"),
    }
    text = _("How should I count “{typed}”?", typed=shortened(typed, NAMES_CHARACTERS))
    return text, [Choice(labels[role], role) for role in roles]


def tap_again(_: Words, who: Names, items: Sequence[BillItem]) -> Markup:
    people = dict.fromkeys(member_id for item in items for member_id in item.had_by)
    return _(
        "{names}: after this edit I can’t tell whose {items} is left. Please tap yours again.",
        names=_.listed(map(who.mention, [*people][:MOST_NAMED])),
        items=_.listed(dict.fromkeys(_name(_, item) for item in items)),
    )


def ask_who_had(_: Words, who: Names, bill: Bill, place: int, members: Sequence[int]) -> Asked:
    item = bill.items[place]
    facts = {"item": _name(_, item), "amount": _.money(Money(item.minor, bill.currency))}
    choices = [Choice(_("Everyone"), EVERYONE)]
    if item.had_by:
        text = _(
            "{item} ({amount}): {tapped} of {quantity} tapped. Who had the rest?",
            tapped=len(item.had_by),
            quantity=item.quantity,
            **facts,
        )
    else:
        text = _("Nobody has tapped {item} ({amount}). Who had it?", **facts)
    if len(set(item.had_by)) > 1:
        choices.append(Choice(_("Those who tapped it, in proportion"), SAME_PEOPLE))
    if len(bill.diners) > 1 and set(bill.diners) != set(members):
        choices.append(Choice(who.listed(_, bill.diners, most=FEW), ALL_DINERS))
    choices += [Choice(who(each), str(each)) for each in dict.fromkeys((*bill.diners, *members))]
    if len(choices) > MOST_CHOICES:
        hint = _("For someone else, reply to the bill: <code>{place} @ben</code>", place=place + 1)
        text = lines(text, hint)
    return text, choices


def ask_to_discard(_: Words) -> Asked:
    return _("Discard this bill, with everyone’s taps?"), [Choice(_("Yes, discard it"), "yes")]


def toggled(_: Words, bill: Bill, place: int, member_id: int) -> Markup:
    item = bill.items[place]
    if item.quantity > 1:
        return _(
            "{item}: you had {count} of {quantity}.",
            item=_name(_, item),
            count=item.had_by.count(member_id),
            quantity=item.quantity,
        )
    if member_id in item.had_by:
        return _("You had {item}.", item=_name(_, item))
    return _("{item} is no longer yours.", item=_name(_, item))


def has_no_subcommands(_: Words) -> Markup:
    return _(
        "An open bill is closed or discarded with the buttons on its card. "
        "To start one, give its name: <code>/bill dinner</code>"
    )


def _name(_: Words, line: BillItem | Extra) -> str:
    return shortened(line.name, ITEM_CHARACTERS) or plain(_("item"))


def _item_rows(
    _: Words, items: Sequence[tuple[int, BillItem]], this: tuple[int, int]
) -> Iterator[Row]:
    """A line of several has a row of its own, with the button that gives one back."""
    for has_several, run in groupby(items, key=lambda each: each[1].quantity > 1):
        keys = {at: button(f"{at + 1}. {_name(_, item)}", "had", *this, at) for at, item in run}
        if has_several:
            yield from ([key, button("➖", "had_less", *this, at)] for at, key in keys.items())
        else:
            yield from in_rows(keys.values(), 2)


def _item_line(_: Words, who: Names, bill: Bill, place: int, item: BillItem) -> Markup:
    counts = Counter(item.had_by)
    if item.quantity > 1 or len(counts) < len(item.had_by):
        names = ", ".join(first_few([f"{who(each)} ×{counts[each]}" for each in counts], 4))
    else:
        names = plain(who.listed(_, item.had_by, most=4))
    line = Markup("{}. {} {} · {}").format(
        place + 1,
        _name(_, item),
        _.money(Money(item.minor, bill.currency)),
        shortened(names, NAMES_CHARACTERS) or _("<i>nobody yet</i>"),
    )
    if item.rest_by:
        return _("{line}; the rest is shared", line=line)
    if item.quantity > 1 and len(item.had_by) != item.quantity:
        tapped, quantity = len(item.had_by), item.quantity
        return _("{line} ({tapped} of {quantity})", line=line, tapped=tapped, quantity=quantity)
    return line


def _extra_lines(_: Words, bill: Bill) -> Iterator[Markup]:
    for extra in bill.extras:
        yield _("<i>{extra}, shared in proportion</i>", extra=_extra(_, bill, extra))
    for extra in bill.included:
        yield _("<i>{extra}, already in the prices</i>", extra=_extra(_, bill, extra))


def _gap_lines(_: Words, bill: Bill) -> Markup | None:
    if not bill.gap_minor:
        return None
    gap = Money(bill.gap_minor, bill.currency)
    facts = {"sum": _.money(bill.total - gap), "gap": _.money(abs(gap))}
    warning = (
        _(
            "⚠️ The lines come to {sum}, which is <b>{gap} less</b> than the total. "
            "That gap is shared in proportion.",
            **facts,
        )
        if gap.minor > 0
        else _(
            "⚠️ The lines come to {sum}, which is <b>{gap} more</b> than the total. "
            "That gap is taken off in proportion.",
            **facts,
        )
    )
    return lines(warning, how_to_fix(_) if bill.is_open else None)


def how_to_fix(_: Words) -> Markup:
    return _(
        "If I misread it, reply to the bill: <code>2 = 4.50</code> for the price of line 2, "
        "<code>+ bread 3</code> for a missed item, or <code>total 45</code>."
    )


def is_fixed(_: Words, bill: Bill) -> Markup:
    if not bill.gap_minor:
        return _("✓ The bill is corrected, and adds up to {total}.", total=_.money(bill.total))
    gap = _.money(Money(abs(bill.gap_minor), bill.currency))
    return _("✓ The bill is corrected. The gap is now {gap}.", gap=gap)


def _extra(_: Words, bill: Bill, extra: Extra) -> str:
    percent = f" ({_.number(abs(extra.percent))}%)" if extra.percent else ""
    name = shortened(extra.name, ITEM_CHARACTERS)
    return f"{name}{percent} {_.money(Money(extra.minor, bill.currency))}".lstrip()
