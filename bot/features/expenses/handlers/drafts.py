"""Showing a draft, and keeping it while it is open.

A draft is a question whose choices are whole proposals. So Save is an answer like any other: it
counts once, only its author can give it, and it carries exactly what was shown.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot.chat import drafts, questions
from bot.chat.contexts import MemberContext
from bot.chat.drafts import Draft
from bot.chat.interruptions import DeadButton, Question, Rejected
from bot.chat.views import general
from bot.delivery.outbound.screen import Choice, Screen
from bot.features.expenses.views import drafts as view
from bot.features.expenses.views.draft_menu import DraftMenu
from bot.features.expenses.views.drafts import Shown
from domain.expenses.model.proposals import Item, Proposal
from domain.expenses.service import proposals
from domain.payments.service import debts

# The key of the question, and so of the saved proposal in `Incoming.answers`.
READING = "reading"

_PROPOSAL = TypeAdapter(Proposal)

Page = Callable[[DraftMenu], Screen]


def chosen(ctx: MemberContext) -> Proposal | None:
    """The proposal whose button was tapped, once one has been."""
    stored = ctx.incoming.answers.get(READING)
    return _PROPOSAL.validate_json(stored) if stored else None


def stored(proposal: Proposal) -> str:
    return _PROPOSAL.dump_json(proposal, exclude_defaults=True).decode()


async def shown(ctx: MemberContext, offered: Sequence[Proposal]) -> list[Shown]:
    divide = await proposals.divider(ctx.tx)
    explain, today = ctx.runtime.explain, ctx.tx.today
    return [Shown(ctx.words, ctx.group, each, divide, explain, today) for each in offered]


async def show(
    ctx: MemberContext, offered: Sequence[Proposal], page: Page | None = None, place: int = 0
) -> None:
    """Post the draft of what was said, or redraw it with these readings."""
    readings = await shown(ctx, offered)

    def draw(draft_id: int, version: int) -> Screen:
        if page:
            return page(DraftMenu(readings[0], draft_id, version, place))
        return view.screen(ctx.words, readings, draft_id, version)

    choices = [Choice(view.outcome(each, ctx.me.id), stored(each.proposal)) for each in readings]
    await questions.ask(ctx, Question(READING, view.text(ctx.words, readings), choices, draw))


@dataclass(frozen=True, slots=True)
class OpenDraft:
    """A draft in its author's hands, and the line of it that they are changing."""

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
    def item(self) -> Item:
        return self.proposal.items[self.place]

    def member(self, member_id: int) -> int:
        if any(member.id == member_id for member in self.proposal.newcomers):
            return member_id
        return self.ctx.tapped_member(member_id).id

    async def turn_to(self, page: Page | None) -> None:
        ctx, draft = self.ctx, self.draft
        readings = await shown(ctx, self.offered)
        if page:
            screen = page(DraftMenu(readings[0], draft.id, draft.version, self.place))
        else:
            screen = view.screen(ctx.words, readings, draft.id, draft.version)
        ctx.redraw(draft.subject, lambda _: screen)

    async def change(self, item: Item, page: Page | None = None) -> None:
        """The other readings go, since none of them has this change."""
        ctx, changed = self.ctx, self.proposal.with_item(self.place, item)
        await self.replace_with([await debts.mark_repeats(ctx.tx, ctx.actor, changed)], page)

    async def replace_with(self, offered: Sequence[Proposal], page: Page | None = None) -> None:
        # Only a message that has been answered may ask again. The empty answer saves nothing.
        incoming = self.draft.incoming.answering(READING, "")
        await show(replace(self.ctx, incoming=incoming), offered, page, self.place)
