"""A draft while one of its lines is being changed."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines
from bot.features.expenses.views.drafts import ProposalText, line_label, lines_of
from bot.features.expenses.views.menu import asking, people_rows, roles, sharers_hint, ticked
from bot.language.catalogs import Words
from domain.expenses.model.proposals import LineKind, ProposedLine


@dataclass(frozen=True, slots=True)
class DraftMenu:
    shown: ProposalText
    draft_id: int
    version: int
    # Of the line that is being changed.
    place: int

    @property
    def _item(self) -> ProposedLine:
        return self.shown.proposal.items[self.place]

    def lines(self) -> Screen:
        _ = self.shown._
        rows = [
            [button(line_label(_, item), "draft_line", self.draft_id, place)]
            for place, item in enumerate(self.shown.proposal.items)
        ]
        text = lines(lines_of(self.shown), "", _("<b>Which line should change?</b>"))
        return Screen(text, [*rows, [self._back]])

    def topics(self) -> Screen:
        _ = self.shown._
        payers, sharers = roles(_, self._item.kind)
        keys = [
            self._button(_("Amount"), "draft_amount"),
            self._button(_("Kind"), "draft_kinds"),
            self._button(payers, "draft_payers", 0),
            self._button(sharers, "draft_sharers", 0),
        ]
        hint = _("<b>What should change?</b>")
        if len(self.shown.proposal.items) == 1:
            typed = _("You can also reply to this message: <code>45, paid by Ben</code>")
            hint = lines(hint, typed)
        return self._screen(hint, [*in_rows(keys, 2), [self._back]])

    def kinds(self) -> Screen:
        _ = self.shown._
        names = {
            LineKind.EXPENSE: _("🧾 An expense"),
            LineKind.REFUND: _("💸 A refund"),
            LineKind.DEBT: _("🤝 A debt"),
            LineKind.REPAYMENT: _("💶 A repayment"),
        }
        if len(self.shown.proposal.items) > 1:
            del names[LineKind.REPAYMENT]
        keys = (self._button(name, "draft_kind", kind) for kind, name in names.items())
        hint = _(
            "<b>What is it?</b> A refund is money back from a shop or a host. "
            "A debt is what one of you owes another. A repayment settles what is owed."
        )
        return self._screen(hint, [*in_rows(keys, 2), [self._back]])

    def payers(self, page: int) -> Screen:
        who, (role, _other) = self.shown.who, roles(self.shown._, self._item.kind)
        rows = self._people(page, "draft_payers", lambda i: self._button(who(i), "draft_payer", i))
        return self._screen(asking(role), [*rows, [self._back]])

    def sharers(self, page: int) -> Screen:
        _, who, item = self.shown._, self.shown.who, self._item

        def key(member_id: int) -> InlineKeyboardButton:
            if item.kind.is_between_two:
                return self._button(who(member_id), "draft_sharer", page, member_id, 1)
            is_on = item.terms.split.is_shared_by(member_id)
            label = ticked(who(member_id), is_on=is_on)
            return self._button(label, "draft_sharer", page, member_id, int(not is_on))

        last = [self._back]
        if item.kind.is_between_two:
            hint = asking(roles(_, item.kind)[1])
        else:
            hint = sharers_hint(_, item.terms.split)
            # Save must not record lines that this screen does not show.
            if len(self.shown.proposal.items) == 1 and not item.fault:
                last.append(button(_("💾 Save"), "answer", self.draft_id, self.version, 0))
        return self._screen(hint, [*self._people(page, "draft_sharers", key), last])

    @property
    def _back(self) -> InlineKeyboardButton:
        return button(self.shown._("‹ Back"), "draft", self.draft_id)

    def _people(
        self, page: int, action: str, key_for: Callable[[int], InlineKeyboardButton]
    ) -> list[Row]:
        def turn_to(label: str, other_page: int) -> InlineKeyboardButton:
            return self._button(label, action, other_page)

        shown = self.shown
        return people_rows(shown._, shown.who.roster, self._item.terms, page, key_for, turn_to)

    def _button(self, label: str, action: str, *arguments: int | str) -> InlineKeyboardButton:
        return button(label, action, self.draft_id, self.place, *arguments)

    def _screen(self, hint: Markup, rows: list[Row]) -> Screen:
        unsaved = self.shown._("<i>Not recorded yet</i>")
        return Screen(lines(unsaved, self.shown.item(self._item), "", hint), rows)


def ask_amount(_: Words) -> Markup:
    return _("How much was it in all? Reply with the amount, such as <code>45</code>")


def pick_a_line(_: Words) -> Markup:
    return _("That draft has several lines. Tap <b>Change</b> on it, or edit your message.")


def how_to_answer(_: Words) -> Markup:
    return _(
        "Nothing is recorded yet. Tap <b>Save</b> if the draft is right, "
        "or reply with what is different: <code>45, paid by Ben</code>"
    )


def parts_in_old_currency(_: Words) -> Markup:
    return _(
        "It has exact amounts in the old currency, so give those again too: "
        "<code>30 USD for @ben=12 me</code>"
    )
