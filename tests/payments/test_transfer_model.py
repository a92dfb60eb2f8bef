from contextlib import suppress
from datetime import timedelta
from itertools import product

import pytest

from domain.payments.model.transfers import FailureReason, Transfer, TransferState
from tests.support.models import NOW, cents, edges_allowed_in


def test_a_transfer_takes_exactly_the_steps_that_the_database_allows():
    taken = {("new", "initiated")}
    for before, after in product(TransferState, repeat=2):
        with suppress(ValueError):
            Transfer(1, cents(400), before).require_edge_to(after)
            taken.add((before, after))
    assert taken == edges_allowed_in("transfers")


@pytest.mark.parametrize("state", TransferState)
def test_only_a_hold_and_the_time_to_undo_run_out(state):
    held = Transfer(1, cents(400), state, expires_at=NOW)
    posted = Transfer(1, cents(400), state, settles_at=NOW)
    assert held.is_overdue(NOW) == (state == "funds_reserved")
    assert posted.is_overdue(NOW) == (state == "posted")
    just_before = NOW - timedelta(microseconds=1)
    assert not held.is_overdue(just_before)
    assert not posted.is_overdue(just_before)


def test_a_new_transfer_has_moved_nothing_and_has_no_leave_to_pass_the_guard():
    new = Transfer(1, cents(400), TransferState.INITIATED)
    assert (new.excess_minor, new.captured_minor, new.entry_id, new.failure) == (
        0,
        None,
        None,
        None,
    )
    assert not new.automatic


def test_the_stored_reasons_for_a_failure_can_still_be_read():
    assert set(FailureReason) == {"refused", "disputed", "cancelled", "replaced"}
