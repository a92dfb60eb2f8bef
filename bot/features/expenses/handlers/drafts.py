"""Showing a draft, and changing it with its buttons or by a reply.

A draft is a question whose choices are whole proposals. So Save is an answer like any other: it
counts once, only its author can give it, and it carries exactly what was shown.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import TypeAdapter

from bot.chat import drafts, questions
from bot.chat.contexts import MemberContext
from bot.chat.drafts import Draft
from bot.chat.interruptions import DeadButton, Prompt, Question, Rejected
from bot.chat.views import general
from bot.delivery.outbound.screen import Choice, Screen
from bot.features.expenses.handlers import pictures
from bot.features.expenses.handlers.interpreting import defaults_of
from bot.features.expenses.views import drafts as view
from bot.features.expenses.views import menus
from bot.features.expenses.views.drafts import READING, ProposalText
from bot.features.expenses.views.menus import DraftMenu
from bot.language.corrections.reading import Candidates, read_reply, without_title
from bot.language.sentence.message import read_correction
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import NoAmount
from domain.expenses.model.expenses import by_member
from domain.expenses.model.proposals import LineKind, Proposal, ProposedLine, owed_by, paid_by_one
from domain.expenses.model.readings import Correction, CorrectionVerb
from domain.expenses.model.refusals import PartsInOldCurrency
from domain.expenses.model.splits import Portion
from domain.expenses.service import proposals, sharing
from domain.expenses.service.terms import swaps_resolved
from domain.payments.service import debts

_PROPOSAL = TypeAdapter(Proposal)

Page = Callable[[DraftMenu], Screen]


def chosen(ctx: MemberContext) -> Proposal | None:
    """The proposal whose button was tapped, once one has been."""
    stored = ctx.incoming.answers.get(READING)
    return _PROPOSAL.validate_json(stored) if stored else None


def stored(proposal: Proposal) -> str:
    return _PROPOSAL.dump_json(proposal, exclude_defaults=True).decode()


async def texts_of(ctx: MemberContext, offered: Sequence[Proposal]) -> list[ProposalText]:
    divide = await proposals.divider(ctx.tx)
    shared = divide, ctx.runtime.explain, ctx.tx.today, pictures.scanned(ctx.incoming.answers)
    return [ProposalText(ctx.words, ctx.group, each, *shared) for each in offered]


async def show(
    ctx: MemberContext, offered: Sequence[Proposal], page: Page | None = None, place: int = 0
) -> None:
    """Post the draft of what was said, or redraw it with these readings."""
    readings = await texts_of(ctx, offered)
    draw = partial(_screen, readings, page, place)
    choices = [Choice(view.outcome(each, ctx.me.id), stored(each.proposal)) for each in readings]
    await questions.ask(ctx, Question(READING, view.text(readings), choices, draw))


@dataclass(frozen=True, slots=True)
class OpenDraft:
    """A draft that the speaker wrote, and the place of the line that they are changing."""

    ctx: MemberContext
    draft: Draft
    offered: list[Proposal]
    place: int

    @classmethod
    async def find(cls, ctx: MemberContext, draft_id: int, place: int = 0) -> "OpenDraft":
        draft = await drafts.find(ctx.connection, ctx.group.id, draft_id)
        if draft is None or draft.question != READING:
            raise Rejected(general.question_is_closed(ctx.words))
        author = draft.incoming.speaker
        if author and author.user_id != ctx.speaker.user_id:
            raise Rejected(general.question_is_for(ctx.words, author.name))
        offered = [_PROPOSAL.validate_json(choice.answer) for choice in draft.choices]
        if not 0 <= place < len(offered[0].items):
            raise DeadButton
        return cls(ctx, draft, offered, place)

    @property
    def proposal(self) -> Proposal:
        return self.offered[0]

    @property
    def item(self) -> ProposedLine:
        return self.proposal.items[self.place]

    def member(self, member_id: int) -> int:
        if any(member.id == member_id for member in self.proposal.newcomers):
            return member_id
        return self.ctx.tapped_member(member_id).id

    async def turn_to(self, page: Page | None) -> None:
        readings = await texts_of(replace(self.ctx, incoming=self.draft.incoming), self.offered)
        screen = _screen(readings, page, self.place, self.draft.id, self.draft.version)
        self.ctx.redraw(self.draft.subject, lambda _: screen)

    async def change(self, item: ProposedLine, page: Page | None = None) -> None:
        """This drops the other readings, since none of them has this change."""
        ctx, changed = self.ctx, self.proposal.with_item(self.place, item)
        await self.replace_with([await debts.mark_repeats(ctx.tx, ctx.actor, changed)], page)

    async def replace_with(self, offered: Sequence[Proposal], page: Page | None = None) -> None:
        # Only a message that has been answered may ask again. The empty answer saves nothing.
        incoming = self.draft.incoming.answering(READING, "")
        await show(replace(self.ctx, incoming=incoming), offered, page, self.place)


async def back_to_draft(ctx: MemberContext, draft_id: int) -> None:
    await (await OpenDraft.find(ctx, draft_id)).turn_to(None)


async def open_menu(ctx: MemberContext, draft_id: int) -> None:
    draft = await OpenDraft.find(ctx, draft_id)
    await draft.turn_to(DraftMenu.lines if len(draft.proposal.items) > 1 else DraftMenu.topics)


async def open_line(ctx: MemberContext, draft_id: int, place: int) -> None:
    await (await OpenDraft.find(ctx, draft_id, place)).turn_to(DraftMenu.topics)


async def set_amount(ctx: MemberContext, draft_id: int, place: int) -> None:
    draft = await OpenDraft.find(ctx, draft_id, place)
    if (typed := ctx.incoming.answers.get("amount")) is None:
        raise Prompt(menus.ask_amount(ctx.words), "amount")

    stated = read_correction(Typed(typed), _context(draft))
    if stated.amount is None:
        raise NoAmount
    await _correct(draft, [Correction(stated=replace(stated, title=""))])


async def offer_kinds(ctx: MemberContext, draft_id: int, place: int) -> None:
    await (await OpenDraft.find(ctx, draft_id, place)).turn_to(DraftMenu.kinds)


async def set_kind(ctx: MemberContext, draft_id: int, place: int, kind: str) -> None:
    draft = await OpenDraft.find(ctx, draft_id, place)
    if kind not in [*LineKind] or (kind == LineKind.REPAYMENT and len(draft.proposal.items) > 1):
        raise DeadButton
    heads = (Portion(member.id) for member in ctx.group.everyone or [ctx.me])
    item = draft.item.as_kind(LineKind(kind), await sharing.weighed(ctx.tx, heads, None))
    await draft.change(item, None if item.terms.split.sharers else lambda menu: menu.sharers(0))


async def offer_payers(ctx: MemberContext, draft_id: int, place: int, page: int) -> None:
    await (await OpenDraft.find(ctx, draft_id, place)).turn_to(lambda menu: menu.payers(page))


async def set_payer(ctx: MemberContext, draft_id: int, place: int, member_id: int) -> None:
    draft = await OpenDraft.find(ctx, draft_id, place)
    terms = paid_by_one(draft.item.terms, draft.member(member_id))
    await draft.change(draft.item.with_terms(terms))


async def offer_sharers(ctx: MemberContext, draft_id: int, place: int, page: int) -> None:
    await (await OpenDraft.find(ctx, draft_id, place)).turn_to(lambda menu: menu.sharers(page))


async def tick(
    ctx: MemberContext, draft_id: int, place: int, page: int, member_id: int, on: int
) -> None:
    draft = await OpenDraft.find(ctx, draft_id, place)
    item, member_id = draft.item, draft.member(member_id)
    if item.kind.is_between_two:
        return await draft.change(item.with_terms(owed_by(item.terms, member_id)))
    with proposals.provisional_roster(ctx.tx, draft.proposal.newcomers):
        now = set(by_member(ctx.tx.roster, item.terms.split.sharers))
        picked = now | {member_id} if on else now - {member_id}
        terms = await sharing.shared_by(ctx.tx, item.terms, picked)
    return await draft.change(item.with_terms(terms), lambda menu: menu.sharers(page))


async def correct_by_reply(ctx: MemberContext, draft_id: int) -> None:
    """A file is the receipt. Other talk is answered, since silence would look like a yes."""
    draft, incoming = await OpenDraft.find(ctx, draft_id), ctx.incoming
    if incoming.file:
        with_file = replace(draft.draft, incoming=replace(draft.draft.incoming, file=incoming.file))
        draft = replace(draft, draft=with_file)
    items = draft.proposal.items
    named = {
        place: rest
        for place, item in enumerate(items)
        if (rest := without_title(incoming.typed, item.terms.title, ctx.parse_context))
    }
    place, typed = next(iter(named.items()), (0, incoming.typed))
    draft = replace(draft, place=place)
    found = read_reply(typed, _context(draft)) if typed.text else Candidates()
    verb = found.corrections[0].verb if found.corrections else CorrectionVerb.COMPLAIN

    if verb is CorrectionVerb.VOID and found.is_sure and not (named and len(items) > 1):
        await questions.close(ctx, draft.draft, general.dropped(ctx.words))
        ctx.reply(general.dropped(ctx.words).text)
    elif verb is None and (len(items) == 1 or len(named) == 1):
        await _correct(draft, found.corrections)
    elif incoming.file:
        await draft.replace_with(draft.offered)
    elif len(items) > 1 and found.corrections:
        raise Rejected(menus.pick_a_line(ctx.words))
    else:
        raise Rejected(menus.how_to_answer(ctx.words))


def _screen(
    readings: list[ProposalText], page: Page | None, place: int, draft_id: int, version: int
) -> Screen:
    if page:
        return page(DraftMenu(readings[0], draft_id, version, place))
    return view.screen(readings, draft_id, version)


def _context(draft: OpenDraft) -> ParseContext:
    context, currency = draft.ctx.parse_context, draft.item.terms.amount.currency
    roster = context.roster.including(*draft.proposal.newcomers)
    return replace(context, roster=roster, currency=currency)


async def _correct(draft: OpenDraft, found: Iterable[Correction]) -> None:
    """Each way to understand the correction becomes a reading of the draft."""
    ctx, tx, old = draft.ctx, draft.ctx.tx, draft.proposal
    offered: list[Proposal] = []
    for each in swaps_resolved(tx.roster.including(*old.newcomers), draft.item.terms, found):
        try:
            new = await proposals.corrected(tx, ctx.actor, old, draft.place, each, defaults_of(ctx))
        except PartsInOldCurrency:
            raise Rejected(menus.parts_in_old_currency(ctx.words)) from None
        new = await debts.mark_repeats(tx, ctx.actor, new)
        # Only the first reading can be changed further, so only that may still be invalid.
        if not (offered and (new.fault or new in offered)):
            offered.append(new)
    await draft.replace_with(offered)
