"""What a repeating expense may be refused for."""

from domain.model.refusals import Refusal


class ScheduleRefusal(Refusal):
    pass


class TooManySchedules(ScheduleRefusal):
    pass


class TooFarBack(ScheduleRefusal):
    pass


class EndsBeforeItStarts(ScheduleRefusal):
    pass


class NoSuchSchedule(ScheduleRefusal):
    number: int


class ScheduleHasEnded(ScheduleRefusal):
    number: int


class ScheduleChanged(ScheduleRefusal):
    number: int
