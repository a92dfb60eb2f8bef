from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from domain.core.model import limits
from domain.payments.model.plan import PlanLine, compute_plan, remaining_plan

ANA, BEN, CLEO, DEV, ELI = range(1, 6)


def random_nets(random, people, largest):
    amounts = [random.randint(-largest, largest) for _ in range(people - 1)]
    return dict(enumerate([*amounts, -sum(amounts)], start=1))


def random_shared(random, nets):
    return {pair: random.randint(1, 9) for pair in combinations(nets, 2) if random.random() < 0.5}


def after(nets, payments):
    left = Counter(nets)
    for payment in payments:
        left[payment.payer] += payment.minor
        left[payment.recipient] -= payment.minor
    return left


def assert_clears(plan, nets):
    assert not any(after(nets, plan).values())
    assert all(line.minor > 0 and nets[line.payer] < 0 < nets[line.recipient] for line in plan)


@cache
def fewest_by_brute_force(amounts):
    """Hand the first net to each of the others in turn."""
    if not amounts:
        return 0
    first, *rest = amounts
    merged = ([*rest[:at], rest[at] + first, *rest[at + 1 :]] for at in range(len(rest)))
    return 1 + min(fewest_by_brute_force(tuple(sorted(filter(None, way)))) for way in merged)


def largest_first_count(nets, sort_again):
    debts = sorted(-net for net in nets.values() if net < 0)
    credits = sorted(net for net in nets.values() if net > 0)
    count = 0
    while debts:
        count += 1
        if difference := debts.pop() - credits.pop():
            side = debts if difference > 0 else credits
            side.append(abs(difference))
            if sort_again:
                side.sort()
    return count


def test_nothing_owed_needs_no_payment():
    assert compute_plan({}, {}) == compute_plan({ANA: 0, BEN: 0}, {}) == []


def test_nets_that_do_not_balance_are_a_fault():
    with pytest.raises(ValueError, match="sum to zero"):
        compute_plan({ANA: 10, BEN: -9}, {})


def test_a_chain_of_debts_is_one_payment():
    shared = {(ANA, BEN): 1, (BEN, CLEO): 1}
    assert compute_plan({ANA: 10, BEN: 0, CLEO: -10}, shared) == [PlanLine(CLEO, ANA, 10)]


def test_a_plan_is_as_short_as_brute_force_finds():
    random = Random(1)
    for _ in range(400):
        nets = random_nets(random, random.randint(2, 9), random.choice([2, 6, 25]))
        plan = compute_plan(nets, random_shared(random, nets))
        assert_clears(plan, nets)
        assert len(plan) == fewest_by_brute_force(tuple(sorted(filter(None, nets.values()))))


def test_circles_hidden_among_twenty_people_are_found():
    random = Random(2)
    amounts = [net for _ in range(5) for net in random_nets(random, 4, 10**9).values()]
    random.shuffle(amounts)
    nets = dict(enumerate(amounts))
    plan = compute_plan(nets, random_shared(random, nets))
    assert_clears(plan, nets)
    assert len(plan) == 15


def test_a_sum_that_is_zero_only_in_64_bits_is_no_circle():
    owed = [2**64 // 19] * 18 + [2**64 // 19 + 2**64 % 19]
    assert max(owed) <= limits.NET_MINOR
    nets = dict(enumerate([*owed, -(2**64)]))
    assert len(compute_plan(nets, {})) == 19
    assert_clears(compute_plan(nets, {}), nets)


def test_among_equal_nets_people_pay_those_they_shared_with():
    nets = {member: 10 if member < 10 else -10 for member in range(20)}
    shared = {(member, 10 + member * 3 % 10): 1 for member in range(10)}
    assert {(line.recipient, line.payer) for line in compute_plan(nets, shared)} == set(shared)


def test_the_closest_pair_gives_way_when_it_would_leave_strangers():
    shared = {(ANA, CLEO): 1, (BEN, CLEO): 9, (BEN, DEV): 1}
    assert compute_plan({ANA: 10, BEN: 10, CLEO: -10, DEV: -10}, shared) == [
        PlanLine(CLEO, ANA, 10),
        PlanLine(DEV, BEN, 10),
    ]
    assert compute_plan({ANA: 5, BEN: 10, CLEO: -8, DEV: -7}, shared) == [
        PlanLine(CLEO, ANA, 5),
        PlanLine(CLEO, BEN, 3),
        PlanLine(DEV, BEN, 7),
    ]


def test_two_dinners_of_equal_shares_each_pay_their_own_host():
    nets = {0: 9, 1: 9} | dict.fromkeys(range(2, 20), -1)
    shared = {(guest % 2, guest): 1 for guest in range(2, 20)}
    assert compute_plan(nets, shared) == [PlanLine(guest, guest % 2, 1) for guest in range(2, 20)]


def test_fewer_payments_count_for_more_than_having_shared():
    nets = {ANA: 10, BEN: 7, CLEO: -10, DEV: -7}
    shared = {(ANA, DEV): 5, (BEN, CLEO): 5}
    assert compute_plan(nets, shared) == [PlanLine(CLEO, ANA, 10), PlanLine(DEV, BEN, 7)]


@pytest.mark.parametrize("people", [8, 40])
def test_the_order_of_the_nets_does_not_matter(people):
    nets = random_nets(Random(3), people, 3)
    assert compute_plan(dict(reversed(nets.items())), {}) == compute_plan(nets, {})


def test_a_crowd_never_pays_more_often_than_largest_first():
    random = Random(4)
    for people in [*range(21, 51), limits.MEMBERS]:
        nets = random_nets(random, people, random.choice([10, 100, 10**6]))
        plan = compute_plan(nets, random_shared(random, nets))
        assert_clears(plan, nets)
        assert len(plan) <= min(largest_first_count(nets, again) for again in (True, False))
        assert remaining_plan(plan, nets) == plan


def test_paying_lines_in_any_order_and_in_parts_leaves_the_others_alone():
    random = Random(5)
    for _ in range(150):
        nets = random_nets(random, random.randint(2, 12), random.choice([5, 1000]))
        drawn = compute_plan(nets, random_shared(random, nets))
        expected = list(drawn)
        while expected:
            at = random.randrange(len(expected))
            line = expected[at]
            paid = random.choice([line.minor, random.randint(1, line.minor)])
            assert paid <= min(-nets[line.payer], nets[line.recipient])
            nets = after(nets, [PlanLine(line.payer, line.recipient, paid)])
            expected[at] = PlanLine(line.payer, line.recipient, line.minor - paid)
            expected = [line for line in expected if line.minor]
            assert remaining_plan(drawn, nets) == expected


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(PlanLine(DEV, ANA, 1), id="a payment outside the plan"),
        pytest.param(PlanLine(CLEO, ANA, 6), id="more than a line"),
        pytest.param(PlanLine(ANA, CLEO, 1), id="a debt that grew"),
        pytest.param(PlanLine(ELI, ANA, 1), id="someone new"),
    ],
)
def test_a_plan_that_no_longer_clears_the_nets_is_given_up(change):
    drawn = [PlanLine(CLEO, ANA, 5), PlanLine(CLEO, BEN, 3), PlanLine(DEV, BEN, 7)]
    assert remaining_plan(drawn, after({ANA: 5, BEN: 10, CLEO: -8, DEV: -7}, [change])) is None
