"""When members lived in the group, going by the days on which they joined and left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import takewhile

from domain.core.model.members import Member
from domain.core.model.periods import Period

# A new group's members take a while to join, and they lived there before the bot came.
FOUNDING = timedelta(days=14)

_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class MembershipChange:
    """The day of joining counts as lived there and the day of leaving does not."""

    member_id: int
    day: date
    joined: bool
    # Someone gave the day, as in `/join on 2 june`.
    is_stated: bool = False


class Residence:
    def __init__(self, changes: Iterable[MembershipChange]) -> None:
        self._changes = sorted(changes, key=lambda change: change.day)
        self._founding = _founding(self._changes)

    def is_known(self, member: Member) -> bool:
        """False for someone who had left before their group was imported."""
        return member.is_active or bool(self._of(member.id))

    def gaps(self, member: Member) -> list[Period]:
        """The days on which the member did not live there."""
        own = self._of(member.id)
        if not own:
            return [] if member.is_active else [Period(date.min, date.max)]
        gaps = []
        gone_since = date.min if own[0].joined and own[0] not in self._founding else None
        for change in own:
            if not change.joined:
                gone_since = gone_since or change.day
            elif gone_since:
                gaps.append(Period(gone_since, change.day - _DAY))
                gone_since = None
        return [*gaps, Period(gone_since, date.max)] if gone_since else gaps

    def united(self, guest: Member, member: Member) -> list[MembershipChange]:
        """The changes after a merge: the member lived there whenever either of the two did."""
        both = self._of(guest.id, member.id)
        inside = {each.id for each in (guest, member) if self._was_in_at_first(each)}
        changes = []
        for change in both:
            was_in = bool(inside)
            (inside.add if change.joined else inside.discard)(change.member_id)
            if bool(inside) != was_in:
                changes.append(replace(change, member_id=member.id))
        return changes

    def _of(self, *member_ids: int) -> Sequence[MembershipChange]:
        return [change for change in self._changes if change.member_id in member_ids]

    def _was_in_at_first(self, member: Member) -> bool:
        """An imported member has no day of joining."""
        own = self._of(member.id)
        return not own[0].joined if own else member.is_active


def _founding(changes: Sequence[MembershipChange]) -> set[MembershipChange]:
    """The first joinings, by people who lived there already.

    They end at the first leaving, since whoever joins after that may be taking the room.
    """
    seen = [change for change in changes if not change.is_stated]
    if not seen:
        return set()
    began = seen[0].day
    leavings = (each.day for each in changes if not each.joined and each.day > began)
    founded_by = min([began + FOUNDING, *leavings])
    return set(takewhile(lambda change: change.joined and change.day < founded_by, seen))
