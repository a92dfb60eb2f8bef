"""Outcomes that take too many steps to wait for in a short run. A long one must reach them too."""

from tests.simulator.model.conversions import Conversion
from tests.simulator.model.doubts import Doubt
from tests.simulator.model.machines import Edge
from tests.simulator.model.payments import Report
from tests.simulator.model.people import Membership
from tests.simulator.model.reminders import Reminding
from tests.simulator.model.residence import Residence
from tests.simulator.model.schedules import Repeat
from tests.simulator.model.statements import Statement
from tests.simulator.model.steps import Step
from tests.simulator.model.trips import Travel

LONG_RUN_STEPS = 5_000

RARE = {
    Conversion.OUTDATED,
    Doubt.DISPUTED,
    Doubt.PARTLY_COUNTED,
    Edge("settlement disputed → cancelled by the payer"),
    Edge("settlement disputed → confirmed by the recipient"),
    Edge("settlement disputed → expired by the system"),
    Edge("settlement requested → cancelled by the payer"),
    Edge("settlement requested → cancelled by the recipient"),
    Edge("settlement requested → cancelled by the system"),
    Edge("settlement requested → confirmed by the recipient"),
    Edge("settlement requested → expired by the system"),
    Membership.MERGED,
    Membership.MERGE_WAITS,
    Reminding.MUTED,
    Reminding.OF_LESS,
    Reminding.SNOOZED,
    Repeat.HELD_UP,
    Report.BESIDE_A_PARTNERS,
    Report.MORE_THAN_CLAIMED,
    Report.NEWER_IS_OPEN,
    Residence.OFFERED,
    Statement.YOUNG,
    Step.CONTESTED,
    Step.TOO_LATE_TO_CANCEL,
    Step.TOO_LATE_TO_LOWER,
    Travel.LEFT_OUT,
}
