"""Reminders by hand that would not be welcome now."""

from datetime import datetime

from domain.model.refusals import Refusal


class ReminderRefusal(Refusal):
    pass


class QuietHours(ReminderRefusal):
    until: datetime


class RemindersPaused(ReminderRefusal):
    """`until` is None for someone who has muted them."""

    member_id: int
    until: datetime | None
