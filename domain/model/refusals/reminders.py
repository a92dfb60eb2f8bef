"""Reminders by hand that would not be welcome now."""

from datetime import datetime

from domain.model.refusals import Refusal


class ReminderRefusal(Refusal):
    pass


class QuietHours(ReminderRefusal, code="reminders.quiet_hours"):
    until: datetime


class RemindersPaused(ReminderRefusal, code="reminders.reminders_paused"):
    """`until` is None for someone who has muted them."""

    member_id: int
    until: datetime | None
