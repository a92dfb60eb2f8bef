"""Each member's latest changes, with the steps that take them back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import BigInteger, ColumnElement, Table, Text, delete, select, text, update
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.contexts import MemberContext
from bot.delivery.outbound.cards import Subject
from domain.core.store.clock import NOW
from domain.core.store.tables import Moment, key, metadata, optional, required

KEEP = timedelta(days=30)

recent_changes = Table(
    "recent_changes",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("member_id", BigInteger),
    required("key", Text),
    required("steps", ARRAY(Text)),
    optional("subject", Text),
    required("made_at", Moment),
)
_COLUMNS = recent_changes.c
_CAN_BE_UNDONE = _COLUMNS.steps != []

_RECORD = text("""
    INSERT INTO recent_changes (group_id, member_id, key, steps, subject)
    VALUES (:group_id, :member_id, :key, CAST(:steps AS text[]), :subject) ON CONFLICT DO NOTHING
""")


@dataclass(frozen=True, slots=True)
class RecentChange:
    id: int
    steps: list[str]
    subject: Subject | None
    made_at: datetime


async def record(
    ctx: MemberContext, steps: Sequence[str] = (), subject: Subject | None = None
) -> None:
    values = {"key": ctx.incoming.key, "steps": [*steps], "subject": subject and str(subject)}
    await ctx.tx.defer(_RECORD, member_id=ctx.me.id, **values)


async def record_if_new(ctx: MemberContext) -> bool:
    """False if this message or tap has its row already."""
    key, member_id = ctx.incoming.key, ctx.me.id
    recorded = await ctx.tx.run(_RECORD, member_id=member_id, key=key, steps=[], subject=None)
    return recorded.rowcount == 1


async def latest(ctx: MemberContext) -> RecentChange | None:
    return await _newest(ctx)


async def latest_to_undo(ctx: MemberContext, subject: Subject | None = None) -> RecentChange | None:
    about = [_COLUMNS.subject == str(subject)] if subject else []
    return await _newest(ctx, _CAN_BE_UNDONE, *about)


async def find(ctx: MemberContext, change_id: int) -> RecentChange | None:
    """None unless it is the speaker's own, and has not been taken back."""
    return await _newest(ctx, _CAN_BE_UNDONE, _COLUMNS.id == change_id)


async def mark_used(ctx: MemberContext, change: RecentChange) -> None:
    await ctx.tx.run(update(recent_changes).where(_COLUMNS.id == change.id).values(steps=[]))


async def mark_step_used(ctx: MemberContext, step: str) -> None:
    """In anyone's changes, since an admin may tap Undo on another's card."""
    members = [member.id for member in ctx.tx.roster]
    has_it = update(recent_changes).where(_COLUMNS.member_id.in_(members), _COLUMNS.steps == [step])
    await ctx.tx.run(has_it.values(steps=[]))


async def forget_old(connection: AsyncConnection) -> None:
    await connection.execute(delete(recent_changes).where(_COLUMNS.made_at < NOW - KEEP))


async def _newest(ctx: MemberContext, *conditions: ColumnElement[bool]) -> RecentChange | None:
    theirs = select(recent_changes).where(_COLUMNS.member_id == ctx.me.id, *conditions)
    row = (await ctx.tx.run(theirs.order_by(_COLUMNS.id.desc()).limit(1))).first()
    subject = Subject.parse(row.subject) if row and row.subject else None
    return RecentChange(row.id, row.steps, subject, row.made_at) if row else None
