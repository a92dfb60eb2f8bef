"""What a repeating expense may be refused for."""

from domain.core.model.refusals import Refusal


class ScheduleRefusal(Refusal):
    pass


class TooManySchedules(ScheduleRefusal, code="schedules.too_many_schedules"):
    pass


class TooFarBack(ScheduleRefusal, code="schedules.too_far_back"):
    pass


class EndsBeforeItStarts(ScheduleRefusal, code="schedules.ends_before_it_starts"):
    pass


class NoSuchSchedule(ScheduleRefusal, code="schedules.no_such_schedule"):
    number: int


class ScheduleHasEnded(ScheduleRefusal, code="schedules.schedule_has_ended"):
    number: int


class ScheduleChanged(ScheduleRefusal, code="schedules.schedule_changed"):
    number: int


class NotYourSchedule(ScheduleRefusal, code="schedules.not_yours"):
    pass


class UnclearTiming(ScheduleRefusal, code="schedules.unclear_timing"):
    typed: str
