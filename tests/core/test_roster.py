from domain.core.model.members import Member, Roster, Standing


def test_a_guest_merged_twice_over_is_still_the_member():
    roster = Roster(
        [
            Member(1, "Gus", standing=Standing.MERGED, merged_into=2),
            Member(2, "gus_k", "gus_k", standing=Standing.MERGED, merged_into=3),
            Member(3, "Gustav", user_id=30),
            Member(4, "Ana", user_id=40),
        ]
    )
    assert roster.ids_of(1) == roster.ids_of(3) == [1, 2, 3]
    assert roster.is_among(3, [None, 1])
    assert not roster.is_among(4, [None, 1])
