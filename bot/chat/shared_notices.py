"""One message for the taps that several members make within an hour, such as Not me on a list.

The first tap posts it, and later ones redraw it. A redraw notifies nobody, so a tap gets a new
message if it concerns someone whom the first did not call.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import BigInteger, ColumnElement, Table, Text, delete, insert, select, update
from sqlalchemy.dialects.postgresql import ARRAY

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.views.general import JOINS_FOR
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from domain.core.store.clock import NOW
from domain.core.store.tables import Moment, key, metadata, required

KIND = "shared"
KEEP = timedelta(days=90)

shared_notices = Table(
    "shared_notices",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("topic", Text),
    required("member_ids", ARRAY(BigInteger)),
    required("called_ids", ARRAY(BigInteger)),
    required("posted_at", Moment),
)
_COLUMNS = shared_notices.c


@dataclass(frozen=True, slots=True)
class Notice:
    id: int
    topic: str
    # Those whom it is about, in the order of their taps.
    member_ids: list[int]

    @property
    def subject(self) -> Subject:
        return Subject(KIND, self.id)


async def tell(
    ctx: GroupContext,
    topic: str,
    member_ids: Sequence[int],
    draw: Callable[[list[int]], Screen],
    *,
    calls: Collection[int] = (),
    beside: Subject | None = None,
    may_join: bool = True,
    is_remark: bool = False,
) -> bool:
    """`draw` takes all whom the message is now about. True if it is a new message."""
    is_recent = _COLUMNS.posted_at >= NOW - JOINS_FOR
    joinable = _COLUMNS.topic == topic, is_recent, _COLUMNS.called_ids.contains([*calls])
    if may_join and (notice := await _newest(ctx, *joinable)):
        everyone = [*dict.fromkeys([*notice.member_ids, *member_ids])]
        await redraw(ctx, notice, everyone, draw(everyone))
        return False
    connection, ours = ctx.tx.connection, _COLUMNS.group_id == ctx.group.id
    await connection.execute(delete(shared_notices).where(ours, _COLUMNS.posted_at < NOW - KEEP))
    new = insert(shared_notices).values(
        group_id=ctx.group.id, topic=topic, member_ids=[*member_ids], called_ids=[*calls]
    )
    notice_id = (await connection.execute(new.returning(_COLUMNS.id))).scalar_one()
    subject = Subject(KIND, notice_id)
    ctx.tell(draw([*member_ids]), subject=subject, beside=beside, is_remark=is_remark)
    return True


async def redraw(ctx: GroupContext, notice: Notice, member_ids: list[int], screen: Screen) -> None:
    its_row = update(shared_notices).filter_by(id=notice.id)
    await ctx.tx.connection.execute(its_row.values(member_ids=member_ids))
    ctx.redraw(notice.subject, lambda _: screen)


async def latest(ctx: GroupContext, topic: str) -> Notice | None:
    return await _newest(ctx, _COLUMNS.topic == topic)


async def tapped(ctx: MemberContext, topic_start: str) -> Notice | None:
    """The notice on such a topic in the message whose button was tapped."""
    place = ctx.connection, ctx.incoming.chat_id, ctx.incoming.message_id
    ids = [each.id for _, each in await cards.all_at_message(*place) if each.kind == KIND]
    return await _newest(ctx, _COLUMNS.id.in_(ids), _COLUMNS.topic.startswith(topic_start))


async def members_of(ctx: GroupContext, topic: str) -> list[int]:
    """Those of the topic's newest notice, wherever its message is."""
    ours = select(_COLUMNS.member_ids).filter_by(group_id=ctx.group.id, topic=topic)
    return await ctx.tx.connection.scalar(ours.order_by(_COLUMNS.id.desc()).limit(1)) or []


async def _newest(ctx: GroupContext, *conditions: ColumnElement[bool]) -> Notice | None:
    """None if its message was deleted, or was left behind by an upgrade to a supergroup."""
    connection, group_id = ctx.tx.connection, ctx.group.id
    ours = select(*_COLUMNS["id", "topic", "member_ids"]).filter_by(group_id=group_id)
    newest = ours.where(*conditions).order_by(_COLUMNS.id.desc()).limit(1)
    if (row := (await connection.execute(newest.with_for_update(key_share=True))).first()) is None:
        return None
    notice = Notice(*row)
    shown = await cards.of_subjects(connection, group_id, [notice.subject])
    return notice if any(card.chat_id == ctx.chat.id for card in shown) else None
