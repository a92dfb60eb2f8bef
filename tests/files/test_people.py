import pytest

from domain.core.model.members import Member, Roster, Standing
from domain.files.model.imports import match_people

GROUP = Roster(
    [
        Member(1, "Ana Novak", "anka", user_id=101),
        Member(2, "José", user_id=102),
        Member(3, "Sam Lee", user_id=103),
        Member(4, "Sam Roy", user_id=104),
        Member(5, "Pepe", standing=Standing.MERGED, merged_into=2),
        Member(6, "Kim", user_id=106),
        Member(7, "Kim", user_id=107),
        Member(8, "Flat 12"),
    ]
)


@pytest.mark.parametrize(
    ("names", "member_ids"),
    [
        (["ANA", "jose", "Gus"], [1, 2, None]),
        (["Ana N.", "José Ruiz"], [1, 2]),
        (["@anka"], [1]),
        (["Ana Smith"], [None]),
        (["Ana", "Ana N"], [None, None]),
        (["Sam"], [None]),
        (["Sam", "Sam Roy"], [3, 4]),
        (["Pepe", "José"], [2, 2]),
        (["Kim"], [None]),
        (["Flat 1"], [None]),
        (["Kim", "Kim"], [6, 7]),
    ],
)
def test_a_name_is_matched_only_where_it_has_one_reading(names, member_ids):
    people = [Member(place, name) for place, name in enumerate(names, start=1)]
    assert [match.member_id for match in match_people(people, GROUP, {})] == member_ids


def test_a_telegram_id_outweighs_a_name():
    people = [Member(1, "José", user_id=999), Member(2, "Annie", user_id=101)]
    assert [match.member_id for match in match_people(people, GROUP, {})] == [None, 1]
