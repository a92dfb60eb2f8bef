"""A rent is posted once a month, for the right people."""

from dataclasses import replace
from datetime import date

import pytest

from domain.core.model.actors import Role
from domain.expenses.model.refusals import PercentOff
from domain.expenses.model.splits import Portion
from domain.schedules.model.recurrence import Frequency, Recurrence
from domain.schedules.model.schedules import Schedule, ScheduleAction, VariesWithFixedParts, check
from tests.support.models import ANA, BEN, CLEO, DEV, GUS, terms


def first_of(month):
    return date(2026, month, 1)


RENT = Schedule(
    1,
    Recurrence(Frequency.MONTHLY, first_of(1)),
    terms(900, [ANA], [BEN, CLEO], everyone=True, excluded=(GUS,)),
    author_id=DEV,
    next_day=first_of(1),
).posted(first_of(1))


def test_each_month_that_has_begun_is_due_once():
    days = first_of(1), date(2026, 1, 31), first_of(2), first_of(4)
    assert [RENT.days_due(day) for day in days] == [0, 0, 1, 3]
    assert RENT.continuing_from(first_of(1)).next_day == first_of(2)
    posted = RENT.terms_on(first_of(2))
    assert posted == replace(terms(900, [ANA], [BEN, CLEO], excluded=(GUS,)), day=first_of(2))


def test_the_months_of_a_pause_are_skipped_and_not_caught_up():
    paused = RENT.switched(ScheduleAction.PAUSE, first_of(1))
    assert (paused.is_running, paused.days_due(first_of(4))) == (False, 0)
    assert paused.switched(ScheduleAction.SKIP, first_of(1)) == paused
    resumed = paused.switched(ScheduleAction.RESUME, date(2026, 4, 2))
    assert (resumed.is_running, resumed.next_day) == (True, first_of(5))
    assert RENT.switched(ScheduleAction.RESUME, first_of(4)) == RENT


def test_a_skipped_month_stays_skipped_and_a_stopped_rent_posts_nothing():
    schedule = RENT
    for action in (ScheduleAction.SKIP, ScheduleAction.PAUSE, ScheduleAction.RESUME):
        schedule = schedule.switched(action, date(2026, 1, 15))
    assert schedule.next_day == first_of(3)
    assert RENT.switched(ScheduleAction.STOP, first_of(1)).days_due(first_of(4)) == 0


def test_each_month_of_a_varying_bill_waits_for_its_own_amount():
    waiting = RENT.awaiting(first_of(2)).awaiting(first_of(3)).answered(first_of(2))
    assert (waiting.awaited, waiting.next_day) == ((RENT.terms_on(first_of(3)),), first_of(4))


def test_a_varying_bill_takes_only_a_split_that_fits_any_amount():
    check(terms(0))
    check(terms(900, sharers=[Portion(ANA, 500), BEN]))
    for fixed in (Portion(ANA, 500), Portion(ANA, extra_minor=500)):
        with pytest.raises(VariesWithFixedParts):
            check(terms(0, sharers=[fixed, BEN]))
    with pytest.raises(PercentOff):
        check(terms(0, sharers=[Portion(ANA, percent=90)]))


@pytest.mark.parametrize(
    ("leaver", "successor", "payer", "sharers"),
    [
        (BEN, DEV, ANA, [DEV, CLEO]),
        (BEN, CLEO, ANA, [CLEO]),
        (BEN, None, ANA, [CLEO]),
        (ANA, BEN, BEN, [BEN, CLEO]),
    ],
)
def test_a_successor_takes_the_leavers_part_but_no_second_share(leaver, successor, payer, sharers):
    after = replace(RENT, leaver_ids=(leaver,)).replacing(leaver, successor)
    assert after.terms == terms(900, [payer], sharers, everyone=True, excluded=(GUS,))
    assert after.is_running


def test_the_payer_cannot_be_left_out_and_the_excluded_are_not_offered():
    assert [who for who in (ANA, BEN) if RENT.can_do_without(who)] == [BEN]
    assert [who for who in (BEN, DEV, GUS) if RENT.could_include(who)] == [DEV]


def test_a_schedule_belongs_to_its_author_and_its_people():
    roles = [RENT.roles_of(who) for who in (ANA, BEN, DEV, GUS)]
    assert roles == [{Role.PAYER}, {Role.SHARER}, {Role.AUTHOR}, set()]
