"""Showing a draft, and changing it before it is saved.

A draft is a question whose choices are whole proposals. So Save is an answer like any other: it
counts once, only its author can give it, and it carries exactly what was shown.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot.conversation import asking, drafts
from bot.conversation.drafts import Draft
from bot.conversation.interruptions import DeadButton, Prompt, Question, Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.handlers.expense_terms import changed_terms
from bot.handlers.proposals import suppose_people, with_repeats_marked
from bot.parsing.expense import read_correction
from bot.parsing.readings import ExpenseReading
from bot.parsing.typed import Typed
from bot.parsing.unreadable import NoAmount, NothingToChange
from bot.views import expense_draft_menu as menu_view
from bot.views import expense_drafts as view
from bot.views import general
from bot.views.expense_draft_menu import DraftMenu
from bot.views.expense_drafts import Shown
from bot.views.screen import Choice, Screen
from domain.model.proposals import Item, Kind, Proposal, owed_by, paid_by_one
from domain.model.refusals.expenses import PartsInOldCurrency
from domain.model.splits import Portion
from domain.service import proposals, sharer_picks, sharing
from domain.service.proposals import Previews

# The key of the question, and so of the saved proposal in `Said.answers`.
READING = "reading"

_PROPOSAL = TypeAdapter(Proposal)

Page = Callable[[DraftMenu], Screen]


def chosen(turn: Turn) -> Proposal | None:
    """The proposal whose button was tapped, once one has been."""
    stored = turn.said.answers.get(READING)
    return _PROPOSAL.validate_json(stored) if stored else None


def stored(proposal: Proposal) -> str:
    return _PROPOSAL.dump_json(proposal, exclude_defaults=True).decode()


async def shown(turn: Turn, offered: Sequence[Proposal]) -> list[Shown]:
    divide = (await Previews.load(turn.work)).divide
    return [Shown(turn.words, turn.group, each, divide, turn.work.today) for each in offered]


async def show(
    turn: Turn, offered: Sequence[Proposal], page: Page | None = None, place: int = 0
) -> None:
    """Post the draft of what was said, or redraw it with these readings."""
    readings = await shown(turn, offered)

    def draw(draft_id: int, version: int) -> Screen:
        if page:
            return page(DraftMenu(readings[0], draft_id, version, place))
        return view.screen(turn.words, readings, draft_id, version)

    choices = [Choice(view.outcome(each, turn.me.id), stored(each.proposal)) for each in readings]
    await asking.ask(turn, Question(READING, view.text(turn.words, readings), choices, draw))


@dataclass(frozen=True, slots=True)
class _Open:
    """A draft in its author's hands, and the line of it that they are changing."""

    turn: Turn
    draft: Draft
    offered: list[Proposal]
    place: int

    @classmethod
    async def find(cls, turn: Turn, draft_id: int, place: int = 0) -> "_Open":
        draft = await drafts.find(turn.connection, turn.group.id, draft_id)
        if draft is None or draft.question != READING:
            raise Rejected(general.question_is_closed(turn.words))
        author = draft.said.speaker
        if author and author.user_id != turn.speaker.user_id:
            raise Rejected(general.question_is_for(turn.words, author.name))
        offered = [_PROPOSAL.validate_json(choice.answer) for choice in draft.choices]
        if not 0 <= place < len(offered[0].items):
            raise DeadButton
        return cls(turn, draft, offered, place)

    @property
    def proposal(self) -> Proposal:
        return self.offered[0]

    @property
    def item(self) -> Item:
        return self.proposal.items[self.place]

    def member(self, member_id: int) -> int:
        if any(member.id == member_id for member in self.proposal.newcomers):
            return member_id
        return self.turn.tapped_member(member_id).id

    async def turn_to(self, page: Page | None) -> None:
        turn, draft = self.turn, self.draft
        readings = await shown(turn, self.offered)
        if page:
            screen = page(DraftMenu(readings[0], draft.id, draft.version, self.place))
        else:
            screen = view.screen(turn.words, readings, draft.id, draft.version)
        turn.redraw(draft.subject, lambda _: screen)

    async def change(self, item: Item, page: Page | None = None) -> None:
        """The other readings go, since none of them has this change."""
        proposal = await with_repeats_marked(self.turn, self.proposal.with_item(self.place, item))
        await self.replace_with([proposal], page)

    async def replace_with(self, offered: Sequence[Proposal], page: Page | None = None) -> None:
        # Only a message that has been answered may ask again. The empty answer saves nothing.
        said = self.draft.said.answering(READING, "")
        await show(replace(self.turn, said=said), offered, page, self.place)

    async def correct(self, typed: Typed, accept: Callable[[ExpenseReading], None]) -> None:
        """Whatever the text leaves out stays, the kind included."""
        turn, terms = self.turn, self.item.terms
        with proposals.supposing(turn.work, self.proposal.newcomers):
            reading = read_correction(typed, replace(turn.context, currency=terms.amount.currency))
            accept(reading)
            if reading.amount and terms.amount.minor < 0 < reading.amount.minor:
                original = reading.original and -reading.original
                reading = replace(reading, amount=-reading.amount, original=original)
            suppose_people(turn, reading)
            try:
                terms = await changed_terms(turn, terms, reading)
            except PartsInOldCurrency:
                raise Rejected(menu_view.parts_in_old_currency(turn.words)) from None
            proposal = replace(self.proposal, newcomers=proposals.supposed(turn.work))
        item = self.item.with_terms(terms)
        if reading.amount:
            item = replace(item, terms=terms, per_head=reading.per_head)
        await replace(self, offered=[proposal]).change(item)


@routes.tap("draft")
async def back_to_draft(turn: Turn, draft_id: int) -> None:
    await (await _Open.find(turn, draft_id)).turn_to(None)


@routes.tap("draft_change")
async def open_menu(turn: Turn, draft_id: int) -> None:
    draft = await _Open.find(turn, draft_id)
    await draft.turn_to(DraftMenu.lines if len(draft.proposal.items) > 1 else DraftMenu.topics)


@routes.tap("draft_line")
async def open_line(turn: Turn, draft_id: int, place: int) -> None:
    await (await _Open.find(turn, draft_id, place)).turn_to(DraftMenu.topics)


@routes.tap("draft_amount")
async def set_amount(turn: Turn, draft_id: int, place: int) -> None:
    draft = await _Open.find(turn, draft_id, place)
    if (typed := turn.said.answers.get("amount")) is None:
        raise Prompt(menu_view.ask_amount(turn.words), "amount")

    def accept(reading: ExpenseReading) -> None:
        if reading.amount is None:
            raise NoAmount

    await draft.correct(Typed(typed), accept)


@routes.tap("draft_kinds")
async def offer_kinds(turn: Turn, draft_id: int, place: int) -> None:
    await (await _Open.find(turn, draft_id, place)).turn_to(DraftMenu.kinds)


@routes.tap("draft_kind")
async def set_kind(turn: Turn, draft_id: int, place: int, kind: str) -> None:
    draft = await _Open.find(turn, draft_id, place)
    if kind not in [*Kind] or (kind == Kind.REPAYMENT and len(draft.proposal.items) > 1):
        raise DeadButton
    heads = (Portion(member.id) for member in turn.context.everyone)
    item = draft.item.as_kind(Kind(kind), await sharing.weighed(turn.work, heads, None))
    await draft.change(item, None if item.terms.split.sharers else lambda menu: menu.sharers(0))


@routes.tap("draft_payers")
async def offer_payers(turn: Turn, draft_id: int, place: int, page: int) -> None:
    await (await _Open.find(turn, draft_id, place)).turn_to(lambda menu: menu.payers(page))


@routes.tap("draft_payer")
async def set_payer(turn: Turn, draft_id: int, place: int, member_id: int) -> None:
    draft = await _Open.find(turn, draft_id, place)
    await draft.change(
        draft.item.with_terms(paid_by_one(draft.item.terms, draft.member(member_id)))
    )


@routes.tap("draft_sharers")
async def offer_sharers(turn: Turn, draft_id: int, place: int, page: int) -> None:
    await (await _Open.find(turn, draft_id, place)).turn_to(lambda menu: menu.sharers(page))


@routes.tap("draft_sharer")
async def tick(turn: Turn, draft_id: int, place: int, page: int, member_id: int, on: int) -> None:
    draft = await _Open.find(turn, draft_id, place)
    item, member_id = draft.item, draft.member(member_id)
    if item.kind.is_between_two:
        return await draft.change(item.with_terms(owed_by(item.terms, member_id)))
    with proposals.supposing(turn.work, draft.proposal.newcomers):
        now = {turn.work.roster.successor(each.who).id for each in item.terms.split.sharers}
        picked = now | {member_id} if on else now - {member_id}
        terms = await sharer_picks.shared_by(turn.work, item.terms, picked)
    return await draft.change(item.with_terms(terms), lambda menu: menu.sharers(page))


async def correct_by_reply(turn: Turn, draft_id: int) -> None:
    """A file is the receipt. Words that change no money are talk, and never a new title."""
    draft, said = await _Open.find(turn, draft_id), turn.said
    if said.file:
        with_file = replace(draft.draft, said=replace(draft.draft.said, file=said.file))
        draft = replace(draft, draft=with_file)
        if not said.typed.text:
            return await draft.replace_with(draft.offered)
    if len(draft.proposal.items) > 1:
        raise Rejected(menu_view.pick_a_line(turn.words))

    def accept(reading: ExpenseReading) -> None:
        if reading == ExpenseReading(title=reading.title):
            raise NothingToChange

    try:
        return await draft.correct(said.typed, accept)
    except NothingToChange:
        raise Rejected(menu_view.how_to_answer(turn.words)) from None
