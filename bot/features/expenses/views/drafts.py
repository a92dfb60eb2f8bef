"""A draft: the likeliest reading of a message with Save, and a button for each other reading."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import islice

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.general import NEVER_MIND
from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, lines, plain, shortened, utf16_units
from bot.features.expenses.views.adding import as_now_label, by_days_label, days_lived
from bot.features.expenses.views.card import TermsText, in_small_print
from bot.features.expenses.views.summaries import FEW, TITLE_IN_A_LIST
from bot.language.catalogs import Words
from bot.language.sentence.readings import Topic
from domain.core.model.groups import Group
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Division, Terms
from domain.expenses.model.proposals import LineKind, Proposal, ProposedLine
from domain.receipts.model.itemising import can_itemise
from domain.receipts.model.receipts import Receipt

# The key of the question, and so of the saved proposal in `Incoming.answers`.
READING = "reading"

_QUOTE_CHARACTERS = 60
_LABEL_CHARACTERS = 50
# Telegram's limit is 4,096 UTF-16 units, and a menu adds a line.
_MOST_UNITS = 3900
# The line lengths to try in turn. Zero is the full form.
_BRIEF_CHARACTERS = (0, 100, 50, 25)
_BRIEF_TITLE = 14


@dataclass(frozen=True, slots=True)
class ProposalText:
    """One proposal in words."""

    _: Words
    group: Group
    proposal: Proposal
    divide: Callable[[Terms], Division]
    explain: Callable[[Words, Refusal, Group], Markup]
    today: date
    # What was read from the picture that came with the message.
    receipt: Receipt | None = None

    @property
    def who(self) -> Names:
        return Names(self.group.roster.including(*self.proposal.newcomers))

    def text(self, leaving_out: Sequence[ProposedLine] = (), brief: int = 0) -> Markup:
        """With `brief`, each line has at most that many characters."""
        items = [item for item in self.proposal.items if item not in leaving_out]
        return lines(
            *(self._brief(item, brief) if brief else self.item(item) for item in items),
            self._newcomers(items),
        )

    def item(self, item: ProposedLine) -> Markup:
        _, terms = self._, item.terms
        if fault := item.fault:
            what = Markup("<b>{}</b> {}").format(_.money(abs(terms.amount)), terms.title).rstrip()
            if item.kind.is_between_two:
                return lines(what, _("⚠️ This takes two different people."))
            group = replace(self.group, roster=self.who.roster)
            return lines(what, Markup("⚠️ {}").format(self.explain(_, fault, group)))
        if item.is_repayment:
            return lines(
                Markup("💶 {}").format(self.headline(item)),
                in_small_print([_("a repayment, not spending")]),
            )
        facts = TermsText(_, self.who, terms, self.divide(terms))
        notes = [
            item.working,
            item.refunds and _("shared like #{number}", number=item.refunds),
            terms.split.debt and _("a debt, not spending"),
            # A receipt's date is always shown, with its year, so that it can be checked.
            *facts.small_print(date.min if self.receipt else self.today),
        ]
        return facts.text(in_small_print([n for n in notes if isinstance(n, str) and n]))

    def headline(self, item: ProposedLine) -> Markup:
        """Its kind, its amount and who gave or got the money."""
        _, split = self._, item.terms.split
        facts = {
            "amount": _.money(abs(item.terms.amount)),
            "payers": self.who.listed(_, (each.who for each in split.payers), most=FEW),
            "other": self.who.listed(_, (each.who for each in split.sharers), most=FEW),
        }
        match item.kind:
            case LineKind.DEBT:
                return _("{other} owes {payers} {amount}", **facts)
            case LineKind.REPAYMENT:
                return _("{payers} paid {other} back {amount}", **facts)
            case LineKind.REFUND:
                return _("{payers} got {amount} back", **facts)
        return _("{payers} spent {amount}", **facts)

    def aspects(self, item: ProposedLine) -> dict[str, str]:
        """What readings can differ in, the most important first, worded for a button."""
        _, who, terms, split = self._, self.who, item.terms, item.terms.split
        payers, sharers = (
            who.listed(_, sorted(each.who for each in side), most=FEW)
            for side in (split.payers, split.sharers)
        )
        is_everyone = split.everyone and not split.excluded
        shares = {} if item.fault else TermsText(_, who, terms, self.divide(terms)).shares
        parts = ", ".join(f"{who(each)} {_.money(share)}" for each, share in shares.items())
        return {
            "kind": _("an expense") if item.kind is LineKind.EXPENSE else self.headline(item),
            "amount": _.money(abs(terms.amount)),
            "days": by_days_label(_) if item.is_by_days_lived else as_now_label(_),
            "payers": _("paid by {names}", names=payers),
            "sharers": (_("for everyone") if is_everyone else _("for {names}", names=sharers))
            if split.is_equal
            else parts,
            "day": _.day(terms.day, self.today),
        }

    def _brief(self, item: ProposedLine, characters: int) -> str:
        if item.fault:
            return self.item(item)
        said = self.aspects(item)
        topics = ("payers", "sharers") if item.kind is LineKind.EXPENSE else ("kind", "sharers")
        parts = [line_label(self._, item, _BRIEF_TITLE), *(plain(said[each]) for each in topics)]
        return shortened(" · ".join(parts), characters)

    def _newcomers(self, items: Sequence[ProposedLine]) -> Markup | None:
        taking_part = {who for item in items for who, _currency in item.terms.accounts}
        new = [member.id for member in self.proposal.newcomers if member.id in taking_part]
        if not new:
            return None
        return self._("New to this group: {names}.", names=self.who.listed(self._, new, most=FEW))


def text(readings: Sequence[ProposalText], heading: Markup | None = None) -> Markup:
    return fitted(partial(_text, readings, heading))


def fitted(write: Callable[..., Markup]) -> Markup:
    """Shortens the lines until they fit one message, since a draft must be redrawn in place."""
    for brief in _BRIEF_CHARACTERS:
        if utf16_units(plain(written := write(brief=brief))) <= _MOST_UNITS:
            break
    return written


def _text(readings: Sequence[ProposalText], heading: Markup | None, brief: int) -> Markup:
    best, *others = readings
    _ = best._
    parts: list[str | None] = [
        heading or _heading(_, best.receipt),
        *islice(_reasons(_, best), FEW),
        "",
        best.text(brief=brief),
    ]
    if others and best.receipt and all(_differs_only_in_amount(e, best) for e in others):
        return lines(*parts, "", _("Or tap the right total, to record that instead."))
    if others:
        parts += ["", _("<b>Or did you mean:</b>")]
    for place, other in enumerate(others, 2):
        same = [item for item in other.proposal.items if item in best.proposal.items]
        same = same if len(same) < len(other.proposal.items) else []
        parts += [""] * (place > 2)
        parts.append(Markup("{} {}").format(_keycap(place), other.text(same, brief)))
        if same:
            parts.append(in_small_print([_("The other lines are as above.")]))
    return lines(*parts)


def _heading(_: Words, receipt: Receipt | None) -> Markup:
    if receipt is None:
        return _("🤔 <b>Is this right?</b> Nothing is recorded yet.")
    if not receipt.merchant:
        return _("📷 <b>From the receipt.</b> Nothing is recorded yet.")
    merchant = shortened(receipt.merchant, _QUOTE_CHARACTERS)
    return _("📷 <b>A receipt from {merchant}.</b> Nothing is recorded yet.", merchant=merchant)


def _differs_only_in_amount(one: ProposalText, other: ProposalText) -> bool:
    splits = (
        [(i.kind, i.terms.day, i.terms.split) for i in e.proposal.items] for e in (one, other)
    )
    return next(splits) == next(splits)


def _labels(_: Words, readings: Sequence[ProposalText]) -> list[str]:
    """For the button of each reading: what sets it apart."""
    best, *others = readings
    rest = [
        f"{_keycap(place)} {_difference(_, other, best)}".rstrip()
        for place, other in enumerate(others, 2)
    ]
    what = others and len(best.proposal.items) == 1 and _difference(_, best, others[0])
    return [plain(_("💾 Save: {what}", what=what) if what else _("💾 Save")), *rest]


def screen(
    readings: Sequence[ProposalText],
    draft_id: int,
    version: int,
    heading: Markup | None = None,
) -> Screen:
    """A draft with a `heading` is about an edited message, and so has no Change button."""
    _ = readings[0]._
    save, *others = (
        button(label, "answer", draft_id, version, place)
        for place, label in enumerate(_labels(_, readings))
    )
    rows: list[list[InlineKeyboardButton]] = [] if readings[0].proposal.fault else [[save]]
    rows += [[other] for other in others]
    receipt = readings[0].receipt
    if receipt and can_itemise(receipt, readings[0].proposal):
        rows.append([button(_("🍽 Split by items"), "draft_items", draft_id, version)])
    change = button(_("✏️ Change"), "draft_change", draft_id)
    drop = button(_("Never mind"), "answer", draft_id, version, NEVER_MIND)
    return Screen(text(readings, heading), [*rows, [drop] if heading else [change, drop]])


def _keycap(number: int) -> str:
    return f"{number}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}"


def _difference(_: Words, one: ProposalText, other: ProposalText) -> str:
    """With several lines, this describes the first that differs."""
    items, others = one.proposal.items, other.proposal.items
    if len(items) != len(others):
        apart = _.ngettext("{count} separate line", "{count} separate lines", len(items))
        return plain(apart if len(items) > 1 else _("all as one"))
    for item, rival in zip(items, others, strict=True):
        mine, theirs = one.aspects(item), other.aspects(rival)
        differing = [aspect for aspect in mine if mine[aspect] != theirs[aspect]]
        # Either of these explains the other differences.
        if "kind" in differing and item.kind is not LineKind.EXPENSE:
            differing = ["kind"]
        elif "days" in differing:
            differing = ["days"]
        if differing:
            line = [line_label(_, item, _BRIEF_TITLE)] if len(items) > 1 else []
            words = (*line, *(plain(mine[aspect]) for aspect in differing))
            return shortened(", ".join(words), _LABEL_CHARACTERS)
    return ""


def _reasons(_: Words, best: ProposalText) -> Iterator[Markup]:
    proposal = best.proposal
    doubts = [each for each in proposal.doubts if each[0] != Topic.RECEIPT]
    if best.receipt and not (best.receipt.sure or proposal.is_changed):
        yield _("I’m not sure of the total. If it is wrong, reply with the right one.")
    if doubts and not proposal.is_changed:
        topic, typed = doubts[0]
        yield _doubt(_, topic, shortened(typed, _QUOTE_CHARACTERS))
    for item in proposal.items:
        split = item.terms.split
        if item.may_only_repeat:
            yield _(
                "⚠️ {debtor} already owes {amount}. Save this only if it is another {amount}.",
                debtor=best.who(split.sharers[0].who),
                amount=_.money(item.terms.amount),
            )
    if lived := next((item for item in proposal.items if item.is_by_days_lived), None):
        yield days_lived(_, best.who, lived.terms)


def _doubt(_: Words, topic: str, typed: str) -> Markup:
    wordings: dict[str, Markup] = {
        Topic.AMOUNT: _("I’m not sure of the amount in “{typed}”.", typed=typed),
        Topic.PER_HEAD: _("“{typed}” could be for each of you, or for all.", typed=typed),
        Topic.EXTRA: _("I’m not sure whether the amount already counts “{typed}”.", typed=typed),
        Topic.CURRENCY: _("I’m not sure which currency “{typed}” means.", typed=typed),
        Topic.DATE: _("I’m not sure which date “{typed}” means.", typed=typed),
        Topic.PAYER: _("“{typed}” leaves me unsure who paid.", typed=typed),
        Topic.SHARERS: _("“{typed}” leaves me unsure who shares it.", typed=typed),
        Topic.PARTS: _("“{typed}” leaves me unsure how to divide it.", typed=typed),
        Topic.KIND: _("“{typed}” leaves me unsure which way the money went.", typed=typed),
        Topic.NAME: _("I’m not sure who “{typed}” is.", typed=typed),
        Topic.LINES: _("I’m not sure whether these lines are one expense or several."),
    }
    return wordings.get(topic) or _("I’m not sure what “{typed}” means here.", typed=typed)


def outcome(shown: ProposalText, me_id: int) -> str:
    """The text that replaces a saved draft, if it does not become a card."""
    item = shown.proposal.items[0]
    if item.is_repayment and not item.fault and me_id not in item.terms.split.parties:
        names = shown.who.listed(shown._, item.terms.split.parties)
        return plain(shown._("Passed on to {names}", names=names))
    return plain(shown.headline(item))


def edit_is_applied(_: Words) -> Markup:
    return _("The edit is applied.")


def line_label(_: Words, item: ProposedLine, characters: int = TITLE_IN_A_LIST) -> str:
    title = shortened(item.terms.title, characters)
    return f"{_.money(abs(item.terms.amount))} {title}".rstrip()
