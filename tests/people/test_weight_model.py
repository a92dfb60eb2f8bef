from dataclasses import replace
from fractions import Fraction

import pytest

from domain.people.model.members import (
    is_ratio,
    is_valid_weight,
    weights_for_parts,
    weights_for_ratio,
)
from tests.support.models import ANA, BEN, CLEO, FRIENDS


def parts(*percents):
    return {who: Fraction(percent) / 100 for who, percent in enumerate(percents, ANA)}


def sharers(*weights):
    return [replace(FRIENDS[who], weight=Fraction(each)) for who, each in enumerate(weights, ANA)]


@pytest.mark.parametrize(
    ("asked", "before", "after"),
    [
        (parts(60, 40), sharers(1, 1), ["1.5", "1"]),
        (parts(70, 30), sharers(1, 1), ["1.4", "0.6"]),
        (parts(70), sharers(1, 1), ["1.4", "0.6"]),
        (parts(50), sharers(1, 1, 2), ["3"]),
        (parts(40), sharers(1, 1, 1), ["1.2", "0.9", "0.9"]),
        (parts(60, 50), sharers(1, 1, 1), []),
        (parts(60, 40), sharers(1, 1, 1), []),
        (parts(60, 30), sharers(1, 1), []),
        (parts(0), sharers(1, 1), []),
    ],
)
def test_percents_become_round_weights_or_none(asked, before, after):
    assert weights_for_parts(asked, before) == dict(enumerate(map(Fraction, after), ANA))


@pytest.mark.parametrize("others", [(1,), (1, 2), (1, 1, 1), ("0.5", 3)])
def test_a_member_gets_exactly_their_percent_and_the_others_keep_their_ratio(others):
    before = sharers(1, *others)
    for percent in range(1, 100):
        weights = {m.id: m.weight for m in before} | weights_for_parts(parts(percent), before)
        assert weights[ANA] / sum(weights.values()) == Fraction(percent, 100)
        assert len({weights[member.id] / member.weight for member in before[1:]}) == 1


def test_a_couples_ratio_leaves_a_third_person_their_third():
    assert weights_for_ratio(parts(60, 40), sharers(1, 1, 1)) == parts(120, 80)


def test_three_rounded_thirds_are_an_even_ratio():
    thirds = parts("33.3", "33.3", "33.3")
    assert is_ratio(thirds)
    assert not is_ratio(parts(33, 33, 33))
    assert weights_for_ratio(thirds, sharers(1, 2, 3)) == {ANA: 1, BEN: 1, CLEO: 1}


def test_a_weight_is_exact_to_a_millionth():
    assert is_valid_weight(1 + Fraction(1, 1_000_000))
    assert not is_valid_weight(1 + Fraction(1, 1_000_001))
